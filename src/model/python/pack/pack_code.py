"""What the writers of packed code share: lines with their indent, and the forms' names as variables."""

from __future__ import annotations

import ast
import builtins
import contextlib
import json
import keyword
import re
from typing import Iterator

_NAME = re.compile(r'v\("(\w+)"\)')


class Code:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.depth = 0

    def add(self, *lines: str) -> None:
        self.lines += ["    " * self.depth + line if line else "" for line in lines]

    @contextlib.contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.add(head)
        self.depth += 1
        yield
        self.depth -= 1

    def add_if(self, condition: str, *lines: str) -> None:
        with self.block(f"if {condition}:"):
            self.add(*lines)

    def reject_if(self, condition: str, why: str) -> None:
        self.add_if(condition, f"raise Rejection({why})")

    def text(self) -> str:
        return "\n".join(self.lines) + "\n"


class Scope:
    """The variable of each name in sight. A name that hides another gets a variable of its own."""

    def __init__(self, taken: set[str], variables: dict[str, str] | None = None) -> None:
        self.taken, self.variables = set(taken), dict(variables or {})

    def inner(self) -> Scope:
        return Scope(self.taken, self.variables)

    def fresh(self, name: str) -> str:
        while name in self.taken or keyword.iskeyword(name) or hasattr(builtins, name):
            name += "_"
        self.taken.add(name)
        return name

    def bind(self, name: str) -> str:
        self.variables[name] = self.fresh(name)
        return self.variables[name]

    def bind_after(self, name: str) -> tuple[str, Scope]:
        """With the scope of its own bounds, in which it hides nothing yet."""
        variables, variable = dict(self.variables), self.bind(name)
        return variable, Scope(self.taken, variables)

    def knows(self, expression: str) -> bool:
        return all(name in self.variables for name in _NAME.findall(expression))

    def spell(self, expression: str) -> str:
        return _tidy(_NAME.sub(lambda found: self.variables[found[1]], expression))


def _tidy(expression: str) -> str:
    return ast.unparse(ast.parse(expression))


def as_written(expression: str) -> str:
    """With the names of the forms, for a message."""
    return re.sub(r"\b_(\w+)_name\b", r"\1", _tidy(_NAME.sub(r"_\1_name", expression)))


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def as_bytes(word: str) -> str:
    return f"b{quoted(word)}" if word.isascii() and word.isprintable() else repr(word.encode())


def literal(value: object) -> str:
    return quoted(value) if isinstance(value, str) else repr(value)


def listed(values: list[object]) -> str:
    return f"[{', '.join(map(literal, values))}]"


def attribute(owner: str, name: str) -> str:
    return f"getattr({owner}, {quoted(name)})" if keyword.iskeyword(name) else f"{owner}.{name}"
