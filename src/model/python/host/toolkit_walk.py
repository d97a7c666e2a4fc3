"""Walks every case, within bounds that are counted and not timed, so that a result repeats."""

from __future__ import annotations

import json
import random
from typing import Any, Iterator

import toolkit
from toolkit_cases import GivenStream, Made, Maker, Rejected, Stream, TooManyDraws, WalkStream, Wish
from toolkit_forms import OwnChance, Values

MOST_CASES = 150_000
# A draw or a call costs one, and so do `ITEMS_PER_UNIT` values of a list.
MOST_WORK = 5_000_000
ITEMS_PER_UNIT = 8
WORK_PER_CASE = 4
# A random descent overrates a tree by half with a chance under 2/3, so 40 of them all do so once in 10**7.
PROBES = 40
OVERRATED = 1.5
REMADE = 20
BY_CHANCE = "the rules use chance outside the draws of @case"
TOO_MANY = "there are too many cases to try them all"


class Unknown(BaseException):
    """Why a question can't be settled."""


def weight(values: Any) -> int:
    """The work of copying these values."""
    total = 0
    for value in values:
        if type(value) is list and value:
            total += weight(value) if type(value[0]) is list else 1 + len(value) // ITEMS_PER_UNIT
    return total


class Probe(Stream):
    """A random descent. The product of its forks estimates the number of leaves."""

    def __init__(self, chance: random.Random) -> None:
        super().__init__()
        self.chance, self.leaves = chance, 1

    def offset(self, span: int) -> int:
        self.leaves *= span + 1
        self.taken.append(0)
        if self.leaves > OVERRATED * MOST_CASES or len(self.taken) > MOST_CASES:
            raise TooManyDraws
        return self.chance.randint(0, span)


class Walker:
    def __init__(self, maker: Maker) -> None:
        self.maker = maker
        self.work = 0
        # The cases of an opening, and the work that they took.
        self.known: dict[str, tuple[list[Made], int]] = {}
        self.paid: set[str] = set()

    def begin(self) -> None:
        if not toolkit._described.is_complete:
            raise Unknown("the rules say that @case can't draw every secret")
        self.work, self.paid = 0, set()
        if sum(len(cases) for cases, _ in self.known.values()) > MOST_CASES:
            self.known.clear()

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MOST_WORK:
            raise Unknown(TOO_MANY)

    def cases(self, header: Values, opening: Values) -> list[Made]:
        """Every case that gives this opening."""
        key = json.dumps([header, opening])
        if key not in self.known:
            before, wish = self.work, Wish(opening)
            if self._looks_too_large(header, wish):
                raise Unknown(TOO_MANY)
            cases = list(self._walk(header, wish, MOST_CASES))
            if cases and not self._repeats(cases, header, wish):
                raise Unknown(BY_CHANCE)
            self.known[key] = (cases, self.work - before)
        elif key not in self.paid:
            # What an earlier question left behind must not change the result of this one.
            self.spend(self.known[key][1])
        self.paid.add(key)
        if not self.known[key][0]:
            raise Unknown("no case that @case draws has the recorded opening")
        return self.known[key][0]

    def _repeats(self, cases: list[Made], header: Values, wish: Wish) -> bool:
        """Whether the same draws give the same case, as they don't with a clock or the system's randomness."""
        for turn in range(REMADE):
            case = cases[turn * len(cases) // REMADE]
            try:
                if self.maker.test(header, wish, GivenStream(case.draws)).secret != case.secret:
                    return False
            except Rejected:
                return False
        return True

    def _looks_too_large(self, header: Values, wish: Wish) -> bool:
        chance = OwnChance(0)
        for _ in range(PROBES):
            probe = Probe(chance)
            try:
                made = self.maker.test(header, wish, probe)
            except TooManyDraws:
                continue
            except Rejected:
                return False
            if probe.leaves * (len(made.draws) + weight(made.secret.values())) <= OVERRATED * MOST_WORK:
                return False
        return True

    def _walk(self, header: Values, wish: Wish, most: int) -> Iterator[Made]:
        stream = WalkStream()
        for _ in range(most):
            try:
                made = self.maker.test(header, wish, stream)
                self.spend(weight(made.secret.values()))
                yield made
            except Rejected:
                pass
            except TooManyDraws:
                break
            self.spend(WORK_PER_CASE + stream.depth)
            if not stream.advance():
                return
        raise Unknown(TOO_MANY)

    def tiny(self, wish: Wish, largest: int, most: int) -> tuple[list[list[Made]], int | None]:
        """Every case of the smallest sizes, smallest first, and the size up to which that is."""
        found: dict[str, list[Made]] = {}
        count = wish.fixed.get(self.maker.model.count_name or "", self.maker.count_bounds()[0])
        self.work, reached = 0, None
        for size in range(min(largest, most) + 1):
            try:
                more = dict(self._all_up_to(count, wish._replace(size=size), 50 * most))
            except Unknown:
                break
            if len({**found, **more}) > most:
                break
            found, reached = {**found, **more}, size
        return list(found.values()), reached

    def _all_up_to(self, count: int, wish: Wish, most: int) -> Iterator[tuple[str, list[Made]]]:
        headers, is_more = WalkStream(), True
        while is_more:
            self.spend(WORK_PER_CASE * 100)
            try:
                header = self.maker.header(count, wish, headers)
            except Rejected:
                pass
            else:
                for made in self._walk(header.secret, wish, most):
                    self.spend(WORK_PER_CASE * 10 * count)
                    yield json.dumps(made.secret), [header, *[made] * count]
            is_more = headers.advance()
