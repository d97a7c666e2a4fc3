"""The functions of a loaded model, joined to the forms that the Rust side has read."""

from __future__ import annotations

from typing import Any, Dict

import toolkit

from .chance import ByChance, OwnChance
from .forms import Form, OneOf, Pass, Type
from .moves import Move, copied
from .subtasks import Subtask, budget_from
from .writer import write

# The values of one test by name: those of `tests` and the opening, and whatever @case has set.
Secret = Dict[str, Any]


class Facts:
    """What `toolkit` has found out about a model, and a packed problem is told."""

    def __init__(
        self, may_pick: bool = False, may_end_tests: bool = False, tuple_depths: dict[str, list[int]] | None = None
    ) -> None:
        # False only where it is certain that the model never calls `pick`, or `end_test`.
        self.may_pick, self.may_end_tests = may_pick, may_end_tests
        # For each part of the secret, how deep in it @case puts tuples. A file holds them as lists.
        self.tuple_depths = tuple_depths or {}


class Pair(tuple):  # type: ignore[type-arg]
    """A tuple of the secret. A file holds it as a list, and so it equals that too."""

    __slots__ = ()
    __hash__ = tuple.__hash__

    def __eq__(self, other: object) -> bool:
        return tuple.__eq__(self, tuple(other) if isinstance(other, list) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other


class Model:
    def __init__(self, passes: list[Pass], facts: Facts) -> None:
        self.passes, self.facts = passes, facts
        declared = toolkit._described.passes
        self.case, self.prepare = (
            next((function for _, function in declared[0].functions[kind]), None) for kind in ("case", "prepare")
        )
        self.tests_form, self.opening_form = passes[0].tests or Form([]), passes[0].opening or Form([])
        count = self.tests_form.fields[:1]
        self.count_name = count[0].name if count else None
        self.count_type: Type = count[0].type if count else OneOf(["1"], are_integers=True)
        # The values of `tests` besides the count, and those of the opening.
        self.header = {field.name: field.type for field in self.tests_form.fields[1:]}
        self.opening = {field.name: field.type for field in self.opening_form.fields}
        self.input_form = passes[0].input
        self.subtasks = [
            Subtask(number, *parts)
            for number, parts in enumerate(zip(passes[0].subtasks, toolkit._described.subtasks), 1)
        ]
        # The subtask whose cases and budget are in force.
        self.subtask: Subtask | None = None
        self.moves: list[Move] = []
        for pass_index, (forms, own) in enumerate(zip(passes, declared)):
            functions = {kind: iter(entries) for kind, entries in own.functions.items()}
            for move in forms.moves:
                function = None if move.kind == "opening" else next(functions[move.kind])[1]
                self.moves.append(Move(len(self.moves), pass_index, move, function))
        # For each pass, whether the model must say which endings of a test are wins.
        self.has_several_endings = [forms.endings + facts.may_end_tests > 1 for forms in passes]
        # Counts calls, so that a long job can be told from a function that loops.
        self.heartbeat = 0

    def begin(self, secret: Secret, tests: int) -> toolkit.Test:
        """The `s` with which a test starts, in a run of this many tests."""
        toolkit._described.draw_from(ByChance)
        s = toolkit.Test()
        attributes = s.__dict__
        for name, value in secret.items():
            attributes[name] = copied(value) if type(value) is list else value
        for name, depths in self.facts.tuple_depths.items():
            if name in attributes:
                attributes[name] = _with_tuples(attributes[name], depths, 0)
        if self.count_name:
            attributes[self.count_name] = tests
        if self.prepare:
            self.prepare(s)
        return s

    def use_subtask(self, number: int | None) -> None:
        self.subtask = self.subtasks[number - 1] if number else None

    def budgets(self, secrets: list[Secret]) -> list[int]:
        """The budget of each test if a function gives it, and else none."""
        function, subtask = toolkit._described.budget, self.subtask
        if subtask and (subtask.budget or subtask.limits.has_budget):
            function = subtask.budget
        return [budget_from(function, self.begin(secret, len(secrets))) for secret in secrets] if function else []

    def orders(self, seed: int, tests: int) -> list[list[int]]:
        """For each pass, the indices of the tests in the order in which they come."""
        chance, orders = OwnChance(seed), [list(range(tests))]
        for forms in self.passes[1:]:
            order = sorted(orders[-1], key=lambda _: chance.random()) if forms.is_shuffled else orders[-1]
            orders.append(order[1:] + order[:1] if forms.is_shuffled and order == orders[-1] else order)
        return orders

    def names_of(self, secret: Secret, tests: int) -> dict[str, Any]:
        """What a subtask's limits and the `input` form can see."""
        return {self.count_name: tests, **secret} if self.count_name else dict(secret)

    def public_names(self, secret: Secret, tests: int) -> dict[str, Any]:
        """What the expressions of the forms can see when a test starts."""
        counts = {forms.tests.names[0]: tests for forms in self.passes if forms.tests}
        return {**counts, **{name: secret[name] for name in (*self.header, *self.opening) if name in secret}}

    def tests_line(self, pass_index: int, secrets: list[Secret]) -> str:
        form = self.passes[pass_index].tests
        return write(form, [len(secrets), *(secrets[0].get(name) for name in form.names[1:])]) if form else ""

    def later_opening(self, pass_index: int) -> Move | None:
        return next((move for move in self.moves if move.kind == "opening" and move.pass_index == pass_index), None)

    def first_opening(self, secret: Secret) -> str:
        return write(self.opening_form, [secret.get(name) for name in self.opening])


def _with_tuples(value: Any, depths: list[int], depth: int) -> Any:
    if type(value) is not list:
        return value
    items = [_with_tuples(item, depths, depth + 1) for item in value] if depth < max(depths) else value
    return Pair(items) if depth in depths else items
