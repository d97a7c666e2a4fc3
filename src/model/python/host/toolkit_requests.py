"""What the program may ask of a rules file. Each public method is one request."""

from __future__ import annotations

import contextlib
import io
import random
from typing import Any, Callable, Iterator

from toolkit_cases import Constraints, Made, Maker
from toolkit_climb import Climber
from toolkit_forms import Values
from toolkit_jury import Adversary, Jury
from toolkit_model import Model
from toolkit_search import Order, Searcher
from toolkit_truth import Examiner, Script, spelt
from toolkit_walk import BY_CHANCE, Unknown, Walker


class Sink(io.TextIOBase):
    def write(self, text: str) -> int:
        return len(text)


class Requests:
    def __init__(self, forms: Values, words: Callable[[], Iterator[int]]) -> None:
        self.model = Model(forms)
        self.model.check_functions()
        self.maker = Maker(self.model)
        self.walker = Walker(self.maker)
        self.jury = Jury(self.maker, [], [], 0, [])
        with contextlib.redirect_stdout(Sink()), contextlib.redirect_stderr(Sink()):
            self.maker.find_tuples()
        self.words = words

    @contextlib.contextmanager
    def _walking(self) -> Iterator[None]:
        """Whatever is found out in here is void if chance had a part in it."""
        random.seed(0)
        before = random.getstate()
        try:
            with contextlib.redirect_stdout(Sink()), contextlib.redirect_stderr(Sink()):
                yield
        finally:
            if random.getstate() != before:
                self.walker.known.clear()
                raise Unknown(BY_CHANCE)

    def generate(self, tests: int, wanted: Values, seed: int) -> Values | None:
        random.seed(seed)
        return _case(self.maker.generate(tests, Constraints(**wanted), self.words()))

    def draw(self, order: Values, wanted: Values, seed: int) -> Values:
        random.seed(seed)
        searcher = Searcher(self.maker, Constraints(**wanted), Order(**order), seed)
        case = _case(searcher.case())
        return {"case": case, "shapes": sorted(searcher.shapes), "possible": searcher.possible_shapes()}

    def nearby(self, header: list[int], test: list[int], count: int, wanted: Values, seed: int) -> Values | None:
        random.seed(seed)
        return _case(Climber(self.maker, Constraints(**wanted), seed).case(header, test, count))

    def rebuild(self, draws: list[list[int]], fixed: Values) -> Values | None:
        random.seed(0)
        return _case(self.maker.rebuild(draws, fixed))

    def tiny(self, wanted: Values, largest: int, most: int, tests_in_each: int) -> Values:
        with self._walking():
            cases, size, is_all = self.walker.tiny(Constraints(**wanted), largest, most)
            if cases and tests_in_each > 1:
                cases = self.maker.packed(cases, wanted["fixed"], tests_in_each)
        return {"cases": [_case(made) for made in cases], "size": size, "is_all": is_all}

    def all_cases(self, wanted: Values, largest: int, most: int) -> list[Values | None]:
        with self._walking():
            return [_case(made) for made in self.walker.all_cases(Constraints(**wanted), largest, most)]

    def examine(self, scripts: list[Values], secrets: list[Values], seed: int) -> Values:
        examiner, self.walker.work = Examiner(self.model, self.walker, len(secrets)), 0
        for index, (script, secret) in enumerate(zip(scripts, secrets)):
            random.seed(seed + index)
            before = random.getstate()
            fault = examiner.against_secret(secret, Script(**script))
            if fault and random.getstate() != before:
                raise Unknown(BY_CHANCE)
            if fault:
                return {"fault": {"test": index, **fault}}
        return {"has_choices": examiner.has_choices, "has_ended": examiner.has_ended}

    def fit(self, scripts: list[Values], tests: int) -> Values:
        examiner = Examiner(self.model, self.walker, tests)
        fitted, picks, first_fault = [], [], None
        with self._walking():
            self.walker.begin()
            for index, script in enumerate(scripts):
                case, fault = examiner.against_all(Script(**script))
                fitted.append(case.secret)
                picks.append(examiner.picks)
                if fault:
                    first_fault = {"test": index, **fault}
                    break
        found = {"fault": first_fault, "fitted": fitted, "picks": picks if any(picks) else []}
        return {**found, "has_choices": examiner.has_choices, "has_ended": examiner.has_ended}

    def rival(self, scripts: list[Values], tests: int, draws: list[list[int]]) -> Values | None:
        examiner, found = Examiner(self.model, self.walker, tests), None
        with self._walking():
            self.walker.begin()
            for index, fields in enumerate(scripts):
                script = Script(**fields)
                secret = examiner.rival(script, draws[index + 1] if index + 1 < len(draws) else None)
                if secret is not None:
                    hidden = {name: secret[name] for name in secret if name not in {**script.header, **script.opening}}
                    found = {"test": index, "secret": spelt(hidden)}
                    break
        return found

    def first_undrawable(self, secrets: list[Values]) -> int | None:
        """The index of a test that no draws of @case give."""
        model = self.model
        if model.case is None:
            return None
        with self._walking():
            self.walker.begin()
            for index, secret in enumerate(secrets):
                known = {model.count_name: len(secrets), **secret} if model.count_name else secret
                header = {name: known[name] for name in [*model.header, model.count_name] if name in known}
                if not self.walker.can_draw(header, {name: secret[name] for name in model.opening}, secret):
                    return index
        return None

    def can_walk(self, secrets: list[Values]) -> None:
        with self._walking():
            Adversary([Made(secret, []) for secret in secrets], self.walker)

    def seat(self, secrets: list[Values], picks: list[list[int]], seed: int, scripts: list[Values]) -> None:
        tests = [Made(secret, []) for secret in secrets]
        self.jury = Jury(self.maker, tests, picks, seed, [Script(**script) for script in scripts])

    def seat_adversary(self, secrets: list[Values], draws: list[list[int]]) -> None:
        with self._walking():
            self.jury = Adversary(list(map(Made, secrets, draws[1:])), self.walker)

    def begin_test(self, index: int) -> None:
        if isinstance(self.jury, Adversary):
            with self._walking():
                return self.jury.begin_test(index)
        random.seed(self.jury.seed + index)
        return self.jury.begin_test(index)

    def reply(self, index: int, values: list[Any]) -> list[Any] | Values:
        if isinstance(self.jury, Adversary):
            with self._walking():
                return self.jury.reply(index, values)
        return self.jury.reply(index, values)

    def closing(self) -> Values:
        jury = self.jury
        jury.end_test()
        weighed = jury.foresight.weighed if jury.foresight else 0
        options = [picks.options for picks in jury.picks] if jury.foresight else []
        return {"score": jury.score(), "options": options, "moves_weighed": weighed}

    def picks(self) -> list[list[int]]:
        made = [picks.made for picks in self.jury.picks]
        return made if any(made) else []

    def settled(self) -> Values | None:
        return _case([Made({}, []), *self.jury.tests])


def _case(made: list[Made] | None) -> Values | None:
    if made is None:
        return None
    return {"tests": [test.secret for test in made[1:]], "draws": [part.draws for part in made]}
