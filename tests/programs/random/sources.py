"""Prints one value from each usual source of randomness, a line to each."""

import os
import random
import time

print("random", random.random())
print("hash", hash("text"))
print("urandom", os.urandom(8).hex())
print("time", time.time_ns())
print("steady", time.perf_counter_ns())
time.sleep(0.01)
print("later", time.time_ns())
