"""Puts the packed programs together, from the author's code, the generated code and the parts that those need."""

from __future__ import annotations

import ast
import re
import sys
from pathlib import Path

import toolkit
from pack_author import OLDEST_PYTHON, AuthorsCode, bound_by, globals_in, names_in, reachable
from pack_code import as_written, quoted
from pack_course import PassWriter, can_list_moves
from pack_statement import statement
from pack_validator import checks
from toolkit_forms import RulesFault, Values
from toolkit_model import Model

MARK = re.compile(r"  # (if|unless) (\w+)$")
TYPES = {"IO", "Any", "Callable", "Iterator", "Sequence"}
FORMAT = "An input file has a line of JSON for each test, with the values of its opening and its secret."
CHANCE = """"@seed" fixes the jury's chance, and "@picks" are its first free moves, as places among their options."""
PURPOSES = {
    "run_for_kattis": "The interactor of {}, as an output validator for Kattis: INPUT ANSWER FEEDBACK_DIR.",
    "run_for_testlib": "The interactor of {}, with testlib's arguments and exit codes: INPUT OUTPUT.",
    "run_as_testing_tool": "A testing tool for {}. Run it as: python3 testing_tool.py -f 1.in COMMAND...",
    "run_as_validator": "The input validator of {}. It reads standard input, and exits with 42 if that is valid.",
}


class Parts:
    """The definitions in the files of parts, in their order, with the lines that these features keep."""

    def __init__(self, sources: list[str], features: set[str]) -> None:
        self.texts: dict[str, str] = {}
        self.uses: dict[str, set[str]] = {}
        self.modules: set[str] = set()
        for source in sources:
            marked = [(line, MARK.search(line)) for line in source.split("\n")]
            lines = [MARK.sub("", line) for line, it in marked if not it or (it[2] in features) == (it[1] == "if")]
            for node in ast.parse("\n".join(lines)).body:
                if isinstance(node, ast.Import):
                    self.modules |= bound_by(node)
                elif not isinstance(node, ast.ImportFrom):
                    for name in bound_by(node):
                        self.texts[name] = "\n".join(lines[node.lineno - 1 : node.end_lineno])
                        self.uses[name] = globals_in(node)


def _features(model: Model, author: AuthorsCode) -> set[str]:
    used = author.used - author.bound
    attributes = [it for node in author.tree.body for it in ast.walk(node) if isinstance(it, ast.Attribute)]
    has = {
        "passes": len(model.passes) > 1,
        "scores": any(it.attr == "score" and isinstance(it.ctx, ast.Store) for it in attributes),
        "total": any(fields["total_budget"] for fields in model.passes),
        "any_case": any(fields["ignores_case"] for fields in model.passes),
        "random": bool(used & {"draw", "choice"}) or "random" in author.modules,
        "picks": "pick" in used,
        "foresight": "pick" in used and can_list_moves([it for it in model.moves if it.pass_index == 0]),
    }
    has["chance"] = has["random"] or bool(used & {"any_of", "pick"})
    has["only_own_chance"] = has["chance"] and not has["random"]
    has["ends"] = "end_test" in used or has["foresight"]
    return {feature for feature, is_there in has.items() if is_there}


def _constants(model: Model) -> dict[str, str]:
    suffixes = [f"_of_pass_{index + 1}" for index in range(len(model.passes))] if len(model.passes) > 1 else [""]
    shapes = [shape for move in model.moves for shape in move.shapes if shape.marks]
    last_words = [quoted(shape.marks[0]) for shape in shapes if shape.until and as_written(shape.until) == "1"]
    return {
        "PASSES": f"[{', '.join(f'play_tests{suffix}' for suffix in suffixes)}]",
        "ANSWERS": f"[{', '.join(move.function.__name__ for move in model.moves if move.kind == 'answer')}]",
        "LAST_WORDS": f"[{', '.join(last_words)}]",
        "WAY_TO_SCORE": {"min": "min", "sum": "sum", "mean": "mean_of"}[toolkit._described.score],
    }


class Assembler:
    def __init__(self, model: Model, source: str, title: str, sources: list[str]) -> None:
        self.model, self.title, self.sources = model, title, sources
        self.author = AuthorsCode(source, model)
        self.features = _features(model, self.author)
        everything = Parts(sources, self.features)
        self.taken = set(everything.texts) | everything.modules | self.author.bound

    def jury(self, main: str, *features: str) -> str:
        author, parts = self.author, Parts(self.sources, self.features | set(features))
        writers = [PassWriter(self.model, index, self.features, self.taken) for index in range(len(self.model.passes))]
        generated, constants = "\n\n".join(writer.write() for writer in writers), _constants(self.model)
        parts.uses.update({name: names_in(ast.parse(value)) & {"mean_of"} for name, value in constants.items()})
        # The generated code calls a function of the author's with `s`, and any other without.
        called = [*re.findall(r"(?<![\w.])(\w+)\((?!s[,)])", generated), *re.findall(r"def (\w+)", generated)]
        start = ["tie_generators_to_the_shared_one()", "random.seed(0)"] if "random" in self.features else []
        called += names_in(ast.parse("\n".join(start)))
        ours = reachable([main, "sys", *called, *author.used - author.bound], parts.uses)
        for name in sorted(author.bound & ours):
            # Types stand only in annotations, which are never worked out.
            known = Path if name == "Path" else sys.modules.get(name)
            if name not in TYPES and (known is None or author.globals.get(name) is not known):
                author.refuse_name(name)
        if re.search(r"\b(print|stdout)\b", author.text()):
            start.append("sys.stdout = sys.stderr  # What the rules print must not reach the solver.")
        sections = [
            *(text for name, text in parts.texts.items() if name in ours and name not in constants),
            "\n".join(start),
            "# The rules, as their author wrote them.",
            author.text(),
            "# The course of a run, from the forms.",
            generated,
            "\n".join(f"{name} = {value}" for name, value in constants.items() if name in ours),
        ]
        return self._program(main, sections, parts, ours)

    def validator(self) -> str:
        parts = Parts(self.sources, self.features)
        parts.texts["check_tests"] = checks(self.model, self.author, set(parts.texts) | parts.modules)
        parts.uses["check_tests"] = names_in(ast.parse(parts.texts["check_tests"]))
        ours = reachable(["run_as_validator"], parts.uses)
        sections = [text for name, text in parts.texts.items() if name in ours]
        return self._program("run_as_validator", sections, parts, ours)

    def _program(self, main: str, sections: list[str], parts: Parts, ours: set[str]) -> str:
        imports = [f"import {module}" for module in sorted(ours & parts.modules)]
        imports += ["from pathlib import Path"] * ("Path" in ours)
        types = sorted(ours & TYPES)
        imports += [f"from typing import {', '.join(types)}"] * bool(types)
        about = [PURPOSES[main].format(re.sub(r"[^\w -]", "", self.title)), "", FORMAT]
        about += [CHANCE] * ("chance" in self.features)
        head = '#!/usr/bin/env python3\n"""' + "\n".join(about) + '\n"""\n\nfrom __future__ import annotations\n\n'
        body = [head + "\n".join(imports), *sections, f'if __name__ == "__main__":\n    sys.exit({main}())']
        return "\n\n\n".join(section.strip("\n") for section in body if section.strip()) + "\n"


def programs(model: Model, source: str, title: str, sources: list[str], wants_testlib: bool) -> Values:
    if sys.version_info[:2] < OLDEST_PYTHON:
        raise RulesFault(None, "packing needs Python 3.9 or later")
    assembler = Assembler(model, source, title, sources)
    if wants_testlib and "passes" in assembler.features:
        raise RulesFault(None, "testlib's convention has no passes; pack this problem without --testlib")
    return {
        "interactor": assembler.jury("run_for_kattis"),
        "testlib_interactor": assembler.jury("run_for_testlib") if wants_testlib else None,
        "testing_tool": assembler.jury("run_as_testing_tool", "tool"),
        "validator": assembler.validator(),
        "statement": statement(model, title, assembler.author.summary, "scores" in assembler.features),
        "has_scores": "scores" in assembler.features,
        "uses_chance": "chance" in assembler.features,
    }
