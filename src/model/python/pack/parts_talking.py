"""Parts of a packed interactor. It gets those that it needs, and of their lines those whose mark applies.

A line that ends in a mark, such as `# if passes`, is kept only where the problem has that feature.
"""

from __future__ import annotations

import json
import math
import os
import pickle
import random
import re
from typing import IO, Any, Callable, Iterator, Sequence

from toolkit_chance import OwnChance

PASSES: list[Callable[[list[Case]], None]] = []
ANSWERS: list[Any] = []
LAST_WORDS: list[str] = []
SCREEN = os.fdopen(os.dup(1), "w", buffering=1, errors="replace")
LONGEST_LINE = 8 * 2**20
MOST_BLANK_LINES = 1000


class Rejection(BaseException):
    """Why the solver is wrong. It is no `Exception`, so that a function of the rules can't catch it."""


class Test:
    """The values of one test's opening and its secret, and whatever the functions of the rules add."""


class Case:
    """One line of an input file."""

    def __init__(self, line: str) -> None:
        values = json.loads(line)
        self.seed = values.pop("@seed", 0)  # if chance
        self.picks = values.pop("@picks", [])  # if picks
        self.s = Test()
        vars(self.s).update(values)


class RunState:
    def __init__(self) -> None:
        self.source: IO[bytes]
        self.sink = 1
        self.unread: list[bytes] = []  # The rest of the solver's line, last word first.
        self.test = self.queries = 0
        self.total_cost = 0  # if total
        self.has_ended, self.loss = False, ""  # if ends
        self.chance = random.Random(0)  # if only_own_chance
        self.chance = OwnChance(0)  # if random
        self.picks: list[int] = []  # if picks
        self.allowance, self.is_trying = 25_000, False  # if foresight
        self.wins: dict[tuple[bytes, Any], bool] = {}  # if foresight


the_run = RunState()


def legal(condition: object, why: str = "the rules forbid it") -> None:
    if not condition:
        raise Rejection(why)


def right(condition: object, why: str = "the rules find it wrong") -> None:
    if not condition:
        raise Rejection(why)


def end_test(is_right: object = True, why: str = "") -> None:
    the_run.has_ended, the_run.loss = True, "" if is_right else str(why) or "the solver has lost"


def test_has_ended() -> bool:
    if the_run.loss:
        raise Rejection(the_run.loss)
    return the_run.has_ended


def any_of(*replies: Any) -> Any:
    return the_run.chance.choice(replies)


def draw(low: int, high: int) -> int:
    return low + random.randint(0, high - low)


def choice(items: Sequence[Any]) -> Any:
    return items[random.randint(0, len(items) - 1)]


def pick(options: Sequence[Any]) -> Any:
    """The jury's free move: the next one that is planned, else any."""
    if the_run.picks:
        return options[min(the_run.picks.pop(0), len(options) - 1)]
    if the_run.is_trying:  # if foresight
        raise OpenPick(len(options))  # if foresight
    return the_run.chance.choice(options)


class OpenPick(BaseException):
    """A move that is being tried out has come to a pick with this many options."""


def outcomes_of(position: bytes, function: Any, values: list[Any]) -> Iterator[tuple[list[int], bool | bytes]]:
    """Each way to pick in a move, with the next position, or with whether the solver has lost."""
    lines: list[list[int]] = [[]]
    while lines:
        line = lines.pop()
        the_run.allowance -= 1 + len(position) // 400
        if the_run.allowance < 0:
            raise TimeoutError
        the_run.picks, the_run.has_ended, the_run.loss = line[:], False, ""
        s = pickle.loads(position)
        try:
            reply = function(s, *values)
        except OpenPick as stop:
            lines += [[*line, place] for place in range(min(stop.args[0], 10_000))]
        except Rejection:
            yield line, True
        else:
            if the_run.has_ended or function in ANSWERS or str((parts_of(reply) or [""])[0]) in LAST_WORDS:
                yield line, bool(the_run.loss) or function in ANSWERS and not reply
            else:
                yield line, pickle.dumps(s)


def jury_wins(outcome: bool | bytes, last: Any, next_moves: Any) -> bool:
    if isinstance(outcome, bool):
        return outcome
    if (outcome, last) not in the_run.wins:
        the_run.wins[outcome, last] = False  # A position that comes again is no win.
        try:
            the_run.wins[outcome, last] = all(
                any(jury_wins(after, function, next_moves) for _, after in outcomes_of(outcome, function, values))
                for function, values in next_moves(last)
            )
        except BaseException:
            del the_run.wins[outcome, last]
            raise
    return the_run.wins[outcome, last]


def with_best_picks(next_moves: Any, function: Any, s: Test, *values: Any) -> Any:
    """Makes a move. Unless the test gives its picks, it first looks for some that leave the solver no way to win."""
    the_run.allowance += 20
    if not the_run.picks and the_run.allowance > 0:
        given, the_run.is_trying = the_run.picks, True
        before = random.getstate()  # if random
        try:
            lines = list(outcomes_of(pickle.dumps(s), function, list(values)))
            for line, outcome in lines if len(lines) > 1 else []:
                if jury_wins(outcome, function, next_moves):
                    given.extend(line)
                    break
        except Exception:
            given.clear()  # The game is too large to work out, so chance plays it.
        the_run.picks, the_run.is_trying, the_run.has_ended, the_run.loss = given, False, False, ""
        random.setstate(before)  # if random
    return function(s, *values)


def shown_word(word: bytes) -> str:
    return repr(word[:40])[1:] + ("..." if len(word) > 40 else "")


def has_more_words() -> bool:
    """Reads on to the solver's next line that is not blank."""
    blank_lines = -1
    while not the_run.unread:
        line, blank_lines = the_run.source.readline(LONGEST_LINE), blank_lines + 1
        if blank_lines > MOST_BLANK_LINES or len(line) == LONGEST_LINE:
            raise Rejection("too many blank lines, or a line that is too long")
        if not line:
            return False
        print(">", line.decode(errors="replace").rstrip(), file=SCREEN)  # if tool
        the_run.unread = line.split()[::-1]
    return True


def read_word(wanted: str) -> bytes:
    if not the_run.unread and not has_more_words():
        raise Rejection(f"the output ends where {wanted} is due")
    return the_run.unread.pop()


def peek_word(wanted: str) -> bytes:
    word = read_word(wanted)
    the_run.unread.append(word)
    return word


def in_lower_case(word: bytes) -> bytes:
    return word.decode(errors="replace").lower().encode()


def read_choice(name: str, choices: dict[bytes, Any]) -> Any:
    word = read_word(name)
    if word in choices:
        return choices[word]
    for spelt, value in choices.items():  # if any_case
        if in_lower_case(spelt) == in_lower_case(word):  # if any_case
            return value  # if any_case
    raise Rejection(f"{name} must be {' or '.join(map(shown_word, choices))}, not {shown_word(word)}")


def read_integer(name: str, low: int = -(2**63), high: int = 2**63 - 1) -> int:
    word = the_run.unread.pop() if the_run.unread else read_word(name)
    try:
        value = int(word[:50])
    except ValueError:
        value = 0
    if b"%d" % value != word:
        raise Rejection(f"{name} must be an integer with no plus sign or leading zero, not {shown_word(word)}")
    if not low <= value <= high:
        raise Rejection(f"{name} = {value} is outside {low}..{high}")
    return value


def looks_like_integer(word: bytes) -> bool:
    return re.fullmatch(rb"[+-]?\d+", word) is not None


def looks_like_real(word: bytes) -> bool:
    return re.fullmatch(rb"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", word) is not None and math.isfinite(float(word))


def read_real(name: str, low: float = -math.inf, high: float = math.inf) -> float:
    word = read_word(name)
    if not looks_like_real(word):
        raise Rejection(f"{name} must be a decimal number, not {shown_word(word)}")
    if not low <= float(word) <= high:
        raise Rejection(f"{name} = {shown_word(word)} is outside {low}..{high}")
    return float(word)


def read_chars(name: str, alphabet: bytes, shortest: int, longest: int) -> str:
    word = read_word(name)
    if word.translate(None, alphabet):
        raise Rejection(f"{name} = {shown_word(word)} has a character that is not allowed")
    if not shortest <= len(word) <= longest:
        raise Rejection(f"{name} has length {len(word)}, outside {shortest}..{longest}")
    return word.decode()


def read_permutation(name: str, first: int, count: int) -> list[int]:
    values = [read_integer(name, first, first + count - 1) for _ in range(count)]
    if len(set(values)) < count:
        raise Rejection(f"{name} has a value twice")
    return values


def end_of_message() -> None:
    if the_run.unread:
        raise Rejection(f"{shown_word(the_run.unread[-1])} follows the last value")


def distinct(items: list[Any]) -> bool:
    return len({repr(item + 0.0 if isinstance(item, float) else item) for item in items}) == len(items)


def isqrt(number: int) -> int:
    return math.isqrt(number)


def log2(number: int) -> int:
    return number.bit_length() - 1


def clog2(number: int) -> int:
    return (number - 1).bit_length()


def with_decimals(number: float, digits: int) -> str:
    text = f"{number:.{digits}f}"
    return text if text.strip("-0.") else text.lstrip("-")


def as_text(value: Any) -> str:
    if isinstance(value, (list, tuple, range)):
        return " ".join(filter(None, map(as_text, value)))
    return str(int(value) if isinstance(value, bool) else value)


def send_lines(*lines: Any) -> None:
    """Each line is one value, or a list of them."""
    if len(lines) == 1 and type(lines[0]) in (int, str):
        text = f"{lines[0]}\n"
    else:
        text = "\n".join(map(as_text, lines)) + "\n"
    print("".join(f"< {line}\n" for line in text.splitlines()), end="", file=SCREEN)  # if tool
    data = text.encode()
    try:
        while data:
            data = data[os.write(the_run.sink, data) :]
    except BrokenPipeError:
        pass  # The solver has gone, which the next read will show.


def parts_of(reply: Any) -> list[Any]:
    return [] if reply is None else list(reply) if isinstance(reply, tuple) else [reply]


def has_shape(parts: list[Any], words: list[str], values: int) -> bool:
    return len(parts) == len(words) + values and [str(part) for part in parts[: len(words)]] == words


def as_tuples(value: Any, depths: list[int]) -> Any:
    """An input file holds tuples as lists."""
    if not isinstance(value, list):
        return value
    items = [as_tuples(item, [depth - 1 for depth in depths]) for item in value]
    return tuple(items) if 0 in depths else items


def each_test(cases: list[Case]) -> Iterator[Test]:
    for number, case in enumerate(cases, 1):
        the_run.test, the_run.queries = number, 0
        the_run.has_ended = False  # if ends
        the_run.chance.seed(case.seed)  # if chance
        random.seed(case.seed)  # if random
        the_run.picks = case.picks  # if picks
        the_run.wins = {}  # if foresight
        yield case.s


def judge_pass(play: Callable[[list[Case]], None], cases: list[Case]) -> str | None:
    """Why the solver is rejected, if it is."""
    try:
        play(cases)
        os.dup2(os.open(os.devnull, os.O_WRONLY), the_run.sink)  # This ends the solver's input.
        if has_more_words():
            raise Rejection(f"{shown_word(the_run.unread[-1])} follows the end")
    except Rejection as rejection:
        return f"test {the_run.test}, after {the_run.queries} queries: {rejection}"
    return None
