"""A shuffle solver for small cases, which sorts the positions in a random order."""

import random
from functools import cmp_to_key


def compare(i: int, j: int) -> int:
    print("?", i, j, flush=True)
    return -1 if input() == "<" else 1


n = int(input())
positions = random.sample(range(1, n + 1), n)
positions.sort(key=cmp_to_key(compare))
print("!", *(positions.index(position) + 1 for position in range(1, n + 1)))
