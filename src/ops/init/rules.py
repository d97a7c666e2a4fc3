"""The rules of NAME. As they stand: find x in 1..n by asking whether it is at most y."""

# The program carries this module. The toolkit.py beside this file is only for your editor.
from toolkit import Test, answer, case, draw, query, rules

# What the jury says once, what it says at the start of each test, and how many queries a test allows.
rules(name="NAME", tests="t:1..100", opening="n:1..10**9", budget="clog2(n)")


@case
def hide(s: Test) -> None:
    """Makes one test's secret. All chance comes from draw(), which is how a case is shrunk."""
    s.x = draw(1, s.n)


# The solver's message, then the jury's reply. Bounds are checked before the function is called.
@query("? y:1..n -> r:yes|no")
def at_most(s: Test, y: int) -> str:
    return "yes" if s.x <= y else "no"


@answer("! x:1..n")
def judge(s: Test, x: int) -> bool:
    return bool(x == s.x)
