"""Hands out the values from the top, three for every five queries. src/builtins/shuffle/solver.rs explains how."""

from __future__ import annotations


def is_greater(i: int, j: int) -> bool:
    print("?", i, j, flush=True)
    return input() == ">"


def ordered(i: int, j: int) -> list[int]:
    return [i, j] if is_greater(i, j) else [j, i]


def rank_five(x: int, y: int, z: int) -> list[int]:
    """Sorts the two leftover positions and the next three, greatest first."""
    w, u = z - 1, z - 2
    if is_greater(u, y):
        first, loser = ordered(x, z)
        second, loser = ordered(loser, w)
        third, loser = ordered(loser, u)
        return [first, second, third, *([loser, y] if loser in (x, u) else ordered(loser, y))]
    first, a, b, c = [*ordered(z, x), y, u] if is_greater(z, y) else [x, y, *ordered(z, u)]
    return [first, *ordered(w, a), b, c] if is_greater(w, b) else [first, a, b, *ordered(w, c)]


n = int(input())
ranking, z = ordered(n, n - 1) if n > 1 else [1], n - 2
while z > 0:
    x, y = ranking[-2:]
    if z >= 3:
        ranking[-2:], z = rank_five(x, y, z), z - 3
    else:
        ranking[-2:], z = [*ordered(z, x), y] if is_greater(z, y) else [x, y, z], z - 1
array = [0] * n
for rank, position in enumerate(ranking):
    array[position - 1] = n - rank
print("!", *array)
