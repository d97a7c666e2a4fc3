"""The forms, as far as cases and replies need them. The program has read them, and sends them as data."""

from __future__ import annotations

import dis
import inspect
import math
import random
from typing import Any, Callable, Dict, NamedTuple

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


class Move(NamedTuple):
    kind: str
    function: Any
    names: list[str]
    reply_names: list[str]
    # The decimals of each of the reply's values.
    digits: list[int]
    until: str | None

    def call(self, s: toolkit.Test, values: list[Any]) -> Any:
        """The reply that the function gives, or raises the solver's fault."""
        if self.function is None:
            return None
        result = self.function(s, *values)
        if self.kind != "answer":
            return result
        if result is False:
            raise toolkit._SolverFault("wrong-answer", f"`{self.function.__name__}` finds it wrong")
        if result is not True:
            raise BadResult(self.function, f"must return True or False, not {result!r:.60}")
        return None

    def reply_values(self, result: Any) -> list[Any]:
        count = len(self.reply_names)
        if count == 1 and result is not None:
            return [result]
        if count == 0 and result is None:
            return []
        if count > 1 and isinstance(result, (tuple, list)) and len(result) == count:
            return list(result)
        wanted = ", ".join(self.reply_names) or "nothing"
        raise BadResult(self.function, f"must return {wanted}, not {result!r:.60}")

    def written(self, values: list[Any]) -> tuple[str, ...]:
        """Replies are the same if these tokens are."""
        tokens: list[str] = []
        for value, digits in zip(values, self.digits):
            _add_tokens(tokens, value, digits)
        return tuple(tokens)

    def gives(self, result: Any, reply: list[Any]) -> bool:
        """Whether the function's result allows this recorded reply."""
        if type(result) in (int, str) and len(reply) == 1 and type(reply[0]) is type(result):
            return bool(result == reply[0])
        options = result.replies if isinstance(result, toolkit._AnyOf) else (result,)
        for values in map(self.reply_values, options):
            if values == reply or self.written(values) == self.written(reply):
                return True
        return False


def _add_tokens(tokens: list[str], value: Any, digits: int) -> None:
    if isinstance(value, (list, tuple, range)):
        for item in value:
            _add_tokens(tokens, item, digits)
    elif isinstance(value, (int, float)) and digits >= 0:
        tokens.append(f"{round(value, digits) + 0.0:.{digits}f}")
    else:
        tokens.append(str(int(value) if isinstance(value, bool) else value))


class OwnChance(random.Random):
    """A generator of the engine's. Any other counts as the rules' use of chance."""


class BadResult(Exception):
    """A function of the rules returned, or left, something that it must not."""

    def __init__(self, function: Any, complaint: str) -> None:
        super().__init__(f"`{function.__name__}` {complaint}")
        self.line: int = function.__code__.co_firstlineno


class Model:
    """The rules file's functions, with their forms."""

    def __init__(self, forms: Values) -> None:
        described = toolkit._described.functions
        self.case, self.prepare = (next((it for _, it in described[kind]), None) for kind in ("case", "prepare"))
        self.count_name: str | None = forms["count_name"]
        self.count_type: Values = forms["count_type"]
        # The values of `tests` besides the count, and those of the opening, each with its type.
        self.header: Values = dict(forms["header"])
        self.opening: Values = dict(forms["opening"])
        self.header_condition: str | None = forms["header_condition"]
        self.opening_condition: str | None = forms["opening_condition"]
        self.sums: list[list[str]] = forms["sums"]
        kinds = [(kind, it) for kind in ("query", "answer", "setup", "prompt") for _, it in described[kind]]
        self.moves = [Move(kind, function, **form) for (kind, function), form in zip(kinds, forms["moves"])]

    def check_functions(self) -> None:
        for move in self.moves:
            if move.function:
                _check_arguments(move.function, move.names)
        for function in filter(None, (self.case, self.prepare)):
            _check_arguments(function, [])
        if self.case and any(step.opname == "STORE_GLOBAL" for step in dis.get_instructions(self.case)):
            raise BadResult(self.case, "sets a global, which no test keeps; put the secret in s, as in s.x = ...")

    def begin(self, secret: Values, tests: int) -> toolkit.Test:
        toolkit._described.draw_from(_ByChance)
        s = toolkit.Test()
        attributes = s.__dict__
        for name, value in secret.items():
            attributes[name] = copied(value) if type(value) is list else value
        if self.count_name:
            attributes[self.count_name] = tests
        if self.prepare:
            self.prepare(s)
        return s


def _check_arguments(function: Any, names: list[str]) -> None:
    try:
        inspect.signature(function).bind("s", *names)
    except TypeError:
        wanted = ", ".join(["s", *names])
        raise BadResult(function, f"must take ({wanted}): the test, then each NAME:TYPE of its form") from None


class _ByChance:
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
