"""Writes the code that reads one message of the solver's, chooses among its moves, or says a line of the jury's."""

from __future__ import annotations

from typing import Callable

from pack_code import Code, Scope, as_bytes, literal, quoted
from toolkit_forms import RulesFault, Values
from toolkit_moves import Move

LISTS = ("list", "permutation")
ANY_WORD = 3


def read_items(code: Code, scope: Scope, items: list[Values]) -> list[str]:
    """Gives the variables that it fills."""
    variables = []
    for item in items:
        if item["item"] == "literal":
            code.add(f'read_choice("the next word", {{{as_bytes(item["word"])}: None}})')
        elif item["item"] == "field":
            variable, before = scope.bind_after(item["name"])
            _read_into(code, before, variable, item["name"], item["of"])
            variables.append(variable)
    return variables


def _has_rows(of: Values) -> bool:
    return bool(of["kind"] == "row" or of["kind"] == "list" and _has_rows(of["element"]))


def _read_into(code: Code, scope: Scope, variable: str, name: str, of: Values) -> None:
    if not _has_rows(of):
        code.add(f"{variable} = {_reader(scope, quoted(name), of)}")
        return
    code.add(f"{variable} = []")
    with code.block(f"for _ in range({scope.spell(of['count'])}):"):
        inner = scope.inner()
        if of["element"]["kind"] == "row":
            row = read_items(code, inner, of["element"]["items"])
        else:
            row = [inner.fresh("part")]
            _read_into(code, inner, row[0], name, of["element"])
        code.add(f"{variable}.append({row[0] if len(row) == 1 else '[' + ', '.join(row) + ']'})")


def _reader(scope: Scope, name: str, of: Values) -> str:
    kind = of["kind"]
    bounds = f", {scope.spell(of['low'])}, {scope.spell(of['high'])}" if "low" in of else ""
    if kind in ("range", "int"):
        return f"read_integer({name}{bounds})"
    if kind in ("real", "any_real"):
        return f"read_real({name}{bounds})"
    if kind == "one_of":
        choices = ", ".join(f"{as_bytes(word)}: {literal(value)}" for word, value in zip(of["words"], of["values"]))
        return f"read_choice({name}, {{{choices}}})"
    if kind == "chars":
        return f"read_chars({name}, {as_bytes(of['alphabet'])}{bounds})"
    if kind == "permutation":
        return f"read_permutation({name}, {of['first']}, {scope.spell(of['count'])})"
    if kind == "list":
        return f"[{_reader(scope, name, of['element'])} for _ in range({scope.spell(of['count'])})]"
    return f'read_word({name}).decode(errors="replace")'


def lines_of(scope: Scope, items: list[Values]) -> list[str]:
    """The arguments of `send_lines`, for a form whose names are in `scope`."""
    lines: list[str] = []
    line: list[str] = []
    for item in [*items, {"item": "break"}]:
        is_rows = item["item"] == "field" and _takes_lines(item["of"])
        if line and (is_rows or item["item"] == "break"):
            lines.append(line[0] if len(line) == 1 else f"[{', '.join(line)}]")
            line = []
        if is_rows:
            lines.append(_rows(scope, scope.variables[item["name"]], item["of"]["element"]))
        elif item["item"] == "field":
            line.append(_said(scope, scope.variables[item["name"]], item["of"]))
        elif item["item"] == "literal":
            line.append(quoted(item["word"]))
    return lines


def _takes_lines(of: Values) -> bool:
    return bool(of["kind"] == "list" and of["element"]["kind"] in ("row", *LISTS))


def _said(scope: Scope, variable: str, of: Values) -> str:
    if "digits" in of:
        return f"with_decimals({variable}, {of['digits']})"
    if of["kind"] == "list" and "digits" in of["element"]:
        item = scope.inner().fresh("item")
        return f"[{_said(scope, item, of['element'])} for {item} in {variable}]"
    return variable


def _rows(scope: Scope, variable: str, of: Values) -> str:
    inner = scope.inner()
    items: list[Values] = of["items"] if of["kind"] == "row" else [{"item": "field", "name": "row", "of": of}]
    names = ", ".join(inner.bind(item["name"]) for item in items if item["item"] == "field")
    lines = lines_of(inner, items)
    if lines in ([names], [f"[{names}]"]):
        return f"*{variable}"
    if len(lines) == 1 and not lines[0].startswith("*"):
        return f"*[{lines[0]} for {names} in {variable}]"
    line = inner.fresh("line")
    return f"*[{line} for {names} in {variable} for {line} in [{', '.join(lines)}]]"


def _spoken(items: list[Values]) -> list[Values]:
    return [item for item in items if item["item"] != "break"]


def _marks_of(move: Move) -> list[str]:
    spoken = _spoken(move.form["items"])
    count = next((at for at, item in enumerate(spoken) if item["item"] == "field"), len(spoken))
    return [item["word"] for item in spoken[:count]]


def after_marks(move: Move) -> list[Values]:
    return _spoken(move.form["items"])[len(_marks_of(move)) :]


class Chooser:
    """As the referee does: by the longest run of leading literals, and then by the kind of the first value."""

    def __init__(self, code: Code, ignores_case: bool, write_move: Callable[[Move], None]) -> None:
        self.code, self.ignores_case, self.write_move = code, ignores_case, write_move

    def _folded(self, word: str) -> str:
        return word.lower() if self.ignores_case else word

    def choose(self, moves: list[Move], depth: int = 0) -> None:
        """The first `depth` literals of these moves are the same, and have been read."""
        here = [move for move in moves if len(_marks_of(move)) == depth]
        further: dict[str, list[Move]] = {}
        for move in moves:
            if move not in here:
                further.setdefault(self._folded(_marks_of(move)[depth]), []).append(move)
        with_values = [move for move in here if after_marks(move)]
        if with_values:
            _check_no_way_back(further, depth)
        if len(here) == 1 and not further:
            self.write_move(here[0])
        elif here == with_values:
            self._by_word(here, further, depth)
        else:
            with self.code.block("if not the_run.unread:"):
                self.write_move(next(move for move in here if move not in with_values))
            with self.code.block("else:"):
                self._by_word(with_values, further, depth)

    def _by_word(self, here: list[Move], further: dict[str, list[Move]], depth: int) -> None:
        code, reading = self.code, f'{"peek" if here else "read"}_word("a move")'
        code.add(f"mark = in_lower_case({reading})" if self.ignores_case else f"mark = {reading}")
        heads = iter(["if", *["elif"] * (len(here) + len(further))])
        for word, moves in further.items():
            with code.block(f"{next(heads)} mark == {as_bytes(word)}:"):
                if here:
                    code.add('read_word("a move")')
                self.choose(moves, depth + 1)
        for rank, test, move in sorted(map(self._test_for, here), key=lambda it: it[0]):
            with code.block(f"{next(heads)} {test}:"):
                self.write_move(move)
            if rank == ANY_WORD:
                return
        with code.block("else:"):
            code.add('raise Rejection(f"{shown_word(mark)} fits no move")')

    def _test_for(self, move: Move) -> tuple[int, str, Move]:
        of = after_marks(move)[0]["of"]
        while of["kind"] in ("list", "row"):
            first = of.get("element") or _spoken(of["items"])[0]
            of = {"kind": "one_of", "words": [first["word"]]} if "word" in first else first.get("of", first)
        if of["kind"] == "one_of":
            return 0, f"mark in [{', '.join(as_bytes(self._folded(word)) for word in of['words'])}]", move
        if of["kind"] in ("range", "int", "permutation"):
            return 1, "looks_like_integer(mark)", move
        return (2, "looks_like_real(mark)", move) if "digits" in of else (ANY_WORD, "mark", move)


def _check_no_way_back(further: dict[str, list[Move]], depth: int) -> None:
    for word, moves in further.items():
        if all(len(_marks_of(move)) > depth + 1 for move in moves):
            line = moves[0].function.__code__.co_firstlineno if moves[0].function else None
            raise RulesFault(line, f"`{word}` could also be another move's value; to be packed, give that a literal")
