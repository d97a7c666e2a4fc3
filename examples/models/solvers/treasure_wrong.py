# Reads the distance after `near` without its sign.
low, high = 1, int(input())
while True:
    guess = (low + high) // 2
    print("?", guess, flush=True)
    reply = input().split()
    if reply[0] == "here":
        break
    if reply[0] == "near":
        low = high = guess + abs(int(reply[1]))
    elif reply[0] == "left":
        high = guess - 4
    else:
        low = guess + 4
