"""Plays recorded runs against a packed program: `python3 -S trial.py PROGRAM < runs > results`.

A run is a line of JSON with an input and what the solver says in each pass. The first line of output names this
Python, and each other line is the result of a run, in JSON.

This script imports nothing of `toolkit` itself, so the code that is tried is the program's own.
"""

from __future__ import annotations

import json
import os
import runpy
import sys
from typing import Any


def result_of(problem: Any, text: str, passes: list[str]) -> dict[str, Any]:
    run: Any = None
    replies: list[str] = []
    verdict, message, score = "accepted", "", None
    try:
        run = problem.start(text)
        for said in [*passes, *[""] * run.passes][: run.passes]:
            rejection = run.replay_pass(said.encode("latin-1"), replies)
            if rejection:
                verdict, message = rejection.verdict, rejection.message
                break
        else:
            score = run.jury.score()
    except BaseException as error:
        verdict, message = "jury-error", problem.explain(error)
    queries = run.queries if run else 0
    return {"verdict": verdict, "message": message, "queries": queries, "score": score, "replies": "".join(replies)}


def main() -> None:
    del sys.path[0]
    program = runpy.run_path(sys.argv[1], run_name="packed")
    program["seed_hashes"]()
    version = "Python " + ".".join(map(str, sys.version_info[:3]))
    print(f"PyPy ({version})" if sys.implementation.name == "pypy" else version, flush=True)
    problem = program["open_problem"]()
    source, sink = sys.modules["toolkit._jury.loading"].take_standard_streams()
    results = os.fdopen(sink, "w")
    for line in source:
        run = json.loads(line)
        # Each run loads the model afresh, as it does at a judge.
        print(json.dumps(result_of(problem, run["input"], run["passes"])), file=results, flush=True)
    # A thread that the model started must not keep the process alive.
    os._exit(0)


if __name__ == "__main__":
    main()
