"""Buffers its output for speed, and forgets to flush its query."""

import sys

with open(sys.stdout.fileno(), "w", closefd=False) as out:
    middle = int(input()) // 2
    out.write(f"? {middle}\n")
    reply = input()
    out.write(f"! {middle if reply == '=' else 1}\n")
