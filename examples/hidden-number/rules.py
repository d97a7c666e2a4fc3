from toolkit import Test, answer, case, draw, query, rules

rules(name="hidden-number", tests="t:1..100", opening="n:1..2*10**9", budget=31)


@case
def hide(s: Test) -> None:
    s.x = draw(1, s.n)


@query("? y:1..n -> r:yes|no")
def at_most(s: Test, y: int) -> str:
    return "yes" if s.x <= y else "no"


@answer("! x:1..n")
def judge(s: Test, x: int) -> bool:
    return bool(x == s.x)
