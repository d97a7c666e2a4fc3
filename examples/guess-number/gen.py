"""Prints an input for the jury. The same seed, its last argument, gives the same input."""

import random
import sys

print(random.Random(int(sys.argv[-1])).randint(1, 100))
