"""The jury. Its input holds n and a secret from 1 to n, which the solver must find with 20 queries."""

import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    Path(sys.argv[3], "judgemessage.txt").write_text(reason)
    sys.exit(43)


n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for queries, line in enumerate(sys.stdin, start=1):
    # Left in for the guide to find: a line that is not a mark and a number is a crash.
    mark, text = line.split()
    guess = int(text)
    if mark == "!" and guess == secret:
        sys.exit(42)
    if mark != "?":
        reject(f"the number is {secret}, not {guess}")
    if queries > 20:
        reject("too many queries")
    print("higher" if secret > guess else "lower" if secret < guess else "equal", flush=True)
reject("no answer")
