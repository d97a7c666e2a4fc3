"""Each entry in turn is swapped with one at most two places on. Find the array by comparisons."""

from __future__ import annotations

from toolkit import Test, answer, case, draw, query, rules

rules(opening="n:1..30000", budget="5*n//3 + 5")


@case
def hide(s: Test) -> None:
    s.a = list(range(1, s.n + 1))
    for i in range(s.n):
        j = draw(i, min(s.n - 1, i + 2))
        s.a[i], s.a[j] = s.a[j], s.a[i]


@query("? i:1..n j:1..n where i != j -> r:<|>")
def compare(s: Test, i: int, j: int) -> str:
    return "<" if s.a[i - 1] < s.a[j - 1] else ">"


@answer("! p:perm(n)")
def judge(s: Test, p: list[int]) -> bool:
    return bool(p == s.a)
