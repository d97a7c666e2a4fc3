"""Writes the skeleton of a statement, whose section on the interaction says in words what the forms say."""

from __future__ import annotations

import re

from pack_code import as_written
from toolkit_forms import Values
from toolkit_model import Model
from toolkit_moves import Move, Shape

ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
ESCAPES.update({mark: "\\" + mark for mark in "&%$#_{}"})


def _escaped(text: str) -> str:
    return "".join(ESCAPES.get(letter, letter) for letter in text)


def _code(text: str) -> str:
    # LaTeX would set `--` or `>>` as one sign.
    apart = re.sub(r"([-<>,])(?=\1)", r"\1{}", _escaped(text))
    return rf"\texttt{{{apart}}}"


def _formula(expression: str) -> str:
    text = re.sub(r" \*\* (\w+)\b(?! \*\*)", r"^{\1}", as_written(expression))
    if not re.fullmatch(r"[\w ()+*<>=!^{}-]*", text) or re.search(r"\*\*|[\w}]\(| (if|and|or)\b|\bnot ", text):
        return _code(as_written(expression))
    text = re.sub(r"\b[A-Za-z_]\w+", lambda name: rf"\mathit{{{_escaped(name[0])}}}", text)
    for sign, written in [("*", r"\cdot"), ("<=", r"\le"), (">=", r"\ge"), ("!=", r"\ne"), ("==", "=")]:
        text = text.replace(sign, written)
    return "$" + re.sub(r"\b1(0{4,})\b", lambda ten: f"10^{{{len(ten[1])}}}", text) + "$"


def _name(name: str) -> str:
    return _formula(f'v("{name}")')


def _type(of: Values) -> str:
    kind = of["kind"]
    bounds = f"from {_formula(of['low'])} to {_formula(of['high'])}" if "low" in of else ""
    if kind in ("range", "int"):
        return f"an integer {bounds}".strip()
    if kind in ("real", "any_real"):
        return f"a real number {bounds}".strip()
    if kind == "one_of":
        return " or ".join(map(_code, of["words"]))
    if kind == "chars":
        bounds = f"of {_formula(of['low'])}" if of["low"] == of["high"] else bounds
        return f"a word of the characters {_code(of['alphabet'])}, with a length {bounds}"
    if kind == "permutation":
        return f"a permutation of the {_formula(of['count'])} integers from ${of['first']}$ on"
    if kind == "row":
        return f"a line {_form(of['items'])}"
    if kind == "list":
        return f"{'up to ' * of['ends_with_the_line']}{_formula(of['count'])} items, each {_type(of['element'])}"
    return "a word"


def _form(items: list[Values], condition: str | None = None) -> str:
    if not items:
        return f"nothing, exactly if {_formula(condition)}" if condition else "nothing"
    spelt = (_code(it["word"]) if "word" in it else _name(it["name"]) if "name" in it else ";" for it in items)
    lines = " and then ".join(f"``{line.strip()}''" for line in " ".join(spelt).split(" ; "))
    facts = [f"{_name(it['name'])} is {_type(it['of'])}" for it in items if it["item"] == "field"]
    facts += [f"{_formula(condition)} holds"] if condition else []
    return f"{lines} ({'; '.join(facts)})" if facts else lines


def _shape(shape: Shape) -> str:
    text = _form(shape.items, shape.condition) + ", to which you say nothing" * shape.needs_no_move
    if not shape.until:
        return text
    return f"{text}, which ends the test" + ("" if as_written(shape.until) == "1" else f" if {_formula(shape.until)}")


def _shapes(move: Move) -> str:
    return "; or ".join(map(_shape, move.shapes))


def _move(move: Move) -> str:
    form, shape = move.form, move.shapes[0]
    sentences = [f"{_form(form['items'], move.condition)}."]
    if move.kind == "answer" and shape.fields:
        right, wrong = map(_code, shape.fields[0][1]["words"][:2])
        sentences.append(f"The jury replies {right} if it is right, and else {wrong}.")
    elif shape.items or move.has_shapes:
        sentences.append(f"The jury replies {_shapes(move)}.")
    for field, sentence in [("cost", "It costs {}."), ("limit", "You may do this at most {} times.")]:
        sentences += [sentence.format(_formula(form[field]))] if form[field] else []
    if move.times:
        sentences.append(f"The test ends after {_formula(move.times)} of these.")
    elif move.kind == "answer":
        sentences.append("This is your answer, and ends the test.")
    return " ".join(sentences)


def _pass(model: Model, index: int) -> list[str]:
    fields, moves = model.passes[index], [move for move in model.moves if move.pass_index == index]
    has_costs, is_first, parts = any(move.form["cost"] for move in moves), index == 0, []
    if fields["tests"]:
        form = _form(fields["tests"], model.header_condition if is_first else None)
        parts.append(f"The jury first says {form}. The first number counts the tests, and each goes as follows.")
    if fields["opening"]:
        parts.append(f"The jury says {_form(fields['opening'], model.opening_condition if is_first else None)}.")
    for _, term, most in model.sums if is_first else []:
        parts.append(f"The sum of {_formula(term)} over all tests is at most {_formula(most)}.")
    parts += [f"You first say {_move(move)}" for move in moves if move.kind == "setup"]
    parts += [f"Before each of your moves, the jury says {_shapes(move)}." for move in moves if move.kind == "prompt"]
    items = "".join(f"  \\item {_move(move)}\n" for move in moves if move.kind in ("query", "answer"))
    parts.append(f"In each move you say one of these:\n\\begin{{itemize}}\n{items}\\end{{itemize}}")
    limit = "Your moves may cost at most {}" if has_costs else "You may ask at most {} queries"
    for field, scope in [("budget", " in each test" if fields["tests"] else ""), ("total_budget", " in all")]:
        parts += [f"{limit.format(_formula(fields[field]))}{scope}."] if fields[field] else []
    return parts + ["Words may come in any letter case."] * fields["ignores_case"]


def statement(model: Model, title: str, summary: str, has_scores: bool) -> str:
    parts = [rf"\problemname{{{_escaped(title)}}}", "% Tell the story here, and what each reply means."]
    parts += [_escaped(summary)] if summary else []
    parts.append(r"\section*{Interaction}")
    if len(model.passes) > 1:
        parts.append(f"Your program is run {len(model.passes)} times, and can keep nothing from one run to the next.")
    for index in range(len(model.passes)):
        parts += [rf"\subsection*{{Run {index + 1}}}"] * (len(model.passes) > 1) + _pass(model, index)
    parts += ["% Say here how a run is scored."] * has_scores
    parts.append("End each message with a newline, and flush the output. A testing tool is among the attachments.")
    return "\n\n".join(parts) + "\n"
