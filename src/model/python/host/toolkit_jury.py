"""The jury of one run: true to a secret, or choosing it as late as it can."""

from __future__ import annotations

from typing import Any, NoReturn, Sequence

import toolkit
from toolkit_answers import explained
from toolkit_cases import Made, Maker
from toolkit_chance import OwnChance
from toolkit_forms import Values, copied
from toolkit_games import Foresight, Picks
from toolkit_moves import Move
from toolkit_truth import Script
from toolkit_walk import Unknown, Walker

PICKS_ALREADY = "it has free moves, which it picks against the solver as it is"


class Jury:
    def __init__(
        self, maker: Maker, tests: list[Made], picks: list[list[int]], seed: int, scripts: list[Script]
    ) -> None:
        self.maker, self.model, self.tests, self.seed, self.scripts = maker, maker.model, tests, seed, scripts
        self.s, self.index = toolkit.Test(), 0
        # The tests that have begun, if a later pass is to go on with them.
        self.kept: dict[int, Any] = {}
        self.has_passes = self.model.moves[-1].pass_index > 0
        self.scores: dict[int, Any] = {}
        self.chance = OwnChance(seed)
        self.given = picks
        self.picks: list[Picks] = []
        self.foresight = Foresight(maker) if toolkit._described.is_game else None
        # The recorded steps that are still ahead, last first, for as long as the solver keeps to them.
        self.ahead: list[tuple[int, list[Any], list[Any] | None]] = []

    def begin_test(self, index: int) -> None:
        self.end_test()
        self.index = index
        self.chance.seed(self.seed + index)
        if index in self.kept:
            self.s, self.ahead = self.kept[index]
        else:
            self.ahead = self.scripts[index].steps[::-1] if index < len(self.scripts) else []
            self.s = self.model.begin(self.tests[index].secret, len(self.tests))
            while len(self.picks) <= index:
                at = len(self.picks)
                self.picks.append(Picks(self.given[at] if at < len(self.given) else [], self.chance))
        if self.has_passes:
            self.kept[index] = self.s, self.ahead
        toolkit._described.picker = self.picks[index].pick
        if self.foresight:
            self.foresight.begin_test({self.model.count_name or "": len(self.tests), **self.tests[index].secret})

    def end_test(self) -> None:
        if self.s.__dict__.get("score") is not None:
            self.scores[self.index] = self.s.score

    def reply(self, index: int, values: list[Any]) -> list[Any] | Values:
        move, recorded = self.model.moves[index], None
        if self.ahead:
            *asked, recorded = self.ahead.pop()
            if asked != [index, values]:
                self.ahead.clear()
                recorded = None
        if self.foresight:
            self._plan(self.foresight, move, values)
        try:
            result = move.call(self.s, values)
        except toolkit._SolverFault as fault:
            raise toolkit._SolverFault(fault.args[0], explained(fault, move, self.s, self.maker)) from None
        if move.kind == "answer":
            reply = []
        elif type(result) is not toolkit._AnyOf:
            reply = move.reply_values(result)
        elif recorded is not None and move.gives(result, recorded):
            reply = recorded
        else:
            reply = move.reply_values(self.chance.choice(result.replies))
        if self.foresight:
            self.foresight.note(self.foresight.said, move, values, reply)
        ending = toolkit._described.ending
        return {"values": reply, **ending} if ending else reply

    def _plan(self, foresight: Foresight, move: Move, values: list[Any]) -> None:
        picks = self.picks[self.index]
        picks.plan = foresight.winning_picks(self.s, move, values)[::-1] if picks.is_free() else []
        toolkit._described.picker = picks.pick

    def score(self) -> float | None:
        if not self.scores:
            return None
        scores, way = [float(score) for score in self.scores.values()], toolkit._described.score
        return min(scores) if way == "min" else sum(scores) / (len(scores) if way == "mean" else 1)


class Adversary(Jury):
    """Keeps every case that fits, and gives the reply that keeps most."""

    def __init__(self, tests: list[Made], walker: Walker) -> None:
        super().__init__(walker.maker, tests, [], 0, [])
        if self.foresight:
            raise Unknown(PICKS_ALREADY)
        walker.begin()
        model = self.model
        header: Values = {name: tests[0].secret[name] for name in model.header}
        if model.count_name:
            header[model.count_name] = len(tests)
        self.header = header
        self.cases = [walker.cases(header, {name: it.secret[name] for name in model.opening}) for it in tests]
        self.alive: list[tuple[Made, toolkit.Test]] = []

    def begin_test(self, index: int) -> None:
        self.end_test()
        self.index, self.alive = index, self.kept.get(index, [])
        for case in () if self.alive else self.cases[index]:
            self.alive.append((case, self.model.begin(case.secret, len(self.tests))))
            self.maker.made += 1
        toolkit._described.picker = _refuse_to_pick
        self._settle_on(self.alive[0])

    def end_test(self) -> None:
        scored = [entry for entry in self.alive if "score" in entry[1].__dict__]
        if scored:
            self._settle_on(min(scored, key=lambda entry: float(entry[1].score)))
        if self.has_passes and self.alive:
            self.kept[self.index] = self.alive
        self.alive = []
        super().end_test()

    def _settle_on(self, entry: tuple[Made, toolkit.Test]) -> None:
        self.tests[self.index], self.s = entry

    def reply(self, index: int, values: list[Any]) -> list[Any] | Values:
        move, maker, described = self.model.moves[index], self.maker, toolkit._described
        groups: dict[Any, tuple[Any, Values | None, list[tuple[Made, toolkit.Test]]]] = {}
        has_lists = list in map(type, values)
        is_one_value = not move.has_shapes and move.shapes[0].digits == [-1]
        for entry in self.alive:
            maker.made += 1
            try:
                result = move.call(entry[1], copied(values) if has_lists else values)
            except BaseException as error:
                self.alive = [entry]
                self._settle_on(entry)
                if isinstance(error, toolkit._SolverFault):
                    raise toolkit._SolverFault(error.args[0], explained(error, move, self.s, maker)) from None
                raise
            for option in result.replies if type(result) is toolkit._AnyOf else (result,):
                if move.kind == "answer" or is_one_value and type(option) in (int, str):
                    key: Any = str(option)
                else:
                    key = " ".join(move.written(move.reply_values(option)))
                if described.ending:
                    key = key, described.ending["loss"]
                kept = groups.setdefault(key, (option, described.ending, []))[2]
                if not kept or kept[-1] is not entry:
                    kept.append(entry)
        option, ending, self.alive = max(groups.values(), key=lambda group: self._hardness(move, values, *group))
        self._settle_on(self.alive[0])
        reply = [] if move.kind == "answer" else move.reply_values(option)
        return {"values": reply, **ending} if ending else reply

    def _hardness(
        self, move: Move, values: list[Any], option: Any, ending: Values | None, kept: list[Any]
    ) -> tuple[bool, int, bool]:
        """Of two replies that keep as many, the one that lets the test go on is the harder."""
        if ending or move.kind == "answer":
            return bool(ending and ending["loss"] is not None), len(kept), False
        known = {**self.header, **self.tests[self.index].secret, **dict(zip(move.names, values))}
        try:
            return False, len(kept), not move.is_last(known, move.reply_values(option))
        except KeyError:
            # It names a value of the setup or the prompt, which only the referee keeps.
            return False, len(kept), True


def _refuse_to_pick(options: Sequence[Any]) -> NoReturn:
    raise Unknown(PICKS_ALREADY)
