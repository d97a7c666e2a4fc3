"""The main functions of the packed interactor, by Kattis's convention and by testlib's."""

from __future__ import annotations

import json
import os
import sys

from .._jury.errors import ModelError
from .._jury.loading import take_standard_streams
from .problem import Problem, Rejection, Run, flag, read_input, sender

# The file in the feedback folder that holds what both sides have said in each pass so far.
EARLIER_PASSES = "earlier-passes.json"


class Interaction:
    """Judges one pass on standard input and output."""

    def __init__(self, problem: Problem, input_path: str, earlier: list[list[str]], subtask: int = 0) -> None:
        self.source, self.sink = take_standard_streams()
        self.input, self.earlier = read_input(input_path), earlier
        self.run: Run = problem.start(self.input, subtask)
        # The jury is deterministic, so replaying the earlier passes restores all of its state.
        for said, replied in self.earlier:
            replies: list[str] = []
            if self.run.replay_pass(said.encode("latin-1"), replies) or "".join(replies) != replied:
                raise ModelError(None, "the model did not repeat its replies of an earlier pass")

    def play(self) -> Rejection | None:
        if self.run.passes_played + 1 == self.run.passes:
            return self.run.play_pass(self.source.readline, sender(self.sink), self.hang_up)
        said: list[bytes] = []
        replies: list[str] = []
        send = sender(self.sink)

        def read_and_keep(most: int) -> bytes:
            said.append(self.source.readline(most))
            return said[-1]

        def send_and_keep(text: str) -> None:
            replies.append(text)
            send(text)

        rejection = self.run.play_pass(read_and_keep, send_and_keep, self.hang_up)
        self.earlier.append([b"".join(said).decode("latin-1"), "".join(replies)])
        return rejection

    def hang_up(self) -> None:
        os.close(self.sink)


def _write(path: str, text: str) -> None:
    with open(path, "w", encoding="utf-8", errors="replace") as file:
        file.write(text)


def for_kattis(problem: Problem) -> int:
    if len(sys.argv) < 4:
        sys.exit(f"usage: {sys.argv[0]} INPUT ANSWER FEEDBACK_DIR [--subtask K] [--mean-of TESTS]")
    message_file, score_file, next_input, earlier_file = (
        os.path.join(sys.argv[3], name) for name in ("judgemessage.txt", "score.txt", "nextpass.in", EARLIER_PASSES)
    )
    try:
        earlier = []
        if os.path.exists(earlier_file):
            earlier = json.loads(read_input(earlier_file))
            os.remove(earlier_file)
        interaction = Interaction(problem, sys.argv[1], earlier, flag("--subtask", sys.argv[4:]))
        rejection, run = interaction.play(), interaction.run
        if rejection:
            _write(message_file, rejection.message + "\n")
            return 43
        if run.passes_played < run.passes:
            _write(earlier_file, json.dumps(interaction.earlier))
            _write(next_input, interaction.input)
        elif (score := run.score()) is not None:
            _write(score_file, f"{score / (flag('--mean-of', sys.argv[4:]) or 1)}\n")
        return 42
    except BaseException as error:
        print(problem.explain(error), file=sys.stderr)
        _write(message_file, problem.explain(error) + "\n")
        return 1


def for_testlib(problem: Problem) -> int:
    if len(sys.argv) < 3:
        sys.exit(f"usage: {sys.argv[0]} INPUT OUTPUT [ANSWER [REPORT [-appes]]]")
    try:
        interaction = Interaction(problem, sys.argv[1], [])
        rejection = interaction.play()
        score = None if rejection else interaction.run.score()
        _write(sys.argv[2], "")
    except BaseException as error:
        return _quit(3, "FAIL", "fail", problem.explain(error))
    if rejection:
        return _quit(1, "wrong answer", "wrong-answer", rejection.message)
    return _quit(0, "ok", "accepted", "") if score is None else _quit(7, "points", "points", str(score))


def _quit(code: int, words: str, outcome: str, message: str) -> int:
    """Says the verdict as testlib does: on standard error, and in the report file if one is named."""
    print(f"{words} {message}".strip(), file=sys.stderr)
    if len(sys.argv) > 5 and sys.argv[5].lower() == "-appes":
        from html import escape

        points = f' points = "{message}"' if outcome == "points" else ""
        head = '<?xml version="1.0" encoding="utf-8"?>'
        _write(sys.argv[4], f'{head}<result outcome = "{outcome}"{points}>{escape(message)}</result>\n')
    elif len(sys.argv) > 4:
        _write(sys.argv[4], message)
    return code
