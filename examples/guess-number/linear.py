"""Asks about the middle, and then walks one step at a time. Most secrets are too far away."""

guess = int(input()) // 2
while True:
    print("?", guess, flush=True)
    reply = input()
    if reply == "=":
        break
    guess += 1 if reply == ">" else -1
print("!", guess, flush=True)
