"""The jury's free moves during one test: first the given moves, then planned moves, or else random moves."""

from __future__ import annotations

import random
from typing import Any, Sequence

HABITS = ["any"] * 6 + ["first", "last", "ends", "again"]


class Picks:
    """A pick is stored as an index into its options."""

    def __init__(self, given: Sequence[int], chance: random.Random) -> None:
        self.given, self.chance = given, chance
        self.made: list[int] = []
        # How many options each pick had.
        self.options: list[int] = []
        # The picks that win from the current move, last first.
        self.plan: list[int] = []
        # Why the best play in the current move is not known, if it isn't; and why a pick was first left to chance.
        self.doubt: str | None = None
        self.left_to_chance: str | None = None
        self.habit: str | None = None

    def is_free(self) -> bool:
        return len(self.made) >= len(self.given)

    def pick(self, options: Sequence[Any]) -> int:
        last = len(options) - 1
        if not self.is_free():
            place = self.given[len(self.made)]
        elif self.plan:
            place = self.plan.pop()
        else:
            place = self._by_habit(last)
            if last > 0:
                self.left_to_chance = self.left_to_chance or self.doubt
        self.made.append(min(place, last))
        self.options.append(min(last + 1, 2**63))
        return self.made[-1]

    def _by_habit(self, last: int) -> int:
        """Some bugs show only against a jury that keeps doing one thing."""
        self.habit = self.habit or self.chance.choice(HABITS)
        if self.habit == "again" and self.made:
            return self.made[-1]
        if self.habit in ("first", "last", "ends"):
            return 0 if self.habit == "first" or self.habit == "ends" and self.chance.random() < 0.5 else last
        return self.chance.randint(0, last)
