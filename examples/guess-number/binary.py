"""Halves the range with each query."""

low, high = 1, int(input())
while low < high:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    reply = input()
    if reply == "<":
        high = middle - 1
    elif reply == ">":
        low = middle + 1
    else:
        low = high = middle
print("!", low, flush=True)
