"""Puts each program of a package together from a model, its forms, and the modules of this package."""

from __future__ import annotations

import ast
import copy
import json
import os
import re
import sys
from pathlib import Path
from typing import Any, NamedTuple

import toolkit

from .._cases.maker import Maker
from .._cases.walk import Unknown, Walker, is_nested
from .._jury.errors import ModelError
from .._jury.model import Model
from .problem import read_tests
from .public_part import public_part
from .statement import statement
from .validator import MOST_WORK

PACKAGE = Path(toolkit.__file__).parent
INPUT = "An input file has a line of JSON for each test, with the values of its opening and its secret."
IN_ITS_FORM = "An input file is in the form that the statement gives, or has a line of JSON for each test."
SEED = '"@seed" fixes the jury\'s random choices.'
PICKS = '"@picks" are the jury\'s first free moves, as indices into their options.'
PURPOSES = {
    "interactor.for_kattis": "The interactor of {}, as an output validator for Kattis: INPUT ANSWER FEEDBACK_DIR.",
    "interactor.for_testlib": "The interactor of {}, with testlib's arguments and exit codes: INPUT OUTPUT.",
    "testing_tool.main": "A testing tool for {}. Run it as: python3 testing_tool.py -f 1.in COMMAND...",
    "validator.main": "The input validator of {}. It reads standard input, and exits with 42 if that is valid.",
}
PROGRAM = '''#!/usr/bin/env python3
"""{about}
"""

{launcher}

# The rules of the problem.
MODEL = {model}

# Their forms, parsed.
DATA = {data}

# The code that plays a problem by its rules. It is the same for every problem.
MODULES = {{}}
{modules}

def open_problem():
    install(MODULES)
    from toolkit._pack.problem import Problem

    return Problem(MODEL, DATA)


if __name__ == "__main__":
    seed_hashes()
    problem = open_problem()
    from toolkit._pack import {module}

    code = {main}(problem)
    sys.stderr.flush()
    os._exit(code)
'''


class Order(NamedTuple):
    """What the Rust side asks for, with what its runs have shown of the model."""

    forms: Any
    title: str
    wants_testlib: bool
    gave_a_score: bool
    used_its_seed: bool
    large_inputs: list[str]


def programs(model: Model, source: str, path: str, order: Order) -> dict[str, Any]:
    if sys.hexversion < 0x030900F0:
        raise ModelError(None, "packing needs Python 3.9 or later")
    has_scores = order.gave_a_score or toolkit._described.score is not None or bool(model.subtasks)
    score = (toolkit._described.score or "min") if has_scores else None
    data = {"file": os.path.basename(path), "has_scores": has_scores, "facts": vars(model.facts)}
    notes = [IN_ITS_FORM if model.input_form else INPUT, *[SEED] * order.used_its_seed, *[PICKS] * model.facts.may_pick]

    def program(main: str, text: str, plays_to_win: bool, *more_notes: str) -> str:
        module = main.partition(".")[0]
        about = [PURPOSES[main].format(re.sub(r"[^\w -]", "", order.title)), "", *notes, *more_notes]
        return PROGRAM.format(
            about="\n".join(about),
            launcher=_source("_pack/launcher.py"),
            model=_literal(text),
            data=_literal(json.dumps({**data, "plays_to_win": plays_to_win, "forms": order.forms}) + "\n"),
            modules="".join(_entry(file) for file in _files(module, plays_to_win)),
            module=module,
            main=main,
        )

    is_game = model.facts.may_pick
    weaker = ["Its other moves are random, so it is a weaker opponent than the judge."] * is_game
    return {
        "interactor": program("interactor.for_kattis", source, is_game),
        "testlib_interactor": program("interactor.for_testlib", source, is_game) if order.wants_testlib else None,
        "testing_tool": program("testing_tool.main", public_part(source, path, model), False, *weaker),
        "validator": program("validator.main", source, False),
        "statement": statement(model, order.title, ast.get_docstring(ast.parse(source)) or "", score),
        "score": score,
        "unchecked": _unchecked(model, order.large_inputs),
    }


def _unchecked(model: Model, inputs: list[str]) -> list[str]:
    """The parts of these inputs' secrets that the validator lets through, whatever their values are."""
    if model.input_form:
        return []
    # Reading a test puts its subtask in force.
    model, names = copy.copy(model), set()
    for tests in (read_tests(model, text) for text in inputs):
        secret = max((test.secret for test in tests), key=lambda secret: len(str(secret)))
        hidden = secret.keys() - model.header.keys() - model.opening.keys()
        walker = Walker(Maker(model), MOST_WORK)
        try:
            walker.begin()
            walker.can_draw(secret, len(tests))
            names |= {name for name in hidden if is_nested(secret[name])}
        except Unknown:
            names |= hidden
    return sorted(names)


def _files(main: str, plays_to_win: bool) -> list[str]:
    jury = sorted(f"_jury/{file.name}" for file in (PACKAGE / "_jury").glob("*.py"))
    files = ["__init__.py", *jury, "_pack/__init__.py", "_pack/problem.py", f"_pack/{main}.py"]
    if main == "validator":
        files += ["_cases/__init__.py", "_cases/inverse.py", "_cases/maker.py", "_cases/walk.py"]
    if not plays_to_win:
        files.remove("_jury/strategy.py")
    return files


def _source(file: str) -> str:
    return (PACKAGE / file).read_text(encoding="utf-8")


def _entry(file: str) -> str:
    name = ".".join(["toolkit", *(part for part in file[: -len(".py")].split("/") if part != "__init__")])
    return f'MODULES["{name}"] = {_literal(_source(file))}\n'


def _literal(text: str) -> str:
    """A string that holds exactly this text, and reads as the text does."""
    escaped = re.sub(r"'(?=''|'?\Z)", r"\\'", text.replace("\\", "\\\\").replace("\r", "\\r"))
    return f"'''\\\n{escaped}'''"
