"""The jury of "guess the number". Its argument is a file that holds the secret.

It opens with the upper bound, and replies to `? x` with how the secret compares to x.
It exits with 0 if the answer `! x` is right, and with 1 and a reason on stderr if not.
"""

import sys
from pathlib import Path

HIGHEST = 100

secret = int(Path(sys.argv[1]).read_text())
print(HIGHEST, flush=True)
for line in sys.stdin:
    mark, _, number = line.strip().partition(" ")
    if mark not in ("?", "!") or not number.isdecimal() or not 1 <= int(number) <= HIGHEST:
        sys.exit(f"expected ? or ! and a number from 1 to {HIGHEST}, not {line.strip()!r}")
    guess = int(number)
    if mark == "!":
        sys.exit(0 if guess == secret else f"the number is {secret}, not {guess}")
    print("<" if secret < guess else ">" if secret > guess else "=", flush=True)
sys.exit("the solver gave no answer")
