"""jury.cpp, as a contestant would write it in Python."""

import sys

with open(sys.argv[1]) as case:
    n, *a = map(int, case.read().split())
print(n, flush=True)
for line in sys.stdin:
    mark, *values = line.split()
    if mark == "!":
        sys.exit(list(map(int, values)) != a)
    print("<" if a[int(values[0]) - 1] < a[int(values[1]) - 1] else ">", flush=True)
