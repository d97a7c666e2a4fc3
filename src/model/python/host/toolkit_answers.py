"""Finds a right answer to show beside a wrong one. It is shown only if the rules' own function accepts it."""

from __future__ import annotations

import itertools
import json
import pickle
from typing import Any, Iterator

import toolkit
from toolkit_cases import Maker, WalkStream
from toolkit_forms import ByChance, Values, could_be, draw_value, evaluate
from toolkit_moves import Move

MOST_TRIES = 400
# A large `s` is dear to copy, so it gets fewer tries.
MOST_BYTES = 10_000_000


def explained(fault: toolkit._SolverFault, move: Move, s: toolkit.Test, maker: Maker) -> str:
    """The message of a fault that a move's function has raised."""
    verdict, message = fault.args
    if move.kind != "answer" or verdict != "wrong-answer" or move.times:
        return str(message)
    try:
        values = _right_values(move, s, maker)
    except Exception:
        # The test can't be copied, or the function fails on a value that no solver gave.
        values = None
    toolkit._described.draw_from(ByChance)
    if not values:
        return str(message)
    named = (f"{name} = {json.dumps(value, default=list)}" for name, value in zip(move.names, values))
    return f"{message}; a right answer has {', '.join(it if len(it) <= 120 else it[:119] + '…' for it in named)}"


def _right_values(move: Move, s: toolkit.Test, maker: Maker) -> list[Any] | None:
    frozen = pickle.dumps(s.__dict__)
    candidates = itertools.chain(_from_the_secret(move, s.__dict__, 0, dict(s.__dict__)), _in_turn(move, s.__dict__))
    for known in itertools.islice(candidates, max(3, min(MOST_TRIES, MOST_BYTES // len(frozen)))):
        maker.made += 1
        if move.condition and not evaluate(move.condition, known.__getitem__):
            continue
        values, copy = [known[name] for name in move.names], toolkit.Test()
        copy.__dict__ = pickle.loads(frozen)
        toolkit._described.draw_from(ByChance)
        try:
            move.call(copy, pickle.loads(pickle.dumps(values)))
        except toolkit._SolverFault:
            continue
        return values
    return None


def _from_the_secret(move: Move, secret: Values, at: int, known: Values) -> Iterator[Values]:
    """Answers whose values are parts of the secret, their lengths, or the items of short ones."""
    if at == len(move.fields):
        yield known
        return
    name, of = move.fields[at]
    parts = [secret[own] for own in sorted(secret, key=lambda own: own != name)]
    lists = [list(part) for part in parts if isinstance(part, (list, tuple, set))]
    plain = [part for part in parts if type(part) in (int, float, str)]
    tried: list[Any] = []
    for value in [*plain, *lists, *map(len, lists), *(item for part in lists if len(part) <= 4 for item in part)]:
        if value not in tried and could_be(value, of, known.__getitem__):
            tried.append(value)
            yield from _from_the_secret(move, secret, at + 1, {**known, name: value})


def _in_turn(move: Move, secret: Values) -> Iterator[Values]:
    walk, is_more = WalkStream(), True
    while is_more:
        toolkit._described.draw_from(walk)
        known = dict(secret)
        for name, of in move.fields:
            known[name] = draw_value(of, known.__getitem__)
        is_more = walk.advance()
        yield known
