"""Writes the checks of an input file: what the forms say of the openings, and what @case shows of the secret."""

from __future__ import annotations

import ast
import builtins
from typing import Any

from pack_author import AuthorsCode, names_in
from pack_code import Code, Scope, as_written, attribute, listed, quoted
from toolkit_forms import Values
from toolkit_model import Model

# What holds of a value, given the arguments of the function that drew it.
RULES_BY_DRAW = {
    "draw": "is_integer({0}, {1}, {2})",
    "permutation": "is_permutation({0}, 1, {1})",
    "tree": "is_tree({0}, {1})",
    "choice": "({0} in {1} or tuple({0}) in {1})",
    "subset": "is_list({0}, {2}) and distinct({0}) and all(part in {1} for part in {0})",
}


def checks(model: Model, author: AuthorsCode, taken: set[str]) -> str:
    code, scope = Code(), Scope(taken | {"s", "tests", "sums"})
    with code.block("def check_tests(tests):"):
        count = scope.bind(model.count_name or "number_of_tests")
        code.add(f"{count} = len(tests)")
        _require(code, _holds(scope, count, model.count_type))
        for name, of in model.header.items():
            _check_field(code, scope, "tests[0]", name, of)
            _require(code, f"all({attribute('s', name)} == {scope.variables[name]} for s in tests)")
        if model.header_condition:
            _require(code, scope.spell(model.header_condition))
        bounds = [scope.spell(most) for _, _, most in model.sums]
        if bounds:
            code.add(f"sums = {[0] * len(bounds)}")
        with code.block("for s in tests:"):
            before = len(code.lines)
            if model.count_name and model.count_name not in model.opening:
                code.add(f"s.{model.count_name} = {count}")
            for name, of in model.opening.items():
                _check_field(code, scope, "s", name, of)
            if model.opening_condition:
                _require(code, scope.spell(model.opening_condition))
            for at, (_, term, _) in enumerate(model.sums):
                code.add(f"sums[{at}] += {scope.spell(term)}")
            _check_secret(code, model, author)
            if len(code.lines) == before:
                code.add("pass")
        for at, ((_, term, _), most) in enumerate(zip(model.sums, bounds)):
            code.add(f"require(sums[{at}] <= {most}, {quoted(f'the sum of {as_written(term)} is at most {most}')})")
    return code.text()


def _require(code: Code, condition: str) -> None:
    code.add(f"require({condition}, {quoted(condition)})")


def _check_field(code: Code, scope: Scope, owner: str, name: str, of: Values) -> None:
    variable, before = scope.bind_after(name)
    code.add(f"{variable} = {attribute(owner, name)}")
    _require(code, _holds(before, variable, of))


def _holds(scope: Scope, value: str, of: Values) -> str:
    kind = of["kind"]
    low, high = (scope.spell(of[side]) if side in of else "" for side in ("low", "high"))
    if kind in ("range", "int"):
        return f"is_integer({value}, {low}, {high})" if low else f"is_integer({value})"
    if kind == "one_of":
        return f"{value} in {listed(of['values'])}"
    if kind in ("real", "any_real"):
        return f"type({value}) in (int, float)" + (f" and ({low}) <= {value} <= ({high})" if low else "")
    if kind == "chars":
        has_length = f"is_integer(len({value}), {low}, {high})"
        return f"is_word({value}) and {has_length} and set({value}) <= set({quoted(of['alphabet'])})"
    if kind == "permutation":
        return f"is_permutation({value}, {of['first']}, {scope.spell(of['count'])})"
    if kind == "word":
        return f"is_word(str({value}))"
    inner, element = scope.inner(), of["element"]
    names, parts = [], []
    for name, part in element["fields"] if element["kind"] == "row" else [("item", element)]:
        variable, before = inner.bind_after(name)
        names.append(variable)
        parts.append(_holds(before, variable, part))
    each = f"{' and '.join(parts)} for {', '.join(names)} in {value}"
    return f"is_list({value}, {scope.spell(of['count'])}) and all({each})"


def _check_secret(code: Code, model: Model, author: AuthorsCode) -> None:
    name = model.case.__name__ if model.case else None
    case = next((it for it in author.tree.body if isinstance(it, ast.FunctionDef) and it.name == name), None)
    if case is None or not case.args.args or any(isinstance(node, ast.Return) for node in ast.walk(case)):
        return
    for node in ast.walk(case):
        if isinstance(node, ast.Name) and node.id == case.args.args[0].arg:
            node.id = "s"
    for target, value in (pair for statement in case.body for pair in _assignments(statement)):
        own = _part_of_s(target)
        if own and own not in model.opening:
            needed = {own, *filter(None, map(_part_of_s, ast.walk(value)))}
            rule = _rule_of(f"s.{own}", value, author) if all(_stays(case, it) for it in needed) else None
            if rule is None:
                code.add(f"# Only @case knows what s.{own} may be. Add a check of your own.")
            _require(code, rule or f"hasattr(s, {own!r})")


def _assignments(statement: ast.stmt) -> list[tuple[ast.expr, ast.expr]]:
    if not isinstance(statement, ast.Assign) or len(statement.targets) > 1:
        return []
    target, value = statement.targets[0], statement.value
    if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        return list(zip(target.elts, value.elts))
    return [(target, value)]


def _part_of_s(node: ast.AST) -> str | None:
    is_of_s = isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id == "s"
    return getattr(node, "attr", None) if is_of_s else None


def _stays(case: ast.FunctionDef, name: str) -> bool:
    """Whether nothing in the function could change the attribute once it has been set."""
    stores = 0
    for node in ast.walk(case):
        uses: list[Any] = [it for it in ast.iter_child_nodes(node) if _part_of_s(it) == name]
        own_stores = sum(isinstance(use.ctx, ast.Store) for use in uses)
        callee = getattr(node.func, "id", "") if isinstance(node, ast.Call) else None
        only_reads = callee in (*RULES_BY_DRAW, "range", "len", "min", "max")
        only_reads |= isinstance(node, (ast.BinOp, ast.UnaryOp, ast.Compare))
        is_handed_on = isinstance(node, ast.Call) and "s" in [getattr(it, "id", "") for it in node.args]
        if is_handed_on or len(uses) > own_stores and not only_reads:
            return False
        stores += own_stores
    return stores <= 1


def _rule_of(variable: str, value: ast.expr, author: AuthorsCode, item: str = "item") -> str | None:
    """What holds of a value that is drawn in one of the plain ways."""
    if isinstance(value, (ast.Tuple, ast.List)):
        rules = [_rule_of(f"{variable}[{at}]", part, author, item) for at, part in enumerate(value.elts)]
        return " and ".join([f"is_list({variable}, {len(rules)})", *map(str, rules)]) if all(rules) else None
    if isinstance(value, ast.ListComp) and len(value.generators) == 1 and not value.generators[0].ifs:
        rule, source = _rule_of(item, value.elt, author, item + "_"), value.generators[0].iter
        if rule and _is_known(source):
            return f"is_list({variable}, len({ast.unparse(source)})) and all({rule} for {item} in {variable})"
    if not isinstance(value, ast.Call) or value.keywords or not all(map(_is_known, value.args)):
        return None
    rule = RULES_BY_DRAW.get(author.meaning(value) or "")
    return rule.format(variable, *map(ast.unparse, value.args)) if rule else None


def _is_known(node: ast.expr) -> bool:
    return all(name == "s" or hasattr(builtins, name) for name in names_in(node))
