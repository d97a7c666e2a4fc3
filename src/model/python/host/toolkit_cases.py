"""Makes tests from draws: random ones that the program sends, given ones, or all in turn."""

from __future__ import annotations

import contextlib
import math
from types import MappingProxyType
from typing import Any, Callable, Iterator, Mapping, NamedTuple

import toolkit
from toolkit_chance import OwnChance
from toolkit_forms import BadResult, Lookup, Values, draw_value, evaluate
from toolkit_model import Model

TRIES = 1000
PROBES = 4
DEEPEST_LIST = 10
MOST_RANDOM_DRAWS = 20_000_000
SPARE_DRAWS = 10_000


class Rejected(BaseException):
    """These draws make no case."""


class TooManyDraws(BaseException):
    pass


class Stream:
    """Each draw is kept as its distance from the low end of its range."""

    def __init__(self) -> None:
        self.taken: list[int] = []
        # The values of the forms that a size has kept from their whole range.
        self.capped: set[str] = set()

    def offset(self, span: int, low: int) -> int:
        raise NotImplementedError

    def foresee(self, kind: str, *arguments: int) -> None:
        """The next draws make a permutation, a subset or a tree."""

    def note(self, offset: int) -> None:
        """Takes a value that was set and not drawn, so that the draws alone make the case again."""
        self.taken.append(offset)


class RandomStream(Stream):
    def __init__(self, words: Iterator[int]) -> None:
        super().__init__()
        self.words = words

    def offset(self, span: int, low: int) -> int:
        if len(self.taken) > MOST_RANDOM_DRAWS:
            raise RuntimeError(f"one case has taken more than {MOST_RANDOM_DRAWS} draws")
        offset = next(self.words) * (span + 1) >> 64
        self.taken.append(offset)
        return offset


class GivenStream(Stream):
    """A draw that is too high is lowered to fit, and a missing one is the lowest."""

    def __init__(self, given: list[int]) -> None:
        super().__init__()
        self.given = given

    def offset(self, span: int, low: int) -> int:
        at = len(self.taken)
        if at > 2 * len(self.given) + SPARE_DRAWS:
            raise Rejected
        offset = min(span, self.given[at]) if at < len(self.given) else 0
        self.taken.append(offset)
        return offset


class WalkStream(Stream):
    """Goes through the tree of draws, a leaf at a time."""

    def __init__(self) -> None:
        super().__init__()
        self.path: list[list[int]] = []
        self.depth = 0

    def offset(self, span: int, low: int) -> int:
        depth = self.depth
        if depth == len(self.path):
            if depth > SPARE_DRAWS:
                raise TooManyDraws
            self.path.append([0, span])
        self.depth = depth + 1
        offset = self.path[depth][0]
        self.taken.append(offset)
        return offset

    def advance(self) -> bool:
        path = self.path
        del path[self.depth :]
        while path and path[-1][0] >= path[-1][1]:
            path.pop()
        if path:
            path[-1][0] += 1
        self.taken, self.depth = [], 0
        return bool(path)


class Constraints(NamedTuple):
    """What is asked of the values of `tests` and the opening."""

    fixed: Values
    # No integer among them goes above this, unless its form starts there. With `at_size` each gets there.
    size: int | None = None
    at_size: bool = False
    caps: Mapping[str, int] = MappingProxyType({})
    # Values to take if they fit, unless @case sets its own.
    suggested: Mapping[str, int] = MappingProxyType({})


class Made(NamedTuple):
    secret: Values
    draws: list[int]


class Draft(toolkit.Test):
    """A test while `@case` runs. A value of the forms is drawn when it is first read."""

    __slots__ = ("_fields", "_stream", "_wanted")

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(f"s.{name} has not been set, and is no value of `tests` or `opening`")
        of, wanted = self._fields[name], self._wanted
        if of["kind"] == "range":
            value = self._draw_size(name, evaluate(of["low"], self._lookup), evaluate(of["high"], self._lookup))
        elif name in wanted.fixed:
            value = stored(wanted.fixed[name], 0)
        else:
            value = draw_value(of, self._lookup)
        self.__dict__[name] = value
        return value

    def _lookup(self, name: str) -> Any:
        return getattr(self, name)

    def _draw_size(self, name: str, low: int, high: int) -> int:
        wanted: Constraints = self._wanted
        value = wanted.fixed.get(name)
        if value is None and low <= wanted.suggested.get(name, low - 1) <= high:
            value = wanted.suggested[name]
        if value is None:
            high = min(high, wanted.caps.get(name, high))
            if wanted.size is not None and low >= 0 and high > max(low, wanted.size):
                high = max(low, wanted.size)
                self._stream.capped.add(name)
            if low <= high and not wanted.at_size:
                return toolkit.draw(low, high)
            value = high
        if type(value) is not int or not low <= value <= high:
            raise Rejected
        self._stream.note(value - low)
        return value


def stored(value: Any, depth: int) -> Any:
    """The value as a file holds it."""
    kind = type(value)
    if kind is int and -(2**63) <= value < 2**64 or kind in (str, bool) or kind is float and math.isfinite(value):
        return value
    if kind in (list, tuple, range) and depth < DEEPEST_LIST:
        if value and set(map(type, value)) == {int} and min(value) >= -(2**63) and max(value) < 2**64:
            return list(value)
        return [stored(item, depth + 1) for item in value]
    raise TypeError(f"{value!r:.40}")


class Maker:
    def __init__(self, model: Model) -> None:
        self.model = model
        self.made = 0
        self.is_probing = False

    def find_tuples(self) -> None:
        """A file holds tuples as lists, so a few small cases must show where @case puts them."""
        chance, self.is_probing = OwnChance(0), True
        for _ in range(PROBES if self.model.case else 0):
            header, own = (GivenStream([chance.randint(1, 6) for _ in range(200)]) for _ in range(2))
            # What goes wrong here is reported when a real case is made.
            with contextlib.suppress(Rejected, Exception):
                made = self.header(self.count_bounds()[0], Constraints({}), header)
                self.test(made.secret, Constraints({}), own)
        self.is_probing = False

    def _draft(self, fields: Values, known: Values, wanted: Constraints, stream: Stream) -> Draft:
        s = Draft()
        s._fields, s._wanted, s._stream = fields, wanted, stream
        s.__dict__.update(known)
        toolkit._described.draw_from(stream)
        self.made += 1
        return s

    def _finish(self, s: Draft, condition: str | None) -> Values:
        for name in s._fields:
            getattr(s, name)
        secret = {}
        for name, value in s.__dict__.items():
            if self.is_probing:
                self.model.note_tuples(name, value)
            try:
                secret[name] = stored(value, 0)
            except TypeError as odd:
                advice = "a secret holds 64-bit numbers, strings, booleans and lists; build the rest in @prepare"
                raise BadResult(self.model.case, f"puts {odd} in s.{name}, but {advice}") from None
        if condition and not evaluate(condition, secret.__getitem__):
            raise Rejected
        for name, value in s._wanted.fixed.items():
            if name in secret and secret[name] != value:
                raise Rejected
        return secret

    def header(self, tests: int, wanted: Constraints, stream: Stream) -> Made:
        """The values of `tests`, with their count among them."""
        model = self.model
        s = self._draft(model.header, {model.count_name: tests} if model.count_name else {}, wanted, stream)
        return Made(self._finish(s, model.header_condition), stream.taken)

    def test(self, header: Values, wanted: Constraints, stream: Stream) -> Made:
        model = self.model
        s = self._draft(model.opening, header, wanted, stream)
        if model.case and model.case(s) is not None:
            raise BadResult(model.case, "must return nothing; put the secret in s, as in s.x = ...")
        secret = self._finish(s, model.opening_condition)
        for name, value in header.items():
            if secret[name] != value and name not in model.opening:
                raise BadResult(model.case, f"changes s.{name}, which all tests share")
        if model.count_name and model.count_name not in model.opening:
            del secret[model.count_name]
        return Made(secret, stream.taken)

    def count_bounds(self) -> tuple[int, int]:
        of = self.model.count_type
        if of["kind"] == "range":
            return max(1, evaluate(of["low"], _nothing)), evaluate(of["high"], _nothing)
        return (min(of["values"]), max(of["values"])) if of["kind"] == "one_of" else (1, 1000)

    def generate(self, tests: int, wanted: Constraints, words: Iterator[int]) -> list[Made] | None:
        """The header, then the tests. There are fewer than asked for if `sums` leaves no room."""
        least, most = self.count_bounds()
        count = wanted.fixed.get(self.model.count_name or "", min(max(tests, least), most))
        header = _first_made(lambda wanted: self.header(count, wanted, RandomStream(words)), wanted)
        if header is None:
            return None
        made, room = [header], self.room(header.secret)
        while len(made) <= count:
            test = self._test_within(room, count + 1 - len(made), header.secret, wanted, words)
            if test is None:
                is_enough = len(made) > least and self.model.count_name not in wanted.fixed
                return made if is_enough else None
            made.append(test)
        return made

    def _test_within(
        self, room: Values, left: int, header: Values, wanted: Constraints, words: Iterator[int]
    ) -> Made | None:
        def attempt(wanted: Constraints) -> Made:
            return self.charged(self.test(header, wanted, RandomStream(words)), header, room)

        # An even share of each sum, or failing that all that is left of it.
        for parts in (left, 1) if room else (1,):
            caps = {name: min(rest // parts, wanted.caps.get(name, rest)) for name, (_, rest) in room.items()}
            test = _first_made(attempt, wanted._replace(caps={**wanted.caps, **caps}))
            if test:
                return test
        return None

    def room(self, header: Values) -> Values:
        """For each sum: its term, and how much of it is left."""
        return {name: [term, evaluate(most, header.__getitem__)] for name, term, most in self.model.sums}

    def charged(self, test: Made, header: Values, room: Values) -> Made:
        lookup: Lookup = {**header, **test.secret}.__getitem__
        if any(evaluate(term, lookup) > rest for term, rest in room.values()):
            raise Rejected
        for entry in room.values():
            entry[1] -= evaluate(entry[0], lookup)
        return test

    def packed(self, cases: list[list[Made]], fixed: Values, most: int) -> list[list[Made]]:
        """The same tests in fewer cases, as far as the count and `sums` allow. Starting a solver is dear."""
        first = cases[0][0]
        if len(cases) <= most and all(case[0].draws == first.draws for case in cases):
            whole = self.rebuild([first.draws, *(case[1].draws for case in cases)], fixed)
            if whole and [test.secret for test in whole[1:]] == [case[1].secret for case in cases]:
                return [whole]
        if len(cases) == 1:
            return cases
        half = len(cases) // 2
        return self.packed(cases[:half], fixed, most) + self.packed(cases[half:], fixed, most)

    def rebuild(self, draws: list[list[int]], fixed: Values) -> list[Made] | None:
        least, most = self.count_bounds()
        count = len(draws) - 1
        if not least <= count <= most:
            return None
        try:
            header = self.header(count, Constraints(fixed), GivenStream(draws[0]))
            room = self.room(header.secret)
            tests = (self.test(header.secret, Constraints(fixed), GivenStream(given)) for given in draws[1:])
            return [header, *(self.charged(test, header.secret, room) for test in tests)]
        except Rejected:
            return None


def _first_made(attempt: Callable[[Constraints], Made], wanted: Constraints) -> Made | None:
    for tried in range(TRIES):
        try:
            return attempt(wanted)
        except Rejected:
            # The very size may break a `where`, and so may every small one.
            if tried == 3:
                wanted = wanted._replace(at_size=False)
            if tried % 100 == 99 and wanted.size is not None:
                wanted = wanted._replace(size=8 * wanted.size + 8)
    return None


def _nothing(name: str) -> Any:
    raise KeyError(name)
