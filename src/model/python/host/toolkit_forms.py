"""The forms, as far as cases and replies need them. The program has read them, and sends them as data."""

from __future__ import annotations

import math
import random
from typing import Any, Callable, Dict

import toolkit

Values = Dict[str, Any]
Lookup = Callable[[str], Any]
REAL_STEPS = 10**6


def _distinct(items: list[Any]) -> bool:
    return len({repr(item) for item in items}) == len(items)


_FUNCTIONS = {
    "distinct": _distinct,
    "isqrt": math.isqrt,
    "log2": lambda number: number.bit_length() - 1,
    "clog2": lambda number: (number - 1).bit_length(),
}
_compiled: dict[str, Callable[[Lookup], Any]] = {}


def evaluate(expression: str, lookup: Lookup) -> Any:
    if expression not in _compiled:
        _compiled[expression] = eval("lambda v: " + expression, dict(_FUNCTIONS))
    return _compiled[expression](lookup)


def draw_value(of: Values, lookup: Lookup) -> Any:
    """Any value of a type."""
    kind = of["kind"]
    if kind == "range":
        return toolkit.draw(evaluate(of["low"], lookup), evaluate(of["high"], lookup))
    if kind == "one_of":
        return toolkit.choice(of["values"])
    if kind == "real":
        low, high = evaluate(of["low"], lookup), evaluate(of["high"], lookup)
        return round(low + (high - low) * toolkit.draw(0, REAL_STEPS) / REAL_STEPS, of["digits"])
    if kind == "chars":
        length = toolkit.draw(max(1, evaluate(of["low"], lookup)), evaluate(of["high"], lookup))
        return "".join(toolkit.choice(of["alphabet"]) for _ in range(length))
    if kind == "permutation":
        return [value - 1 + of["first"] for value in toolkit.permutation(evaluate(of["count"], lookup))]
    if kind == "list":
        return [draw_value(of["element"], lookup) for _ in range(evaluate(of["count"], lookup))]
    if kind == "row":
        row: Values = {}
        for name, inner in of["fields"]:
            row[name] = draw_value(inner, lambda name: row[name] if name in row else lookup(name))
        return list(row.values()) if len(row) > 1 else row[name]
    raise ValueError("a value of the opening has a type with no bounds, so @case must set it")


def could_be(value: Any, of: Values, lookup: Lookup) -> bool:
    """Whether a value is of a type, as far as its kind, its bounds and its length tell."""
    kind = of["kind"]
    if kind == "range":
        return type(value) is int and bool(evaluate(of["low"], lookup) <= value <= evaluate(of["high"], lookup))
    if kind == "one_of":
        return value in of["values"]
    if kind in ("list", "permutation"):
        return isinstance(value, (list, tuple, range)) and len(value) == evaluate(of["count"], lookup)
    return not isinstance(value, (list, tuple, range))


class RulesFault(Exception):
    """Something in the rules file that Python itself has no objection to."""

    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line = line


class BadResult(RulesFault):
    """A function of the rules returned, or left, something that it must not."""

    def __init__(self, function: Any, complaint: str) -> None:
        super().__init__(function.__code__.co_firstlineno, f"`{function.__name__}` {complaint}")


class ByChance:
    """A draw outside @case follows from the seed, and is noticed, as Python's own `random` is."""

    @staticmethod
    def offset(span: int, low: int) -> int:
        return random.randint(0, span)

    @staticmethod
    def foresee(kind: str, *arguments: int) -> None:
        pass


def copied(items: list[Any]) -> list[Any]:
    if list in map(type, items):
        return [copied(item) if type(item) is list else item for item in items]
    return items[:]
