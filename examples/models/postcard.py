"""One run of the solver writes a list of numbers as a word, and a second must read it back."""

from __future__ import annotations

from toolkit import Test, answer, next_pass, rules

rules(opening="first ; n:1..100 ; numbers:[1..676]*n")


@answer("card:chars('a-z', 1..2*n)")
def write(s: Test, card: str) -> bool:
    s.card = card
    return True


next_pass(opening="second ; card:chars('a-z', 1..200)")


@answer("count:1..100 ; found:[1..676]*count")
def read(s: Test, count: int, found: list[int]) -> bool:
    return bool(found == s.numbers)
