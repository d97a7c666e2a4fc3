"""Prints one value from each usual source of randomness, a line to each."""

import os
import random
import time

print("random", random.random())
print("hash", hash("text"))
print("urandom", os.urandom(8).hex())
print("time", time.time_ns())
