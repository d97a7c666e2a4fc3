"""generator.cpp, as a contestant would write it in Python."""

import random
import sys

n, seed = map(int, sys.argv[1:])
random.seed(seed)
a = list(range(1, n + 1))
for i in range(n):
    j = random.randint(i, min(n - 1, i + 2))
    a[i], a[j] = a[j], a[i]
print(n, *a)
