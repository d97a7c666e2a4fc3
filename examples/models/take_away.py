"""Two sides take 1 to k stones in turn, and the solver must take the last. It chooses who starts."""

from __future__ import annotations

from toolkit import Test, end_test, legal, pick, query, rules, setup

rules(opening="n:1..100 k:1..10")


def jury_takes(s: Test) -> int:
    count = pick(range(1, min(s.k, s.heap) + 1))
    s.heap -= count
    if s.heap == 0:
        end_test(False, "the jury takes the last stone")
    return count


@setup("side:first|second -> taken:1..k | ()")
def begin(s: Test, side: str) -> int | None:
    s.heap = s.n
    return jury_takes(s) if side == "second" else None


@query("count:1..k -> taken:1..k | ()")
def take(s: Test, count: int) -> int | None:
    legal(count <= s.heap, f"only {s.heap} stones are left")
    s.heap -= count
    if s.heap > 0:
        return jury_takes(s)
    end_test()
    return None
