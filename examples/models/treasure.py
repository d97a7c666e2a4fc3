"""Find x in 1..n. A guess gets one of four replies, and `here` ends the run."""

from toolkit import Test, case, draw, query, rules

rules(opening="n:1..1_000_000", budget=20)


@case
def hide(s: Test) -> None:
    s.x = draw(1, s.n)


@query("? y:1..n -> here | near d:-3..3 | left | right until here")
def dig(s: Test, y: int) -> object:
    if y == s.x:
        return "here"
    if abs(s.x - y) <= 3:
        return "near", s.x - y
    return "left" if s.x < y else "right"
