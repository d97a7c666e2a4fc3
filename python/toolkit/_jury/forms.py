"""The forms of a problem as data: what each side may say, and what it costs.

Only the Rust side parses the notation. It sends the result as JSON (see `describe.rs`), in which each object
names its class here under the key "is".

These are not dataclasses, since importing and making those would take a fifth of a packed program's start.
"""

from __future__ import annotations

import functools
import math
import operator
from typing import Any, Callable, NamedTuple, Protocol, Sequence, Union


class Names(Protocol):
    """The values that an expression can see, by name."""

    def __getitem__(self, name: str) -> Any: ...


def _log2(number: int) -> int:
    if number < 1:
        raise ValueError("only a number above 0 has a logarithm")
    return number.bit_length() - 1


def _power(base: int, exponent: int) -> int:
    if exponent < 0 or exponent > 128 and abs(base) > 1:
        raise ValueError(f"{base}**{exponent} is not a 128-bit integer")
    return int(base**exponent)


def _real_divide(left: float, right: float) -> float:
    """This and the next two give an infinity or NaN where Python would raise, as doubles do in Rust."""
    return left / right if right else left * math.copysign(math.inf, right)


def _real_power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and exponent % 1:
            return math.nan
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


def _sqrt(number: float) -> float:
    return math.sqrt(number) if number >= 0 else math.nan


def _real_sum(numbers: list[float]) -> float:
    """From left to right. Python's own `sum` rounds differently from one version to the next."""
    return functools.reduce(operator.add, map(float, numbers)) if numbers else 0.0


def _hashable(value: Any) -> Any:
    return tuple(map(_hashable, value)) if isinstance(value, (list, tuple)) else value


FUNCTIONS = {
    "distinct": lambda items: len(set(map(_hashable, items))) == len(items),
    "len": lambda value: len(value.encode() if isinstance(value, str) else value),
    "isqrt": math.isqrt,
    "log2": _log2,
    "clog2": lambda number: _log2(number) + (number & (number - 1) != 0),
    "power": _power,
    "sqrt": _sqrt,
    "isfinite": math.isfinite,
    "realabs": abs,
    "realmin": lambda numbers: min(map(float, numbers)),
    "realmax": lambda numbers: max(map(float, numbers)),
    "realsum": _real_sum,
    "realdivide": _real_divide,
    "realpower": _real_power,
}


class Formula:
    def __init__(self, text: str, python: str, names: list[str]) -> None:
        """`text` is as the author wrote it. In `python`, the name n is `v["n"]`."""
        self.text, self.python, self.names = text, python, names
        self.value: Callable[[Names], Any] = eval("lambda v: " + python, FUNCTIONS)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and (self.text, self.python) == (other.text, other.python)

    def amount(self, names: Names) -> int:
        """The value of a count, a cost or a budget."""
        amount: int = self.value(names)
        if amount < 0:
            raise ValueError(f"`{self.text}` can't be negative, but it is {amount}")
        return amount


class Range(NamedTuple):
    low: Formula
    high: Formula


class AnyInteger:
    pass


class Real(NamedTuple):
    bounds: list[Formula] | None
    digits: int


class OneOf:
    def __init__(self, words: list[str], are_integers: bool = False) -> None:
        self.words, self.are_integers = words, are_integers
        self.values: list[int | str] = [int(word) if are_integers else word for word in words]


class Word:
    pass


class Chars(NamedTuple):
    alphabet: str
    shortest: Formula
    longest: Formula


class Permutation:
    def __init__(self, count: Formula, first: int) -> None:
        self.count, self.first = count, first


class ListOf:
    def __init__(self, element: Type, count: Formula, least: Formula | None, is_counted: bool = False) -> None:
        """With a `least` length, `count` is the greatest. Then the list is counted, or else it ends with its line.

        A counted list has its length written before its elements.
        """
        self.element, self.count, self.least, self.is_counted = element, count, least, is_counted

    def has_rows(self, is_outermost: bool) -> bool:
        """Whether the jury gives each element a line. Outside other lists, that goes for the strings of a grid too."""
        if isinstance(self.element, Chars):
            return is_outermost and (self.is_counted or not self.least) and self.element.longest.text != "1"
        return isinstance(self.element, (Form, ListOf, Permutation))


class Field(NamedTuple):
    name: str
    type: Type


class Form:
    """One message, or one row of a list. An item is a field, a literal word, or None for a line break."""

    def __init__(
        self, items: list[Field | str | None], condition: Formula | None = None, is_for_calls: bool = False
    ) -> None:
        self.items, self.condition = items, condition
        # The message stands for a function call: an empty string is the token "", and line ends mean nothing.
        self.is_for_calls = is_for_calls
        self.fields = [item for item in self.items if isinstance(item, Field)]
        self.names = [field.name for field in self.fields]
        # The literal words that the form starts with.
        self.marks: list[str] = []
        for item in self.items:
            if isinstance(item, Field):
                break
            if item is not None:
                self.marks.append(item)


Type = Union[Range, AnyInteger, Real, OneOf, Word, Chars, Permutation, ListOf, Form]


class Shape(NamedTuple):
    """One of the forms that a reply or a prompt can take. A form with no items is silence."""

    form: Form
    until: Formula | None = None
    # True for a prompt that the next prompt follows at once.
    needs_no_move: bool = False


class MoveForm(NamedTuple):
    """What one function of the model is for: a query, an answer, the setup, the prompt, or a later opening."""

    kind: str
    # What the solver says, which for a prompt or an opening is nothing.
    form: Form
    shapes: list[Shape]
    cost: Formula | None = None
    limit: Formula | None = None
    times: Formula | None = None


class Bound(NamedTuple):
    """The least or the greatest that a subtask allows of a value, or of each item of a list."""

    name: str
    is_upper: bool
    value: Formula


class Limits(NamedTuple):
    """What the notation says of one subtask."""

    points: int
    conditions: list[Formula]
    bounds: list[Bound]
    sums: list[list[Formula]]
    has_budget: bool


class Pass(NamedTuple):
    """One run of the solver."""

    tests: Form | None
    opening: Form | None
    moves: list[MoveForm]
    # Each is a value of the opening, and the most that it may add up to over the tests.
    sums: list[list[Formula]]
    budget: Formula | None
    total_budget: Formula | None
    ignores_case: bool
    # In how many ways the forms can end a test.
    endings: int
    # The solver's lines are read as `cin >>` reads them.
    is_loose: bool = False
    # Whether the solver gets all openings at once, and whether the tests come in another order than before.
    is_batch: bool = False
    is_shuffled: bool = False
    subtask_budgets: Sequence[Formula | None] = ()
    # Only the first pass has these two. `input` is one test as the judge's files have it.
    subtasks: Sequence[Limits] = ()
    input: Form | None = None


_CLASSES = (Formula, Range, AnyInteger, Real, OneOf, Word, Chars, Permutation, ListOf)
_BY_NAME = {kind.__name__: kind for kind in (*_CLASSES, Field, Form, Shape, MoveForm, Bound, Limits, Pass)}


def from_json(data: Any) -> Any:
    if isinstance(data, list):
        return [from_json(item) for item in data]
    if isinstance(data, dict):
        return _BY_NAME[data["is"]](**{key: from_json(value) for key, value in data.items() if key != "is"})
    return data
