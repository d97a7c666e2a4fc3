"""One function of the rules with its forms: what it is given, and what its result means."""

from __future__ import annotations

from typing import Any, NamedTuple

import toolkit
from toolkit_forms import BadResult, Values, evaluate


class Shape(NamedTuple):
    # The literals that it starts with.
    marks: list[str]
    items: list[Values]
    fields: list[tuple[str, Values]]
    # The decimals of each value.
    digits: list[int]
    until: str | None
    needs_no_move: bool = False
    condition: str | None = None

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.fields]

    def starts_like(self, value: Any) -> bool:
        of = self.fields[0][1]
        if of["kind"] == "one_of":
            return value in of["values"]
        is_list = isinstance(value, (list, tuple, range))
        return is_list == (of["kind"] in ("list", "permutation")) and (of["kind"] != "range" or type(value) is int)


class Move:
    """A reply is the list of its values. Where it has several shapes, the index of its own comes first."""

    def __init__(self, kind: str, function: Any, pass_index: int, form: Values) -> None:
        self.kind, self.function, self.pass_index = kind, function, pass_index
        self.fields: list[tuple[str, Values]] = form["fields"]
        self.names = [name for name, _ in self.fields]
        self.condition: str | None = form["condition"]
        self.times: str | None = form["times"]
        self.shapes = [Shape(**shape) for shape in form["shapes"]] or [Shape([], [], [], [], None)]
        self.form = form
        self.has_shapes = len(self.shapes) > 1

    def call(self, s: toolkit.Test, values: list[Any]) -> Any:
        """The function's result, or raises the solver's fault."""
        toolkit._described.ending = None
        if self.kind == "opening":
            return self._opening(s)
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

    def _opening(self, s: toolkit.Test) -> Any:
        names = self.shapes[0].names
        for name in names:
            if name not in s.__dict__:
                raise AttributeError(f"pass {self.pass_index + 1} opens with {name}; set s.{name} in an earlier pass")
        values = [s.__dict__[name] for name in names]
        return values[0] if len(values) == 1 else values or None

    def reply_values(self, result: Any) -> list[Any]:
        if self.has_shapes:
            return self._shaped(result)
        count = len(self.shapes[0].fields)
        if count == 1 and result is not None:
            if type(result) is bool and str(int(result)) not in self.shapes[0].fields[0][1].get("words", "01"):
                words = " or ".join(map(repr, self.shapes[0].fields[0][1]["values"]))
                raise BadResult(self.function, f"must return {words}, not {result}")
            return [result]
        if count == 0 and (result is None or [str(result)] == self.shapes[0].marks):
            return []
        if count > 1 and isinstance(result, (tuple, list)) and len(result) == count:
            return list(result)
        wanted = ", ".join(self.shapes[0].names) or "nothing"
        raise BadResult(self.function, f"must return {wanted}, not {result!r:.60}")

    def _shaped(self, result: Any) -> list[Any]:
        parts = [] if result is None else list(result) if isinstance(result, tuple) else [result]
        # As in a line, the longest run of literals decides, and then a choice of words before any other value.
        for index, shape in sorted(enumerate(self.shapes), key=lambda entry: precedence(entry[1])):
            marks, values = parts[: len(shape.marks)], parts[len(shape.marks) :]
            is_as_long = len(values) == len(shape.fields) and [str(mark) for mark in marks] == shape.marks
            if is_as_long and (not values or shape.starts_like(values[0])):
                return [index, *values]
        spelt = [", ".join([*map(repr, shape.marks), *shape.names]) or "None" for shape in self.shapes]
        raise BadResult(self.function, f"must return {' or '.join(f'({it})' for it in spelt)}, not {result!r:.60}")

    def split(self, reply: list[Any]) -> tuple[Shape, list[Any]]:
        return (self.shapes[reply[0]], reply[1:]) if self.has_shapes else (self.shapes[0], reply)

    def written(self, reply: list[Any]) -> tuple[str, ...]:
        """Replies are the same if these tokens are."""
        shape, values = self.split(reply)
        tokens = list(shape.marks) if self.has_shapes else []
        for value, digits in zip(values, shape.digits):
            _add_tokens(tokens, value, digits)
        return tuple(tokens)

    def gives(self, result: Any, reply: list[Any]) -> bool:
        """Whether the function's result allows this recorded reply."""
        if type(result) in (int, str) and len(reply) == 1 and type(reply[0]) is type(result) and not self.has_shapes:
            return bool(result == reply[0])
        options = result.replies if isinstance(result, toolkit._AnyOf) else (result,)
        for values in map(self.reply_values, options):
            if values == reply or self.written(values) == self.written(reply):
                return True
        return False

    def is_last(self, known: Values, reply: list[Any]) -> bool:
        """Whether this reply's `until` holds. `known` has the values of the earlier forms, and of the move."""
        shape, values = self.split(reply)
        return bool(shape.until and evaluate(shape.until, {**known, **dict(zip(shape.names, values))}.__getitem__))


def precedence(shape: Shape) -> tuple[int, bool, bool]:
    kind = shape.fields[0][1]["kind"] if shape.fields else None
    return -len(shape.marks), kind != "one_of", kind != "range"


def _add_tokens(tokens: list[str], value: Any, digits: int) -> None:
    if isinstance(value, (list, tuple, range)):
        for item in value:
            _add_tokens(tokens, item, digits)
    elif isinstance(value, (int, float)) and digits >= 0:
        tokens.append(f"{round(value, digits) + 0.0:.{digits}f}")
    else:
        tokens.append(str(int(value) if isinstance(value, bool) else value))
