"""Find a tree. A query is an order of the vertices; the reply counts the components of each prefix."""

from __future__ import annotations

from itertools import accumulate

from toolkit import Test, answer, case, query, rules, tree

rules(name="guess-tree", opening="n:2..2000", budget=50)


@case
def hide(s: Test) -> None:
    s.edges = tree(s.n)


@query("? p:perm(n) -> counts:[1..n]*n")
def components(s: Test, p: list[int]) -> list[int]:
    turn, gains = {vertex: at for at, vertex in enumerate(p)}, [1] * s.n
    for u, v in s.edges:
        gains[max(turn[u], turn[v])] -= 1
    return list(accumulate(gains))


@answer("! ; edges:[u:1..n v:1..n]*(n-1)")
def judge(s: Test, edges: list[list[int]]) -> bool:
    return bool(sorted(map(sorted, edges)) == s.edges)
