"""Every way to draw. The files beside this were recorded by the release of format 2; never record them again."""

from toolkit import Test, answer, case, choice, draw, permutation, rules, subset, tree

rules(name="seeds", opening="n:70..99 k:1..n word:chars('ab', 1..5)")


@case
def hide(s: Test) -> None:
    s.number, s.item = draw(-(10**18), 10**18), choice("xyz")
    s.order, s.edges = permutation(s.n), tree(s.n)
    s.few, s.many = subset(range(s.n), 3), subset(range(s.n), 66)


@answer("!")
def judge(s: Test) -> bool:
    return True
