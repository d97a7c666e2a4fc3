"""A complete binary tree has its labels in a hidden order. Find each one's parent by asking distances."""

from __future__ import annotations

from toolkit import Test, answer, case, permutation, query, rules

rules(name="binary-tree", opening="n:1..1023 where n + 1 == 2**log2(n + 1)", budget="5*log2(n + 1)*n//2")


@case
def hide(s: Test) -> None:
    s.place = [0, *permutation(s.n)]  # Places are numbered as in a heap.


@query("? x:1..n y:1..n -> d:0..2*log2(n)")
def distance(s: Test, x: int, y: int) -> int:
    one, other, steps = s.place[x], s.place[y], 0
    while one != other:
        one, other, steps = min(one, other), max(one, other) // 2, steps + 1
    return steps


@answer("! parents:[0..n]*n")
def judge(s: Test, parents: list[int]) -> bool:
    return all(s.place[parent] == s.place[child] // 2 for child, parent in enumerate(parents, 1))
