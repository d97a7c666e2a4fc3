"""Checks the jury's own lines against their forms. This is the twin of `turns/jury_lines.rs`."""

from __future__ import annotations

from typing import Any

from .choosing import NO_FORM, Chooser, first_line_of
from .errors import ModelError
from .forms import Form, Pass, Shape
from .reader import FormReader, Manner, Misread, Words, shown


class JuryLines:
    """The shapes that one reply or prompt may take."""

    def __init__(self, shapes: list[Shape], ignores_case: bool) -> None:
        self.shapes = shapes
        self.readers = [FormReader(shape.form, Manner(ignores_case)) for shape in shapes]
        self.chooser = Chooser([first_line_of(shape.form) for shape in shapes], Manner(ignores_case))
        self.silence = next((shape for shape in shapes if not shape.form.items), None)
        # Whether the last message had no token, and no line end that meant anything. A solver doesn't wait for it.
        self.was_empty = False

    def read(self, text: str, names: dict[str, Any]) -> Shape:
        """Returns the shape of `text`, and adds its values to `names`."""
        lines = [line.split() for line in text.encode().split(b"\n")[:-1]]
        index = self._index(lines, names) if len(self.shapes) > 1 else 0
        rest = iter(lines)
        words = Words(lambda: next(rest, None))
        self.readers[index].read_message(words, names)
        for extra in filter(None, rest):
            raise Misread(f"{shown(extra[0])} follows its last value")
        self.was_empty = not (any(lines) or words.has_looked_for_a_line_end or len(self.shapes) > 1)
        return self.shapes[index]

    def _index(self, lines: list[list[bytes]], names: dict[str, Any]) -> int:
        condition = self.silence.form.condition if self.silence else None
        if self.silence and condition and condition.value(names):
            return self.shapes.index(self.silence)
        if lines and not lines[0]:
            for index, reader in enumerate(self.readers):
                if reader.may_begin_blank(names):
                    return index
        words = next(filter(None, lines), [])
        if self.silence and not condition and not words:
            return self.shapes.index(self.silence)
        index = self.chooser.choose(words) if words else NO_FORM
        if index < 0:
            raise Misread(f"{shown(b' '.join(words))} fits none of its alternatives")
        return index


def read_back(form: Form, text: str, names: dict[str, Any], ignores_case: bool, what: str) -> bool:
    """Holds `tests` or an opening to its form, and adds its values to `names`. Says whether to send the text."""
    lines = JuryLines([Shape(form)], ignores_case)
    try:
        lines.read(text, names)
    except Misread as flaw:
        raise ModelError(None, f"{what} breaks its form: {flaw}") from None
    return not lines.was_empty


def add_to_sums(forms: Pass, sums: list[int], of_the_run: dict[str, Any], of_the_test: dict[str, Any]) -> None:
    for index, (term, most) in enumerate(forms.sums):
        sums[index] += term.value(of_the_test)
        if sums[index] > most.value(of_the_run):
            raise ModelError(None, f"the sum of {term.text} comes to {sums[index]}, over {most.value(of_the_run)}")
