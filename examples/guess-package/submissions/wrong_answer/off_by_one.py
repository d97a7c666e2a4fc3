# It never considers n itself.
low, high = 1, int(input()) - 1
while low < high:
    middle = (low + high) // 2
    print("?", middle, flush=True)
    reply = input()
    if reply == "higher":
        low = middle + 1
    elif reply == "lower":
        high = middle - 1
    else:
        low = high = middle
print("!", low)
