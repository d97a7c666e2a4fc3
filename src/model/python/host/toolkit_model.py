"""A rules file's functions, joined to the forms that the program has read."""

from __future__ import annotations

import dis
import inspect
from types import CodeType
from typing import Any

import toolkit
from toolkit_forms import BadResult, ByChance, Values, copied
from toolkit_moves import Move


class Pair(tuple):  # type: ignore[type-arg]
    """A tuple of the secret. A file holds it as a list, and so it equals that too."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return tuple.__eq__(self, tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class Model:
    def __init__(self, forms: Values) -> None:
        passes = toolkit._described.passes
        self.case, self.prepare = (
            next((it for _, it in passes[0].functions[kind]), None) for kind in ("case", "prepare")
        )
        self.count_name: str | None = forms["count_name"]
        self.count_type: Values = forms["count_type"]
        # The values of `tests` besides the count, and those of the opening, each with its type.
        self.header: Values = dict(forms["header"])
        self.opening: Values = dict(forms["opening"])
        self.header_condition: str | None = forms["header_condition"]
        self.opening_condition: str | None = forms["opening_condition"]
        self.passes: list[Values] = forms["passes"]
        self.sums: list[list[str]] = forms["sums"]
        self.moves: list[Move] = []
        for index, (own, described) in enumerate(zip(passes, forms["moves"])):
            kinds = [(kind, it) for kind in ("query", "answer", "setup", "prompt") for _, it in own.functions[kind]]
            self.moves += [Move(*kind, index, form) for kind, form in zip([*kinds, ("opening", None)], described)]
        # For each part of the secret, how deep in it @case puts tuples.
        self.tuple_depths: dict[str, set[int]] = {}

    def check_functions(self) -> None:
        for move in self.moves:
            if move.function:
                _check_arguments(move.function, move.names)
        for function in filter(None, (self.case, self.prepare)):
            _check_arguments(function, [])
        if self.case and any(step.opname == "STORE_GLOBAL" for step in dis.get_instructions(self.case)):
            raise BadResult(self.case, "sets a global, which no test keeps; put the secret in s, as in s.x = ...")

    def note_tuples(self, name: str, value: Any, depth: int = 0) -> None:
        if type(value) is tuple:
            self.tuple_depths.setdefault(name, set()).add(depth)
        if type(value) in (tuple, list):
            for item in value[:8]:
                self.note_tuples(name, item, depth + 1)

    def begin(self, secret: Values, tests: int) -> toolkit.Test:
        toolkit._described.draw_from(ByChance)
        s = toolkit.Test()
        attributes = s.__dict__
        for name, value in secret.items():
            attributes[name] = copied(value) if type(value) is list else value
        for name, depths in self.tuple_depths.items():
            if name in attributes:
                attributes[name] = _with_tuples(attributes[name], depths, 0)
        if self.count_name:
            attributes[self.count_name] = tests
        if self.prepare:
            self.prepare(s)
        return s


def _with_tuples(value: Any, depths: set[int], depth: int) -> Any:
    if type(value) is not list:
        return value
    items = [_with_tuples(item, depths, depth + 1) for item in value] if depth < max(depths) else value
    return Pair(items) if depth in depths else items


def _check_arguments(function: Any, names: list[str]) -> None:
    try:
        inspect.signature(function).bind("s", *names)
    except TypeError:
        wanted = ", ".join(["s", *names])
        raise BadResult(
            function, f"must take ({wanted}): the test, then each NAME:TYPE of its form, as in y:1..n"
        ) from None


def calls_pick(code: CodeType) -> bool:
    """Whether a function in this code names the global `pick`, or `toolkit.pick`."""
    steps = list(dis.get_instructions(code))
    for before, step in zip([steps[0], *steps], steps):
        if step.argval == "pick" and (step.opname == "LOAD_GLOBAL" or before.argval == "toolkit"):
            return True
    return any(calls_pick(inner) for inner in code.co_consts if isinstance(inner, CodeType))
