"""The author's own code, cut down to what a packed program needs."""

from __future__ import annotations

import ast
import importlib.util
import re
import sys
import sysconfig
from typing import Any, Iterable, NoReturn

import toolkit
from toolkit_forms import RulesFault
from toolkit_model import Model

DESCRIBERS = {"rules", "next_pass", "case", "prepare", "setup", "prompt", "query", "answer"}
ONLY_FOR_CASES = {"permutation", "subset", "tree"}
OLDEST_PYTHON = (3, 9)
# What came later, as far as a jury is likely to want it.
NEWER_NAMES = {"pairwise", "batched", "bit_count", "sumprod", "cbrt", "exp2", "binomialvariate"}
NEWER_KEYWORDS = {"zip": "strict", "bisect": "key", "insort": "key", "dataclass": "slots"}
ONE_FILE = "a packed interactor is one file, and can open no other"
FILE_METHODS = {"open", "read_text", "read_bytes", "write_text", "write_bytes"}


def names_in(node: ast.AST) -> set[str]:
    return {inner.id for inner in ast.walk(node) if isinstance(inner, ast.Name)}


def bound_by(node: ast.stmt) -> set[str]:
    """The globals that a statement at the top of a file sets."""
    if isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return {node.name}
    if isinstance(node, (ast.Import, ast.ImportFrom)):
        return {alias.asname or alias.name.partition(".")[0] for alias in node.names}
    if isinstance(node, (ast.Assign, ast.AnnAssign)):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        stored = [it for target in targets for it in ast.walk(target) if isinstance(it, ast.Name)]
        return {name.id for name in stored if isinstance(name.ctx, ast.Store)}
    inner = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.stmt)]
    return set().union(*map(bound_by, inner), names_in(node.target) if isinstance(node, ast.For) else ())


def globals_in(node: ast.AST) -> set[str]:
    """The names that a definition uses and does not make itself."""
    if not isinstance(node, (ast.FunctionDef, ast.ClassDef)):
        return names_in(node)
    nodes = list(ast.walk(node))
    stored = {it.id for it in nodes if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)}
    shared = {name for it in nodes if isinstance(it, ast.Global) for name in it.names}
    return names_in(node) - ((stored | {it.arg for it in nodes if isinstance(it, ast.arg)}) - shared)


def reachable(roots: Iterable[str], uses: dict[str, set[str]]) -> set[str]:
    found, waiting = set(), list(roots)
    while waiting:
        name = waiting.pop()
        if name not in found:
            found.add(name)
            waiting += uses.get(name, ())
    return found


class AuthorsCode:
    def __init__(self, source: str, model: Model) -> None:
        try:
            self.tree = ast.parse(source, feature_version=OLDEST_PYTHON)
        except SyntaxError as error:
            raise RulesFault(error.lineno, f"a package must run on Python 3.9: {error.msg}") from None
        self.lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        self.globals = vars(sys.modules["__rules__"])
        self.summary = ast.get_docstring(self.tree) or ""
        self.functions = [it for it in (model.prepare, *(move.function for move in model.moves)) if it]
        for function in self.functions:
            self._check_function(function)

        statements = [node for node in self.tree.body[bool(self.summary) :] if not self._is_description(node)]
        for node in statements:
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                self._spell_out(node)
        # The lines of our decorators, which become comments.
        self.marked: set[int] = set()
        self.first_lines = {node: self._strip_decorators(node) for node in statements}
        uses = {node.name: globals_in(node) for node in statements if isinstance(node, ast.FunctionDef)}
        roots = [name for node in statements if not isinstance(node, ast.FunctionDef) for name in names_in(node)]
        # A decorator of the author's may have put the function where it is found by another name.
        own = {name for it in statements if not isinstance(it, (ast.Import, ast.ImportFrom)) for name in bound_by(it)}
        for node in statements:
            if isinstance(node, ast.FunctionDef) and any(names_in(it) & own for it in node.decorator_list):
                roots.append(node.name)
        needed = reachable([*roots, *(function.__name__ for function in self.functions)], uses)
        self.kept = [node for node in statements if not isinstance(node, ast.FunctionDef) or node.name in needed]
        self.bound: set[str] = set().union(*map(bound_by, self.kept))
        self.used: set[str] = set().union(*map(globals_in, self.kept))
        self.modules: set[str] = set()
        self.has_passes = len(model.passes) > 1
        for node in self.kept:
            self._check(node)

    def meaning(self, node: ast.expr) -> str | None:
        """The name in the module `toolkit` that this expression stands for, or calls."""
        node = node.func if isinstance(node, ast.Call) else node
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            return node.attr if self.globals.get(node.value.id) is toolkit else None
        value = self.globals.get(node.id) if isinstance(node, ast.Name) else None
        return next((name for name in toolkit.__all__ if getattr(toolkit, name) is value), None)

    def _is_description(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.ImportFrom):
            return node.module in ("toolkit", "__future__")
        if isinstance(node, ast.Import):
            return [alias.name for alias in node.names] == ["toolkit"]
        if isinstance(node, ast.If) and "__name__" in names_in(node.test):
            if node.orelse or "== '__main__'" not in ast.unparse(node.test):
                raise RulesFault(
                    node.lineno, 'to be packed, only a plain `if __name__ == "__main__":` may test that name'
                )
            return True
        return isinstance(node, ast.Expr) and self.meaning(node.value) in DESCRIBERS

    def _spell_out(self, node: ast.ImportFrom) -> None:
        """A `*` would also bring names that the generated code has its own meaning for."""
        offered = vars(importlib.import_module(node.module or ""))
        known = sorted(names_in(self.tree) & offered.keys() & self.globals.keys())
        names = [name for name in known if self.globals[name] is offered[name]]
        spelt = f"from {node.module} import {', '.join(names)}" if names else ""
        self.lines[node.lineno - 1] = re.sub(r"from\s+\S+\s+import\s*\*", spelt, self.lines[node.lineno - 1], count=1)
        node.names = [ast.alias(name, None) for name in names]

    def _strip_decorators(self, node: ast.stmt) -> int:
        """Gives the index of its first line, which is that of any comment above it."""
        decorators = getattr(node, "decorator_list", [])
        first = min([node.lineno, *(it.lineno for it in decorators)]) - 1
        for decorator in list(decorators):
            # A function may have taken the decorator's own name, as `def answer` does.
            name = getattr(getattr(decorator, "func", decorator), "id", None)
            if name in DESCRIBERS or self.meaning(decorator) in DESCRIBERS:
                self.marked.update(range(decorator.lineno - 1, decorator.end_lineno))
                decorators.remove(decorator)
        while first > 0 and self.lines[first - 1].startswith("#") and not self.lines[first - 1].startswith("#!"):
            first -= 1
        return int(first)

    def _check_function(self, function: Any) -> None:
        name = getattr(function, "__name__", "")
        if self.globals.get(name) is not function:
            line = getattr(getattr(function, "__code__", None), "co_firstlineno", None)
            raise RulesFault(line, "to be packed, each function must be a `def` of the file itself, with its own name")

    def _check(self, statement: ast.stmt) -> None:
        used = globals_in(statement)
        for node in ast.walk(statement):
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                modules = [node.module or ""] if isinstance(node, ast.ImportFrom) else [it.name for it in node.names]
                self.modules.update(modules)
                self._check_age(node, [alias.name for alias in node.names])
                for module in modules:
                    if not _is_standard(module.partition(".")[0]):
                        cause = f"a packed interactor has only Python's own modules, not `{module}`"
                        raise RulesFault(node.lineno, cause)
            elif isinstance(node, ast.Attribute) and self.meaning(node):
                raise RulesFault(node.lineno, f"to be packed, write `from toolkit import {node.attr}`")
            elif isinstance(node, ast.Name) and node.id in used:
                self._check_name(node)
            elif isinstance(node, ast.Call):
                self._check_call(node)
            elif isinstance(node, ast.Assign) and self.has_passes and _keeps_a_lambda(node):
                raise RulesFault(
                    node.lineno, "a test goes to its next pass by `pickle`, which takes no lambda; use a def"
                )

    def _check_age(self, node: ast.stmt | ast.expr, names: list[str]) -> None:
        for name in names:
            if name in NEWER_NAMES:
                raise RulesFault(node.lineno, f"a package must run on Python 3.9, which has no `{name}`")

    def _check_call(self, call: ast.Call) -> None:
        name = getattr(call.func, "attr", getattr(call.func, "id", ""))
        if any(isinstance(it, ast.FunctionDef) and it.name == name for it in ast.walk(self.tree)):
            return
        self._check_age(call, [name])
        if isinstance(call.func, ast.Attribute) and name in FILE_METHODS:
            raise RulesFault(call.lineno, ONE_FILE)
        newer = NEWER_KEYWORDS.get(name.removesuffix("_left").removesuffix("_right"))
        if newer and newer in [keyword.arg for keyword in call.keywords]:
            raise RulesFault(call.lineno, f"a package must run on Python 3.9, where `{name}` takes no `{newer}`")

    def _check_name(self, node: ast.Name) -> None:
        meaning = self.meaning(node)
        if meaning in ONLY_FOR_CASES:
            raise RulesFault(node.lineno, f"a packed interactor has no `{meaning}`; draw with it in @case")
        if meaning in DESCRIBERS:
            raise RulesFault(node.lineno, f"to be packed, `{meaning}` must stand at the top of the file")
        if meaning and meaning != node.id:
            raise RulesFault(node.lineno, f"to be packed, import `{meaning}` under its own name")
        if node.id in ("__file__", "open") and node.id not in self.bound:
            raise RulesFault(node.lineno, ONE_FILE)

    def refuse_name(self, name: str) -> NoReturn:
        node = next(node for node in self.kept if name in bound_by(node))
        advice = f"import it `as {name}_`" if isinstance(node, (ast.Import, ast.ImportFrom)) else "choose another"
        raise RulesFault(node.lineno, f"a packed interactor needs the name `{name}`; {advice}")

    def text(self) -> str:
        parts = []
        for node in self.kept:
            places = range(self.first_lines[node], node.end_lineno or 0)
            own = ["# " * (at in self.marked) + self.lines[at].rstrip() for at in places]
            gap = "\n\n" if isinstance(node, (ast.FunctionDef, ast.ClassDef)) else ""
            parts.append(gap + "\n".join(own) + "\n" + gap)
        return "".join(parts).replace("\n\n\n\n\n", "\n\n\n").strip("\n") + "\n"


def _keeps_a_lambda(node: ast.Assign) -> bool:
    holds_one = re.search(r"^lambda|defaultdict\(lambda", ast.unparse(node.value))
    return isinstance(node.targets[0], ast.Attribute) and holds_one is not None


def _is_standard(module: str) -> bool:
    spec = importlib.util.find_spec(module) if module and module != "toolkit" else None
    origin = spec.origin or "" if spec else ""
    is_in_the_library = origin.startswith(sysconfig.get_path("stdlib")) and "-packages" not in origin
    return origin in ("built-in", "frozen") or is_in_the_library
