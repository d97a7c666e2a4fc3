"""Writes the functions that play a pass and a test, in the order that the referee keeps to."""

from __future__ import annotations

from pack_code import Code, Scope, as_written, attribute, listed, quoted
from pack_messages import LISTS, Chooser, after_marks, lines_of, read_items
from toolkit_forms import Values
from toolkit_model import Model
from toolkit_moves import Move, Shape, precedence

# The variables of the generated code itself.
OWN = {"s", "_", "cases", "mark", "reply", "spent", "budget", "next_moves", "last"}


def can_list_moves(moves: list[Move]) -> bool:
    own = [move for move in moves if move.kind in ("query", "answer")]
    kinds = {of["kind"] for move in own for _, of in move.fields}
    return all(move.function for move in own) and kinds <= {"range", "one_of"}


def _names(items: list[Values] | None) -> list[str]:
    return [item["name"] for item in items or [] if item["item"] == "field"]


class PassWriter:
    def __init__(self, model: Model, index: int, features: set[str], taken: set[str]) -> None:
        self.model, self.index, self.features = model, index, features
        self.fields = model.passes[index]
        self.moves = [move for move in model.moves if move.pass_index == index]
        self.suffix = f"_of_pass_{index + 1}" if len(model.passes) > 1 else ""
        self.code, self.scope = Code(), Scope(taken | OWN)
        self.foresees = "foresight" in features and can_list_moves(self.moves)
        self.counters: dict[Move, str] = {}
        self.total_budget = ""

    def of_kind(self, *kinds: str) -> list[Move]:
        return [move for move in self.moves if move.kind in kinds]

    def write(self) -> str:
        code, header = self.code, self.fields["tests"]
        variables = {name: self.scope.bind(name) for name in _names(header)}
        arguments = ", ".join(["s", *variables.values()])
        # With `tests`, the total budget names only their values, which an opening may hide.
        if header and self.fields["total_budget"]:
            self.total_budget = self.scope.spell(self.fields["total_budget"])
        with code.block(f"def play_tests{self.suffix}(cases):"):
            for at, (name, variable) in enumerate(variables.items()):
                code.add(f"{variable} = {attribute('cases[0].s', name) if at else 'len(cases)'}")
            if header:
                self._send(self.scope, header)
            with code.block("for s in each_test(cases):"):
                code.add(f"play_test{self.suffix}({arguments})")
        code.add("", "")
        with code.block(f"def play_test{self.suffix}({arguments}):"):
            self._open_test(list(variables.items())[:1])
            self._play_moves()
        return code.text()

    def _send(self, scope: Scope, items: list[Values]) -> None:
        self.code.add(f"send_lines({', '.join(lines_of(scope, items))})")

    def _open_test(self, count: list[tuple[str, str]]) -> None:
        code, opening = self.code, self.fields["opening"]
        for name in _names(opening):
            code.add(f"{self.scope.bind(name)} = {attribute('s', name)}")
        if opening:
            self._send(self.scope, opening)
        if self.index == 0:
            code.add(*(f"s.{name} = {variable}" for name, variable in count))
            for name, depths in self.model.tuple_depths.items():
                code.add(f"s.{name} = as_tuples(s.{name}, {sorted(depths)})")
            if self.model.prepare:
                code.add(f"{self.model.prepare.__name__}(s)")

    def _play_moves(self) -> None:
        code, scope = self.code, self.scope
        # The list of moves may name the setup's values, so it is written later, and then put here.
        start = len(code.lines)
        for setup in self.of_kind("setup"):
            variables = read_items(code, scope, setup.form["items"])
            self._end_message(scope, setup)
            self._reply(scope, setup, variables)
        if self.fields["total_budget"] and not self.total_budget:
            self.total_budget = scope.spell(self.fields["total_budget"])
        if self.fields["budget"]:
            code.add(f"spent, budget = 0, {scope.spell(self.fields['budget'])}")
        for move in self.of_kind("query", "answer"):
            if move.times or move.form["limit"]:
                self.counters[move] = scope.fresh(f"{move.function.__name__ if move.function else 'moves'}_made")
                code.add(f"{self.counters[move]} = 0")
            if move.times and scope.knows(move.times) and not scope.spell(move.times).lstrip("0").isdigit():
                code.add_if(scope.spell(f"{move.times} == 0"), "return")
        with code.block("while True:"):
            for prompt in self.of_kind("prompt"):
                self._reply(scope, prompt, [])
            Chooser(code, self.fields["ignores_case"], self._move).choose(self.of_kind("query", "answer"))
        if self.foresees:
            code.lines[start:start] = self._list_of_moves()

    def _end_message(self, scope: Scope, move: Move) -> None:
        if move.condition:
            why = quoted(f"{as_written(move.condition)} does not hold")
            self.code.reject_if(scope.spell(f"not {move.condition}"), why)
        self.code.add("end_of_message()")

    def _move(self, move: Move) -> None:
        code, scope = self.code, self.scope.inner()
        variables = read_items(code, scope, after_marks(move))
        self._end_message(scope, move)
        self._charge(scope, move)
        if move.kind == "answer":
            self._judge(move, variables)
        else:
            self._reply(scope.inner(), move, variables)
        if move.times:
            code.add_if(f"{self.counters[move]} >= {_operand(scope.spell(move.times))}", "return")
        elif move.kind == "answer":
            code.add("return")

    def _charge(self, scope: Scope, move: Move) -> None:
        code, cost = self.code, move.form["cost"] or ("1" if move.kind == "query" else None)
        if move.kind == "query":
            code.add("the_run.queries += 1")
        if cost and self.fields["budget"]:
            code.add(f"spent += {scope.spell(cost)}")
            code.reject_if("spent > budget", 'f"over the budget of {budget}"')
        if cost and self.total_budget:
            code.add(f"the_run.total_cost += {scope.spell(cost)}")
            code.reject_if(f"the_run.total_cost > {_operand(self.total_budget)}", '"over the total budget"')
        if move in self.counters:
            code.add(f"{self.counters[move]} += 1")
        if move.form["limit"]:
            limit = _operand(scope.spell(move.form["limit"]))
            code.reject_if(f"{self.counters[move]} > {limit}", '"too many moves of this kind"')

    def _call(self, move: Move, variables: list[str]) -> str:
        name, arguments = move.function.__name__, ", ".join(["s", *variables])
        return f"with_best_picks(next_moves, {name}, {arguments})" if self.foresees else f"{name}({arguments})"

    def _judge(self, move: Move, variables: list[str]) -> None:
        code, shape = self.code, move.shapes[0]
        words = shape.fields[0][1]["words"] if shape.fields else shape.marks
        wrong = f"not {self._call(move, variables)}", '"the answer is wrong"'
        if len(words) > 1:
            with code.block("try:"):
                code.reject_if(*wrong)
            with code.block("except Rejection:"):
                code.add(f"send_lines({quoted(words[1])})", "raise")
        else:
            code.reject_if(*wrong)
        if words:
            code.add(f"send_lines({quoted(words[0])})")
        self._return_if_ended()

    def _return_if_ended(self) -> None:
        if "ends" in self.features:
            self.code.add_if("test_has_ended()", "return")

    def _reply(self, scope: Scope, move: Move, variables: list[str]) -> None:
        code = self.code
        if not move.function:
            return
        if not move.has_shapes:
            shape, call = move.shapes[0], self._call(move, variables)
            names = ", ".join(scope.bind(name) for name in shape.names)
            code.add(f"{names} = {call}" if names else call)
            self._say(scope, shape)
        else:
            code.add(f"reply = parts_of({self._call(move, variables)})")
            for at, shape in enumerate(sorted(move.shapes, key=precedence)):
                with code.block(f"{'elif' if at else 'if'} {_test_for(shape, move.shapes)}:"):
                    self._say_shape(scope.inner(), shape)
            with code.block("else:"):
                code.add('raise ValueError(f"no reply has the shape of {reply}")')
        self._return_if_ended()

    def _say_shape(self, scope: Scope, shape: Shape) -> None:
        before = len(self.code.lines)
        if shape.names:
            start, names = len(shape.marks), ", ".join(scope.bind(name) for name in shape.names)
            self.code.add(f"{names} = reply[{start}{':' if len(shape.names) > 1 else ''}]")
        self._say(scope, shape)
        if len(self.code.lines) == before:
            self.code.add("pass")

    def _say(self, scope: Scope, shape: Shape) -> None:
        if shape.items:
            self._send(scope, shape.items)
        if shape.until:
            ending = ["test_has_ended()"] * ("ends" in self.features) + ["return"]
            if scope.spell(shape.until) == "1":
                self.code.add(*ending)
            else:
                self.code.add_if(scope.spell(shape.until), *ending)
        if shape.needs_no_move:
            self._return_if_ended()
            self.code.add("continue")

    def _list_of_moves(self) -> list[str]:
        code = Code()
        code.depth = self.code.depth
        code.add("")
        with code.block("def next_moves(last):"):
            for name in (prompt.function.__name__ for prompt in self.of_kind("prompt")):
                code.add_if(f"last is not {name}", f"yield {name}, []", "return")
            for move in self.of_kind("query", "answer"):
                scope, depth = self.scope.inner(), code.depth
                for name, of in move.fields:
                    is_range = of["kind"] == "range"
                    values = scope.spell(f"range({of['low']}, {of['high']} + 1)") if is_range else listed(of["values"])
                    code.add(f"for {scope.bind(name)} in {values}:")
                    code.depth += 1
                if move.condition:
                    code.add(f"if {scope.spell(move.condition)}:")
                    code.depth += 1
                code.add(f"yield {move.function.__name__}, [{', '.join(scope.variables[it] for it in move.names)}]")
                code.depth = depth
        return [*code.lines, ""]


def _operand(expression: str) -> str:
    return f"({expression})" if " " in expression else expression


def _test_for(shape: Shape, shapes: list[Shape]) -> str:
    test = f"has_shape(reply, [{', '.join(map(quoted, shape.marks))}], {len(shape.fields)})"
    length = len(shape.marks) + len(shape.fields)
    if not shape.fields or sum(len(it.marks) + len(it.fields) == length and bool(it.fields) for it in shapes) == 1:
        return test
    first, of = f"reply[{len(shape.marks)}]", shape.fields[0][1]
    if of["kind"] == "one_of":
        return f"{test} and {first} in {listed(of['values'])}"
    if of["kind"] == "range":
        return f"{test} and type({first}) is int"
    return f"{test} and {'' if of['kind'] in LISTS else 'not '}isinstance({first}, (list, tuple, range))"
