"""The main functions of the packed programs, and what the input validator needs. See `parts_talking.py`."""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable

from parts_talking import PASSES, SCREEN, Case, judge_pass, the_run

WAY_TO_SCORE: Callable[[list[float]], float] = min


def load_cases(text: str) -> list[Case]:
    sys.setrecursionlimit(20_000)
    if not text.strip():
        raise ValueError("the input has no test")
    return [Case(line) for line in text.split("\n") if line.strip()]


def score_of(cases: list[Case]) -> float:
    scores = [vars(case.s).get("score") for case in cases]
    given = [float(score) for score in scores if score is not None]
    return WAY_TO_SCORE(given) if given else 0.0


def mean_of(scores: list[float]) -> float:
    return sum(scores) / len(scores)


def load_pass(text: str) -> tuple[int, list[Case]]:
    """After the first pass, the input is the state that the one before has left."""
    if not text.startswith("pass "):
        return 0, load_cases(text)
    _, number, state = text.split()
    return int(number) - 1, pickle.loads(bytes.fromhex(state))


def run_for_kattis() -> int:
    text, feedback = Path(sys.argv[1]).read_text(encoding="utf-8-sig"), Path(sys.argv[3])
    index, cases = load_pass(text)  # if passes
    index, cases = 0, load_cases(text)  # unless passes
    the_run.source = sys.stdin.buffer
    complaint = judge_pass(PASSES[index], cases)
    if complaint:
        complaint = f"pass {index + 1}, {complaint}"  # if passes
        (feedback / "judgemessage.txt").write_text(complaint + "\n", encoding="utf-8", errors="replace")
        return 43
    if index + 1 < len(PASSES):  # if passes
        (feedback / "nextpass.in").write_text(f"pass {index + 2} {pickle.dumps(cases).hex()}\n")  # if passes
        return 42  # if passes
    (feedback / "score.txt").write_text(f"{score_of(cases)}\n")  # if scores
    return 42


def run_for_testlib() -> int:
    try:
        cases = load_cases(Path(sys.argv[1]).read_text(encoding="utf-8-sig"))
        the_run.source = sys.stdin.buffer
        complaint = judge_pass(PASSES[0], cases)
        Path(sys.argv[2]).write_text("")
    except Exception as error:
        print(f"FAIL {error!r}", file=sys.stderr)
        return 3
    if complaint:
        print("wrong answer", complaint, file=sys.stderr)
        return 1
    print("points", score_of(cases), file=sys.stderr)  # if scores
    return 7  # if scores
    print("ok", file=sys.stderr)  # unless scores
    return 0  # unless scores


def run_as_testing_tool() -> int:
    parser = argparse.ArgumentParser(description="Plays the jury of one input file against your program.")
    parser.add_argument("-f", dest="file", required=True, help="the input file")
    parser.add_argument("command", nargs=argparse.REMAINDER, help="the command that runs your program")
    arguments = parser.parse_args()
    command = arguments.command[0].split() if len(arguments.command) == 1 else arguments.command
    complaint = None
    try:
        cases = load_cases(Path(arguments.file).read_text(encoding="utf-8-sig"))
        for play in PASSES:
            complaint = complaint or run_solver(command, play, cases)
    except (OSError, ValueError, IndexError) as error:
        complaint = f"check the input file and the command: {error}"
    if complaint:
        print("Wrong:", complaint, file=SCREEN)
        return 1
    print("Score =", score_of(cases), file=SCREEN)  # if scores
    print("Success.", file=SCREEN)
    return 0


def run_solver(command: list[str], play: Callable[[list[Case]], None], cases: list[Case]) -> str | None:
    print("---", file=SCREEN)  # if passes
    the_run.total_cost = 0  # if total
    solvers_input, the_run.sink = os.pipe()
    if sys.platform == "linux":
        import fcntl

        with contextlib.suppress(OSError):
            fcntl.fcntl(the_run.sink, 1031, 2**20)  # F_SETPIPE_SZ: as much room as the judge's pipe has.
    solver = subprocess.Popen(command, stdin=solvers_input, stdout=subprocess.PIPE)
    os.close(solvers_input)
    assert solver.stdout
    the_run.source = solver.stdout
    complaint = judge_pass(play, cases)
    if complaint:
        solver.kill()
    code = solver.wait()
    return complaint or (f"the program exited with code {code}" if code else None)


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"this does not hold: {what}")


def is_integer(value: Any, low: int = -(2**63), high: int = 2**63 - 1) -> bool:
    return isinstance(value, int) and low <= value <= high


def is_list(value: Any, count: int) -> bool:
    return isinstance(value, list) and len(value) == count


def is_word(value: Any) -> bool:
    return isinstance(value, str) and value.split() == [value]


def is_permutation(value: Any, first: int, count: int) -> bool:
    return is_list(value, count) and all(map(is_integer, value)) and sorted(value) == list(range(first, first + count))


def is_tree(edges: Any, n: int) -> bool:
    near: dict[int, list[int]] = {vertex: [] for vertex in range(1, n + 1)}
    for one, other in edges:
        near[one].append(other)
        near[other].append(one)
    waiting = [1]
    while waiting:
        waiting += near.pop(waiting.pop(), [])
    return is_list(edges, n - 1) and not near


class InputLine:
    def __init__(self, line: str) -> None:
        self.__dict__ = json.loads(line)
        require("\r" not in line, "a line ends with LF, not CRLF")
        require(line == " ".join(line.split()), "a line has no needless space")
        require(is_integer(vars(self).get("@seed", 0), 0, 2**64), "@seed is a whole number")  # if chance
        require(all(is_integer(it, 0, 2**64) for it in vars(self).get("@picks", [])), "@picks are places")  # if picks


def check_tests(tests: list[Any]) -> None:
    """The generated one takes this one's place."""


def run_as_validator() -> int:
    try:
        *lines, rest = sys.stdin.buffer.read().decode().split("\n")
        require(rest == "", "the last line has a newline")
        require(lines, "the input has a test")
        check_tests([InputLine(line) for line in lines])
    except Exception as error:
        print(error, file=sys.stderr)
        return 43
    return 42
