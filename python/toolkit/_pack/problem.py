"""A packed problem: the model with its forms, the tests of an input file, and the judging of a run."""

from __future__ import annotations

import io
import json
from typing import Any, Callable, NamedTuple

import toolkit

from .._jury import forms, loading
from .._jury.errors import ModelError, explain
from .._jury.jury import Jury, JuryTest
from .._jury.model import Facts, Model
from .._jury.referee import Referee
from .._jury.test_files import BadInput, read_test_file


def read_tests(model: Model, text: str, of_the_group: int = 0) -> list[JuryTest]:
    """Puts the subtask of the test's group in force. A test in JSON may give its own "@subtask", "@seed" and "@picks"."""
    tests = []
    for number, values in enumerate(read_test_file(model, text), 1):
        seed, picks = values.pop("@seed", 0), values.pop("@picks", [])
        subtask = values.pop("@subtask", of_the_group)
        if not isinstance(picks, list) or not all(type(it) is int and it >= 0 for it in (seed, subtask, *picks)):
            raise BadInput(f'in test {number}, "@seed", "@picks" and "@subtask" must hold whole numbers')
        if subtask > len(model.subtasks):
            raise BadInput(f"there is no subtask {subtask}")
        if subtask:
            model.use_subtask(subtask)
        tests.append(JuryTest(values, seed, picks))
    return tests


def flag(name: str, arguments: list[str]) -> int:
    """The number after this flag, which a judge passes on from the settings of a test's group; else 0."""
    return int(arguments[arguments.index(name) + 1]) if name in arguments else 0


class Problem:
    def __init__(self, source: str, data: str) -> None:
        """`source` is the model, and `data` is what `programs.py` has written beside it."""
        self.source, self.data = source, json.loads(data)
        self.path: str = self.data["file"]
        self.has_scores: bool = self.data["has_scores"]

    def load(self) -> Model:
        loading.load(self.source, self.path)
        return Model(forms.from_json(self.data["forms"]), Facts(**self.data["facts"]))

    def check_openings(self, model: Model, tests: list[JuryTest]) -> None:
        if not model.passes[0].tests and len(tests) > 1:
            raise BadInput(f"the problem has one test in a run, but the input has {len(tests)}")
        for number, test in enumerate(tests, 1):
            for name in (*model.header, *model.opening):
                if name not in test.secret:
                    raise BadInput(f'test {number} of the input has no "{name}"')
                if name in model.header and test.secret[name] != tests[0].secret[name]:
                    raise BadInput(f'all tests share "{name}", but test {number} of the input has another')

    def start(self, text: str, subtask: int = 0) -> Run:
        model, strategy = self.load(), None
        tests = read_tests(model, text, subtask)
        self.check_openings(model, tests)
        if self.data["plays_to_win"]:
            from .._jury.strategy import Strategy

            strategy = Strategy(model)
        return Run(self, Jury(model, tests, strategy))

    def explain(self, error: BaseException) -> str:
        """The jury's own fault, in one line."""
        if isinstance(error, BadInput):
            return f"the input: {error}"
        line, message = explain(error, self.path)
        if isinstance(error, (ImportError, OSError)):
            message += "; a packed program is one file, with only Python's own modules"
        return f"{self.path}:{line}: {message}" if line else f"{self.path}: {message}"


class Rejection(NamedTuple):
    """Why the solver is not accepted. The verdict has one of `toolkit`'s names."""

    verdict: str
    message: str


class Run:
    """One solver on one input. Its methods raise an exception only for a fault of the jury's."""

    def __init__(self, problem: Problem, jury: Jury) -> None:
        self.problem, self.jury = problem, jury
        self.passes, self.passes_played, self.queries = len(jury.model.passes), 0, 0

    def play_pass(
        self, read_line: Callable[[int], bytes], send: Callable[[str], Any], hang_up: Callable[[], Any]
    ) -> Rejection | None:
        referee = Referee(self.jury, self.passes_played, read_line, send)
        self.passes_played += 1
        try:
            referee.play_tests(hang_up)
            referee.require_the_end()
        except toolkit._SolverFault as fault:
            return Rejection(fault.verdict, f"{referee.place()}: {fault.why}")
        finally:
            self.queries += referee.queries
        return None

    def replay_pass(self, said: bytes, replies: list[str]) -> Rejection | None:
        """Plays a pass in which the solver says this, and adds what the jury says to `replies`."""
        return self.play_pass(io.BytesIO(said).readline, replies.append, lambda: None)

    def score(self) -> float | None:
        score = self.jury.score()
        if self.jury.model.subtask and score is None:
            return self.jury.model.subtask.points
        if self.problem.has_scores:
            return score or 0.0
        if score is not None:
            advice = 'no run gave one when it was packed; say rules(score="min") and pack it again'
            raise ModelError(None, f"the model gives a score, but {advice}")
        return None


def sender(descriptor: int) -> Callable[[str], None]:
    def send(text: str) -> None:
        try:
            loading.write_all(descriptor, text.encode())
        except OSError:
            pass  # The solver has gone, which the next read will show.

    return send


def read_input(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig") as file:
            return file.read()
    except (OSError, UnicodeError) as error:
        raise BadInput(f"can't read it: {error}") from None
