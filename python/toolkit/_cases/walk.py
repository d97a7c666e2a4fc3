"""Walks every case, within bounds that are counted and not timed, so that a result repeats."""

from __future__ import annotations

import json
import random
from typing import Any, Iterator

import toolkit

from .._jury.chance import OwnChance
from .._jury.draws import SPARE_DRAWS, Stream, TooManyDraws, WalkStream
from .._jury.model import Secret
from .maker import Constraints, GivenStream, Made, Maker, Rejected

MOST_CASES = 150_000
# The limit on a walk's work. A draw, a call, or `ITEMS_PER_UNIT` values of a list each cost one unit.
MOST_WORK = 5_000_000
ITEMS_PER_UNIT = 8
WORK_PER_CASE = 4
# A random descent overrates a tree by half with a chance under 2/3, so 40 of them all do so once in 10**7.
PROBES = 40
OVERRATED = 1.5
REMADE = 20
# Up to this size, the smallest cases are listed one size at a time.
SINGLE_SIZES = 16
BY_CHANCE = "the model uses randomness other than the draws of @case"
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


def is_nested(value: Any) -> bool:
    return type(value) is list and any(type(item) is list for item in value)


def _at_most(
    most: int, known: dict[str, list[Made]], more: Iterator[tuple[str, list[Made]]]
) -> dict[str, list[Made]] | None:
    """The known cases and then the new ones, or None as soon as they are too many."""
    found = dict(known)
    for key, case in more:
        found[key] = case
        if len(found) > most:
            return None
    return found


class Probe(Stream):
    """A random descent. The product of its forks estimates the number of leaves."""

    def __init__(self, chance: random.Random) -> None:
        super().__init__()
        self.chance, self.leaves = chance, 1

    def offset(self, span: int, low: int) -> int:
        self.leaves *= span + 1
        self.taken.append(0)
        if self.leaves > OVERRATED * MOST_CASES or len(self.taken) > MOST_CASES:
            raise TooManyDraws
        return self.chance.randint(0, span)


class Walker:
    def __init__(self, maker: Maker, most_work: int = MOST_WORK) -> None:
        self.maker, self.most_work = maker, most_work
        self.work = 0
        # The cases of an opening, and the work that they took.
        self.known: dict[str, tuple[list[Made], int]] = {}
        self.paid: set[str] = set()
        # The values of the forms that a size has kept from their whole range.
        self.capped: set[str] = set()

    def begin(self) -> None:
        if not toolkit._described.is_complete:
            raise Unknown("the rules say that @case can't draw every secret")
        self.work, self.paid = 0, set()
        if sum(len(cases) for cases, _ in self.known.values()) > MOST_CASES:
            self.known.clear()

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.most_work:
            raise Unknown(TOO_MANY)

    def cases(self, header: Secret, opening: Secret) -> list[Made]:
        """Every case that gives this opening."""
        key = json.dumps([header, opening])
        if key not in self.known:
            before, wanted = self.work, Constraints(opening)
            if self._looks_too_large(header, wanted):
                raise Unknown(TOO_MANY)
            cases = list(self._walk(header, wanted, MOST_CASES))
            if cases and not self._repeats(cases, header, wanted):
                raise Unknown(BY_CHANCE)
            self.known[key] = (cases, self.work - before)
        elif key not in self.paid:
            # Charge cached work again, so that the result does not depend on earlier requests.
            self.spend(self.known[key][1])
        self.paid.add(key)
        if not self.known[key][0]:
            raise Unknown("no case that @case draws has the recorded opening")
        return self.known[key][0]

    def can_draw(self, secret: Secret, tests: int) -> bool:
        """Whether some draws give this test of a run. Lists of lists, such as edges, may be written in any way."""
        header, wanted = self.maker.public_part(secret, tests)
        if self._looks_too_large(header, wanted):
            return self._is_in_range(header, wanted, secret)
        plain = {name: value for name, value in secret.items() if not is_nested(value)}
        for made in self._walk(header, wanted, MOST_CASES):
            if all(made.secret.get(name, value) == value for name, value in plain.items()):
                return True
        return False

    def _is_in_range(self, header: Secret, wanted: Constraints, secret: Secret) -> bool:
        """With too many cases to walk, only a secret that is one drawn integer can be checked."""
        try:
            lowest, second, highest = (
                self.maker.test(header, wanted, GivenStream([offset] * SPARE_DRAWS)) for offset in (0, 1, 2**64)
            )
        except Rejected:
            raise Unknown(TOO_MANY) from None
        spans = [high - low for low, high in zip(lowest.draws, highest.draws) if high != low]
        drawn = [name for name, value in lowest.secret.items() if highest.secret.get(name) != value]
        if len(spans) != 1 or len(drawn) != 1 or type(lowest.secret[drawn[0]]) is not int:
            raise Unknown(TOO_MANY)
        low, next_up, high = (made.secret[drawn[0]] for made in (lowest, second, highest))
        if (next_up, high) != (low + 1, low + spans[0]):
            raise Unknown(TOO_MANY)
        value = secret.get(drawn[0], low)
        return type(value) is int and low <= value <= high

    def _repeats(self, cases: list[Made], header: Secret, wanted: Constraints) -> bool:
        """Whether the same draws give the same case, as they don't with a clock or the system's randomness."""
        for turn in range(REMADE):
            case = cases[turn * len(cases) // REMADE]
            try:
                if self.maker.test(header, wanted, GivenStream(case.draws)).secret != case.secret:
                    return False
            except Rejected:
                return False
        return True

    def _looks_too_large(self, header: Secret, wanted: Constraints) -> bool:
        chance = OwnChance(0)
        for _ in range(PROBES):
            probe = Probe(chance)
            try:
                made = self.maker.test(header, wanted, probe)
            except TooManyDraws:
                continue
            except Rejected:
                return False
            if probe.leaves * (len(made.draws) + weight(made.secret.values())) <= OVERRATED * self.most_work:
                return False
        return True

    def _walk(self, header: Secret, wanted: Constraints, most: int) -> Iterator[Made]:
        stream = WalkStream()
        for _ in range(most):
            try:
                made = self.maker.test(header, wanted, stream)
                self.spend(weight(made.secret.values()))
                yield made
            except Rejected:
                pass
            except TooManyDraws:
                break
            self.spend(WORK_PER_CASE + stream.depth)
            if not stream.advance():
                self.capped |= stream.capped
                return
        raise Unknown(TOO_MANY)

    def tiny(self, wanted: Constraints, largest: int, most: int) -> tuple[list[list[Made]], int | None, bool]:
        """The smallest cases in order, an `n` up to which no other exists, and whether none does."""
        found: dict[str, list[Made]] = {}
        count = wanted.fixed.get(self.maker.model.count_name or "", self.maker.count_bounds()[0])
        self.work, reached = 0, None
        size, step, last = -1, 1, min(largest, most)
        while size < last and step:
            self.capped, tried = set(), min(size + step, last)
            try:
                more = _at_most(most, found, self._all_up_to(count, wanted._replace(size=tried), 50 * most))
            except Unknown:
                break
            if more is None:
                # Too many, so the largest size that fits lies below this one.
                last, step = tried - 1, step // 2
                continue
            # Each walk repeats all the smaller cases, so the larger sizes are taken several at a time.
            found, size, step = more, tried, 1 + tried // SINGLE_SIZES
            if self.capped <= {"n"} or self.capped <= {"N"}:
                reached = size
            if not self.capped:
                return list(found.values()), reached, True
        return list(found.values()), reached, False

    def all_cases(self, wanted: Constraints, largest: int, most: int) -> list[list[Made]]:
        """Every case of one test, or none if there are more than `most`."""
        self.work, self.capped = 0, set()
        found = _at_most(most, {}, self._all_up_to(1, wanted._replace(size=largest), 10 * most))
        return [] if self.capped or found is None else list(found.values())

    def _all_up_to(self, count: int, wanted: Constraints, most: int) -> Iterator[tuple[str, list[Made]]]:
        headers, is_more = WalkStream(), True
        while is_more:
            self.spend(WORK_PER_CASE * 100)
            try:
                header = self.maker.header(count, wanted, headers)
            except Rejected:
                pass
            else:
                for made in self._walk(header.secret, wanted, most):
                    self.spend(WORK_PER_CASE * 10 * count)
                    yield json.dumps(made.secret), [header, *[made] * count]
            is_more = headers.advance()
        self.capped |= headers.capped
