"""A guess-tree solver with a bug: it learns each vertex's neighbours bit by bit."""

n = int(input())
vertices = list(range(n))


def earlier_neighbours(order: list[int]) -> list[int]:
    print("?", *(vertex + 1 for vertex in order), flush=True)
    components = [0, *map(int, input().split())]
    earlier = [0] * n
    for at, vertex in enumerate(order):
        earlier[vertex] = 1 + components[at] - components[at + 1]
    return earlier


forwards, backwards = earlier_neighbours(vertices), earlier_neighbours(vertices[::-1])
degree = [forwards[v] + backwards[v] for v in vertices]

neighbour_sum = [0] * n
bits = n.bit_length() - 1
for bit in (1 << power for power in range(bits)):
    ones = [v for v in vertices if v & bit]
    zeros = [v for v in vertices if not v & bit]
    first, second = earlier_neighbours(ones + zeros), earlier_neighbours(zeros + ones)
    for v in vertices:
        across = abs(first[v] - second[v])
        neighbour_sum[v] += bit * (degree[v] - across if v & bit else across)

# A leaf's sum is its one neighbour.
print("!")
for _ in range(n - 1):
    leaf = min((v for v in vertices if degree[v] > 0), key=degree.__getitem__)
    neighbour = neighbour_sum[leaf] % n
    print(leaf + 1, neighbour + 1)
    degree[leaf] = 0
    degree[neighbour] = max(1, degree[neighbour] - 1)
    neighbour_sum[neighbour] -= leaf
