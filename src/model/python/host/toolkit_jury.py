"""The jury of one run: true to a secret, or choosing it as late as it can."""

from __future__ import annotations

from typing import Any

import toolkit
from toolkit_cases import Made
from toolkit_forms import Model, Move, OwnChance, Values, copied, evaluate
from toolkit_truth import Script
from toolkit_walk import Walker


class Jury:
    def __init__(self, model: Model, tests: list[Made], seed: int, scripts: list[Script]) -> None:
        self.model, self.tests, self.seed, self.scripts = model, tests, seed, scripts
        self.s = toolkit.Test()
        self.scores: list[Any] = []
        self.chance = OwnChance(seed)
        # The recorded steps that are still ahead, last first, for as long as the solver keeps to them.
        self.ahead: list[tuple[int, list[Any], list[Any] | None]] = []

    def begin_test(self, index: int) -> None:
        self.end_test()
        self.chance.seed(self.seed + index)
        self.ahead = self.scripts[index].steps[::-1] if index < len(self.scripts) else []
        self.s = self.model.begin(self.tests[index].secret, len(self.tests))

    def end_test(self) -> None:
        score = self.s.__dict__.pop("score", None)
        if score is not None:
            self.scores.append(score)

    def reply(self, index: int, values: list[Any]) -> list[Any]:
        move, recorded = self.model.moves[index], None
        if self.ahead:
            *asked, recorded = self.ahead.pop()
            if asked != [index, values]:
                self.ahead, recorded = [], None
        result = move.call(self.s, values)
        if type(result) is toolkit._AnyOf:
            if recorded is not None and move.gives(result, recorded):
                return recorded
            result = self.chance.choice(result.replies)
        return [] if move.kind == "answer" else move.reply_values(result)

    def score(self) -> float | None:
        if not self.scores:
            return None
        scores, way = [float(score) for score in self.scores], toolkit._described.score
        return min(scores) if way == "min" else sum(scores) / (len(scores) if way == "mean" else 1)


class Adversary(Jury):
    """Keeps every case that fits, and gives the reply that keeps most."""

    def __init__(self, model: Model, tests: list[Made], walker: Walker) -> None:
        super().__init__(model, tests, 0, [])
        walker.begin()
        header: Values = {name: tests[0].secret[name] for name in model.header}
        if model.count_name:
            header[model.count_name] = len(tests)
        self.walker, self.header, self.index = walker, header, 0
        self.cases = [walker.cases(header, {name: it.secret[name] for name in model.opening}) for it in tests]
        self.alive: list[tuple[Made, toolkit.Test]] = []

    def begin_test(self, index: int) -> None:
        self.end_test()
        self.index, self.alive = index, []
        for case in self.cases[index]:
            self.alive.append((case, self.model.begin(case.secret, len(self.tests))))
            self.walker.maker.made += 1
        self._settle_on(self.alive[0])

    def end_test(self) -> None:
        scored = [entry for entry in self.alive if "score" in entry[1].__dict__]
        if scored:
            self._settle_on(min(scored, key=lambda entry: float(entry[1].score)))
        self.alive = []
        super().end_test()

    def _settle_on(self, entry: tuple[Made, toolkit.Test]) -> None:
        self.tests[self.index], self.s = entry

    def reply(self, index: int, values: list[Any]) -> list[Any]:
        move, maker = self.model.moves[index], self.walker.maker
        groups: dict[Any, tuple[Any, list[tuple[Made, toolkit.Test]]]] = {}
        has_lists, is_one_value = list in map(type, values), len(move.reply_names) == 1
        for entry in self.alive:
            maker.made += 1
            try:
                result = move.call(entry[1], copied(values) if has_lists else values)
            except BaseException:
                self.alive = [entry]
                self._settle_on(entry)
                raise
            for option in result.replies if type(result) is toolkit._AnyOf else (result,):
                if move.kind == "answer" or is_one_value and type(option) in (int, str) and move.digits[0] < 0:
                    key: Any = str(option)
                else:
                    key = " ".join(move.written(move.reply_values(option)))
                kept = groups.setdefault(key, (option, []))[1]
                if not kept or kept[-1] is not entry:
                    kept.append(entry)
        option, self.alive = max(groups.values(), key=lambda it: (len(it[1]), not self._ends(move, values, it[0])))
        self._settle_on(self.alive[0])
        return [] if move.kind == "answer" else move.reply_values(option)

    def _ends(self, move: Move, values: list[Any], option: Any) -> bool:
        """Of two replies that keep as many, the one that lets the test go on is the harder."""
        if move.until is None:
            return False
        known = {**self.header, **self.tests[self.index].secret, **dict(zip(move.names, values))}
        known.update(zip(move.reply_names, move.reply_values(option)))
        try:
            return bool(evaluate(move.until, known.__getitem__))
        except KeyError:
            # It names a value of the setup or the prompt, which only the referee keeps.
            return False
