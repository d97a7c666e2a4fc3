"""The jury's free moves: given ones first, then a winning one if it can work one out, else one by chance.

The rules say which moves each side may make, so a small game can be solved by trying them all on copies of
`s`. The work is counted and not timed, so that a seed gives the same game anywhere.
"""

from __future__ import annotations

import contextlib
import io
import pickle
import random
from typing import Any, Iterator, Sequence, Union

import toolkit
from toolkit_cases import Maker, WalkStream
from toolkit_chance import OwnChance
from toolkit_forms import ByChance, Values, copied, draw_value, evaluate
from toolkit_moves import Move

# How many moves may be weighed in a run, and how many more for each that is really made.
FIRST_ALLOWANCE = 25_000
ALLOWANCE_PER_MOVE = 20
BYTES_PER_MOVE = 400
LONGEST_GAME = 300

# What a move leads to: the solver's loss, the end of the test or an illegal move, or a pickled position.
LOST, OVER, ILLEGAL = 0, 1, 2
Outcome = Union[int, bytes]


class Picks:
    """Those of one test."""

    def __init__(self, given: list[int], chance: OwnChance) -> None:
        self.given, self.chance = given, chance
        self.made: list[int] = []
        self.options: list[int] = []
        # The next picks of a winning line, last first.
        self.plan: list[int] = []
        self.habit: str | None = None

    def is_free(self) -> bool:
        return len(self.made) >= len(self.given)

    def pick(self, options: Sequence[Any]) -> int:
        last = len(options) - 1
        if not self.is_free():
            place = self.given[len(self.made)]
        else:
            place = self.plan.pop() if self.plan else self._by_habit(last)
        self.made.append(min(place, last))
        self.options.append(min(last + 1, 2**63))
        return self.made[-1]

    def _by_habit(self, last: int) -> int:
        """Some bugs need a jury that keeps doing one thing."""
        self.habit = self.habit or self.chance.choice(["any"] * 6 + ["first", "last", "ends", "again"])
        if self.habit == "again" and self.made:
            return self.made[-1]
        if self.habit in ("first", "last", "ends"):
            return 0 if self.habit == "first" or self.habit == "ends" and self.chance.random() < 0.5 else last
        return self.chance.randint(0, last)


class OutOfWork(Exception):
    pass


class Foresight:
    """Works out which picks leave the solver no way to win, even if it knew all of `s`."""

    def __init__(self, maker: Maker) -> None:
        self.maker, self.moves = maker, maker.model.moves
        self.weighed, self.allowance = 0, FIRST_ALLOWANCE
        self.begin_test({})

    def begin_test(self, opening: Values) -> None:
        self.opening = opening
        # What later forms can name besides the opening, and under a key that is no name, how often a move was made.
        self.said: Values = {}
        # For each position, in how many moves the jury wins; None if it doesn't.
        self.wins: dict[tuple[bytes, bool], int | None] = {}

    def note(self, said: Values, move: Move, values: list[Any], reply: list[Any]) -> bool:
        """Adds a move and its reply to `said`, and tells whether the forms end the test there."""
        known = {**self.opening, **said, **dict(zip(move.names, values))}
        if move.kind in ("setup", "prompt", "opening"):
            said.update(zip(move.names, values))
            said.update({} if move.has_shapes else dict(zip(move.shapes[0].names, reply)))
        if move.times:
            key = f"{self.moves.index(move)} made"
            said[key] = said.get(key, 0) + 1
            if said[key] >= evaluate(move.times, known.__getitem__):
                return True
        return move.kind == "answer" and not move.times or move.kind != "answer" and move.is_last(known, reply)

    def winning_picks(self, s: toolkit.Test, move: Move, values: list[Any]) -> list[int]:
        self.allowance += ALLOWANCE_PER_MOVE
        if self.weighed >= self.allowance:
            return []
        chance = random.getstate()
        try:
            with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                return self._best_picks(pickle.dumps((s.__dict__, self.said)), move, values)
        except Exception:
            # The game is too large, can't be copied, or has moves that can't be listed. Chance plays it then.
            return []
        finally:
            random.setstate(chance)
            toolkit._described.draw_from(ByChance)

    def _best_picks(self, position: bytes, move: Move, values: list[Any]) -> list[int]:
        lines = list(self._outcomes(position, move, values))
        if len(lines) == 1:
            return []
        # The shortest win that is known already comes first, so that a game with cycles still moves on.
        lines.sort(key=lambda line: self._known_length(line[1], move))
        return next((picks for picks, outcome in lines if self._length(outcome, move, 0) is not None), [])

    def _known_length(self, outcome: Outcome, after: Move) -> int:
        length = self.wins.get((outcome, after.kind == "prompt")) if isinstance(outcome, bytes) else None
        return 0 if outcome == LOST else length or LONGEST_GAME + 1

    def _length(self, outcome: Outcome, after: Move, depth: int) -> int | None:
        """In how many more moves the jury wins, whatever the solver does."""
        if not isinstance(outcome, bytes):
            return 0 if outcome == LOST else None
        key = (outcome, after.kind == "prompt")
        if key not in self.wins:
            if depth > LONGEST_GAME:
                raise OutOfWork
            # A position that comes again within its own line is no win.
            self.wins[key] = None
            try:
                self.wins[key] = self._solve(outcome, after, depth + 1)
            except BaseException:
                del self.wins[key]
                raise
        return self.wins[key]

    def _solve(self, position: bytes, after: Move, depth: int) -> int | None:
        own = [move for move in self.moves if move.pass_index == after.pass_index]
        prompts = [move for move in own if move.kind == "prompt" and after.kind != "prompt"]
        longest = 0
        for move in prompts or [move for move in own if move.kind in ("query", "answer")]:
            for values in self._all_values(position, move):
                length = self._win_after(position, move, values, depth)
                if length is None:
                    return None
                longest = max(longest, length)
        return longest + 1

    def _win_after(self, position: bytes, move: Move, values: list[Any], depth: int) -> int | None:
        for _, outcome in self._outcomes(position, move, values):
            length = 0 if outcome == ILLEGAL else self._length(outcome, move, depth)
            if length is not None:
                return length
        return None

    def _all_values(self, position: bytes, move: Move) -> Iterator[list[Any]]:
        known, walk, is_more = {**self.opening, **pickle.loads(position)[1]}, WalkStream(), True
        while is_more:
            self._spend(0)
            toolkit._described.draw_from(walk)
            for name, of in move.fields:
                known[name] = draw_value(of, known.__getitem__)
            is_more = walk.advance()
            if not move.condition or evaluate(move.condition, known.__getitem__):
                yield [known[name] for name in move.names]

    def _outcomes(self, position: bytes, move: Move, values: list[Any]) -> Iterator[tuple[list[int], Outcome]]:
        """What each way to pick in this move leads to."""
        walk, is_more = WalkStream(), True
        while is_more:
            self._spend(len(position))
            toolkit._described.draw_from(ByChance)
            toolkit._described.picker = lambda options: walk.offset(len(options) - 1, 0)
            outcome, picks = self._outcome(position, move, values), walk.taken
            is_more = walk.advance()
            yield picks, outcome

    def _outcome(self, position: bytes, move: Move, values: list[Any]) -> Outcome:
        s = toolkit.Test()
        s.__dict__, said = pickle.loads(position)
        try:
            result = move.call(s, copied(values))
        except toolkit._SolverFault as fault:
            return LOST if fault.args[0] == "wrong-answer" else ILLEGAL
        ending = toolkit._described.ending
        if ending:
            return OVER if ending["loss"] is None else LOST
        result = result.replies[0] if isinstance(result, toolkit._AnyOf) else result
        is_last = self.note(said, move, values, [] if move.kind == "answer" else move.reply_values(result))
        return OVER if is_last else pickle.dumps((s.__dict__, said))

    def _spend(self, size: int) -> None:
        self.maker.made += 1
        self.weighed += 1 + size // BYTES_PER_MOVE
        if self.weighed > self.allowance:
            raise OutOfWork


class RecordedPicks(WalkStream):
    """Goes through the ways in which the jury could have picked, those that the recorded replies name first."""

    def __init__(self) -> None:
        super().__init__()
        self.reply: list[Any] = []
        self.made: list[int] = []

    def pick(self, options: Sequence[Any]) -> int:
        named = [value for value in (*self.reply, tuple(self.reply), self.reply) if _has(options, value)]
        first, turn = options.index(named[0]) if named else 0, self.offset(len(options) - 1, 0)
        self.made.append(first if turn == 0 else turn - (turn <= first))
        return self.made[-1]


def _has(options: Sequence[Any], value: Any) -> bool:
    if isinstance(options, (range, str)) and type(value) is not (int if isinstance(options, range) else str):
        return False
    return value in options
