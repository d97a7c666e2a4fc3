"""The jury of one run: it keeps each test's `s`, calls the model's functions, and writes their replies as
text.

A referee drives it. For each test of each pass, the referee calls `begin_test` with the test's index in
that pass, and then `reply` for each message that has passed its form and the budgets. A fault that the
model finds in the solver is raised as `toolkit._SolverFault`.
"""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING, Any, NamedTuple, Sequence

import toolkit

from .chance import OwnChance
from .errors import ModelError
from .model import Model, Secret
from .moves import Move
from .picks import Picks
from .progress import Progress, require_a_result
from .subtasks import Scorecard, total

if TYPE_CHECKING:
    from .strategy import Strategy

MOST_KNOWN_TEXTS = 10_000


class JuryTest(NamedTuple):
    """Everything that the jury is given about one test."""

    secret: Secret
    seed: int = 0
    # The jury's first free moves in this test.
    picks: Sequence[int] = ()


class Jury:
    def __init__(self, model: Model, tests: list[JuryTest], strategy: Strategy | None = None) -> None:
        """With no strategy, the jury makes its free moves at random."""
        self.model, self.tests, self.strategy = model, tests, strategy
        self.s, self.index = toolkit.Test(), 0
        # The `s` of the tests that have begun, if a later pass is to go on with them.
        self.kept: dict[int, toolkit.Test] = {}
        self.scores: dict[int, Any] = {}
        # Picks have a generator of their own, so that giving them does not change what `any_of` chooses.
        self.chance, self.chance_of_picks = OwnChance(0), OwnChance(0)
        self.picks = [Picks(test.picks, self.chance_of_picks) for test in tests]
        self.orders = model.orders(tests[0].seed if tests else 0, len(tests))
        # The pass and the progress of the test that is open.
        self.pass_index, self.progress, self.is_in_a_test = 0, Progress({}), False
        names = [model.names_of(test.secret, len(tests)) for test in tests] if model.subtasks else []
        self.scorecard = Scorecard(model.subtasks if tests else [], model.subtask, names)
        # Whether the seeds have had any effect, and the state of Python's `random` when the test began.
        self.has_used_chance = any(forms.is_shuffled for forms in model.passes)
        self.first_state: object = None
        # Most replies are one of a few integers or words, which are worded only once.
        self.texts: list[dict[int | str, str]] = [{} for _ in model.moves]
        # Whether the last reply ended the test, and whether another prompt follows it at once.
        self.has_ended = self.prompts_again = False
        # Whether the open test has had its last move.
        self.is_played_out = False

    def tests_line(self, pass_index: int) -> str:
        return self.model.tests_line(pass_index, [test.secret for test in self.tests])

    def all_openings(self, pass_index: int) -> str:
        """What a pass that is not interactive says of its tests, before any of them begins."""
        if pass_index == 0:
            return "".join(self.model.first_opening(test.secret) for test in self.tests)
        move = self.model.later_opening(pass_index)
        if move is None:
            return ""
        return "".join(move.text_of(move.reply_of(move.call(self.kept[at], []))) for at in self.orders[pass_index])

    def begin_test(self, pass_index: int, place: int) -> str:
        """Gives the test's opening."""
        self.end_test()
        index = self.orders[pass_index][place]
        self.pass_index, self.index, self.has_ended, self.is_in_a_test = pass_index, index, False, True
        toolkit._described.progress = self.progress = Progress(
            self.model.public_names(self.tests[index].secret, len(self.tests))
        )
        self.is_played_out = False
        self.enter_test()
        if pass_index == 0:
            self.scorecard.begin_test(index, self.s)
            return self.model.first_opening(self.tests[index].secret)
        move = self.model.later_opening(pass_index)
        return self.reply(move, []) if move else ""

    def enter_test(self) -> None:
        """Makes `s` that of the test which begins."""
        index, test = self.index, self.tests[self.index]
        random.seed(test.seed)
        self.chance.seed(test.seed)
        self.chance_of_picks.seed(test.seed)
        self.first_state = random.getstate()
        self.s = self.kept.get(index) or self.model.begin(test.secret, len(self.tests))
        if len(self.model.passes) > 1:
            self.kept[index] = self.s
        toolkit._described.picker = self.picks[index].pick
        if self.strategy:
            self.strategy.begin_test(self.progress.opening)

    def end_test(self) -> None:
        """Closes the open test, if there is one. A test that the solver has left unfinished earns no points."""
        if not self.is_in_a_test:
            return
        self.is_in_a_test = False
        if self.s.__dict__.get("score") is not None:
            self.scores[self.index] = self.s.score
        if not self.is_played_out:
            self.scorecard.kept.clear()
        self.scorecard.end_pass(self.index, self.model.passes[self.pass_index], self.progress)
        if self.pass_index + 1 == len(self.model.passes):
            self.scorecard.end_test(self.s)
        self.note_chance()

    def note_chance(self) -> None:
        if self.first_state and not self.has_used_chance:
            self.has_used_chance = bool(self.picks[self.index].habit) or random.getstate() != self.first_state
        self.first_state = None

    def reply(self, move: Move, values: list[Any]) -> str:
        """The lines that the jury says to a move, or as a prompt or a later pass's opening."""
        self.progress.charge(move, values)
        try:
            result = self.result_of(move, values)
        except toolkit._SolverFault as fault:
            if move.kind == "answer" and fault.verdict == "wrong-answer":
                fault.last_words = move.verdict_line(is_right=False)
            raise
        ending, texts = toolkit._described.ending, self.texts[move.index]
        is_plain = type(result) in (int, str) and not (ending or move.may_be_last or move.is_remembered)
        self.prompts_again = False
        if is_plain and result in texts:
            return texts[result]
        reply = self.choose(move, result.replies) if type(result) is toolkit._AnyOf else move.reply_of(result)
        text = move.text_of(reply)
        if is_plain and len(texts) < MOST_KNOWN_TEXTS and len(text) < 100:
            texts[result] = text
        if ending and ending.loss is not None:
            loss = toolkit._SolverFault("wrong-answer", ending.loss)
            loss.last_words = move.verdict_line(is_right=False) if move.kind == "answer" else text
            raise loss
        is_last = self.progress.is_last(move, values, reply)
        if is_last and self.model.has_several_endings[move.pass_index]:
            require_a_result(move)
        self.is_played_out = is_last or bool(ending)
        self.has_ended, self.prompts_again = bool(ending), move.split(reply)[0].needs_no_move
        return text

    def result_of(self, move: Move, values: list[Any]) -> Any:
        if self.strategy:
            picks = self.picks[self.index]
            plan = self.strategy.plan(self.s, self.progress, move, values) if picks.is_free() else []
            picks.plan, picks.doubt = (plan or [])[::-1], self.strategy.doubt if plan is None else None
            toolkit._described.picker = picks.pick
        return move.call(self.s, values)

    def choose(self, move: Move, results: Sequence[Any]) -> list[Any]:
        """One of several true replies."""
        self.has_used_chance = True
        return move.reply_of(self.chance.choice(results))

    def score(self) -> float | None:
        """Call `end_test` first. In a subtask it is the points earned, if the model gives shares of them."""
        if self.model.subtask:
            return self.scorecard.partial_score(self.model.subtask)
        scores = [float(score) for score in self.scores.values()]
        if not all(map(math.isfinite, scores)):
            raise ModelError(None, "s.score must be a finite number")
        return total(scores) if scores else None
