"""Subtasks: which tests belong to each, and how many of its points a run earns."""

from __future__ import annotations

import math
from typing import Any, Sequence

import toolkit

from .errors import BadResult, ModelError, name_of
from .forms import Bound, Formula, Limits, ListOf, Pass, Range, Type
from .progress import Progress


class Subtask:
    """One subtask as the Rust side has parsed it, with the functions that the model gave it."""

    def __init__(self, number: int, limits: Limits, declared: toolkit._Subtask) -> None:
        self.number, self.limits, self.points = number, limits, limits.points
        self.checks, self.case, self.score = declared.checks, declared.case, declared.score
        self.budget = declared.budget if callable(declared.budget) else None
        # If a subtask has its own `case` and no function as a limit, we can't tell whether other cases belong to it.
        self.knows_its_cases = self.case is None or bool(self.checks)

    def narrowed(self, name: str, of: Type) -> Type:
        """A value's type, within the bounds that this subtask puts on it."""
        for bound in self.limits.bounds:
            if bound.name == name:
                of = _within(of, bound)
        return of

    def broken_limit(self, names: dict[str, Any], s: toolkit.Test | None) -> str | None:
        """A limit that a test breaks. `s` is needed only if there are `checks`."""
        for condition in self.limits.conditions:
            if not condition.value(names):
                return condition.text
        return next((f"{name_of(check)}(s)" for check in self.checks if not check(s)), None)

    def broken_sum(self, tests: Sequence[dict[str, Any]]) -> str | None:
        for term, most in self.limits.sums:
            if sum(map(term.value, tests)) > most.value(tests[0]):
                return f"the sum of {term.text} <= {most.text}"
        return None


def _within(of: Type, bound: Bound) -> Type:
    if isinstance(of, ListOf):
        return ListOf(_within(of.element, bound), of.count, of.least, of.is_counted)
    if not isinstance(of, Range):
        return of
    own, tighter = (of.high, "min") if bound.is_upper else (of.low, "max")
    both = Formula(own.text, f"{tighter}({own.python}, int({bound.value.python}))", own.names + bound.value.names)
    return Range(of.low, both) if bound.is_upper else Range(both, of.high)


def budget_from(function: Any, s: toolkit.Test) -> int:
    budget = function(s)
    if type(budget) is not int or budget < 0:
        raise BadResult(function, f"must return a budget, a whole number that is not negative, not {budget!r:.60}")
    return budget


def total(scores: list[float]) -> float:
    """What the scores of the tests come to. The sum is exact, so it is the same under every Python."""
    way = toolkit._described.score
    return min(scores) if way in (None, "min") else math.fsum(scores) / (len(scores) if way == "mean" else 1)


class Scorecard:
    """Follows one run, to tell what it earns in each subtask whose limits and budget it keeps."""

    def __init__(self, subtasks: list[Subtask], in_force: Subtask | None, tests: list[dict[str, Any]]) -> None:
        """`tests` has the values that a limit can name, for each test."""
        self.tests = tests
        self.kept = [it for it in subtasks if (it.knows_its_cases or it is in_force) and not it.broken_sum(tests)]
        # By test and subtask: the budget, if a function gives it; and by subtask, each test's share of the points.
        self.budgets: dict[tuple[int, int], int] = {}
        self.shares: dict[int, list[float]] = {subtask.number: [] for subtask in subtasks}

    def begin_test(self, index: int, s: toolkit.Test) -> None:
        """Call it before the first move, which may change `s`."""
        self.kept = [subtask for subtask in self.kept if not subtask.broken_limit(self.tests[index], s)]
        for subtask in self.kept:
            function = subtask.budget or (None if subtask.limits.has_budget else toolkit._described.budget)
            if function:
                self.budgets[index, subtask.number] = budget_from(function, s)

    def end_pass(self, index: int, forms: Pass, progress: Progress) -> None:
        def is_within_budget(subtask: Subtask) -> bool:
            formula = forms.subtask_budgets[subtask.number - 1] or forms.budget
            if (index, subtask.number) in self.budgets:
                return progress.cost <= self.budgets[index, subtask.number]
            return formula is None or bool(progress.cost <= formula.value(progress.names()))

        self.kept = list(filter(is_within_budget, self.kept))

    def end_test(self, s: toolkit.Test) -> None:
        """The test has ended in its last pass."""
        for subtask in self.kept:
            share = subtask.score(s) if subtask.score else s.__dict__.get("score")
            if share is None and subtask.score is None:
                continue
            if not isinstance(share, (int, float)) or not 0 <= share <= 1:
                wanted = f"a share of the subtask's points, from 0 to 1, not {share!r:.60}"
                if subtask.score:
                    raise BadResult(subtask.score, f"must return {wanted}")
                raise ModelError(None, f"in a problem with subtasks, s.score must be {wanted}")
            self.shares[subtask.number].append(float(share))

    def partial_score(self, subtask: Subtask) -> float | None:
        """The points earned, if the model gives shares of them. A subtask is worth its worst test, or their mean."""
        shares = self.shares[subtask.number]
        if not shares:
            return None
        shares = shares + [1.0] * (len(self.tests) - len(shares))
        share = total(shares) / (len(shares) if toolkit._described.score == "sum" else 1)
        # A tenth of 70 is 7, whatever floats make of it, and a logarithm's last digit differs between systems.
        return round(subtask.points * share, 9)

    def points(self) -> list[tuple[int, float]]:
        partial = [(subtask, self.partial_score(subtask)) for subtask in self.kept]
        return [(subtask.number, subtask.points if score is None else score) for subtask, score in partial]
