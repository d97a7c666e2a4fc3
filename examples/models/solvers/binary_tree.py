"""Finds the root, and then splits each subtree by the distances from one of its two children."""

from __future__ import annotations


def distance(x: int, y: int) -> int:
    print("?", x, y, flush=True)
    return int(input())


def distances_from(source: int) -> dict[int, int]:
    return {vertex: distance(source, vertex) if vertex != source else 0 for vertex in range(1, n + 1)}


def split(top: int, below: list[int]) -> None:
    if not below:
        return
    left, right = (vertex for vertex in below if depth[vertex] == depth[top] + 1)
    parent[left] = parent[right] = top
    deeper = [vertex for vertex in below if depth[vertex] > depth[left]]
    under_left = {vertex for vertex in deeper if distance(left, vertex) == depth[vertex] - depth[left]}
    split(left, sorted(under_left))
    split(right, [vertex for vertex in deeper if vertex not in under_left])


n = int(input())
height = n.bit_length() - 1
from_first = distances_from(1)
from_leaf = distances_from(max(from_first, key=from_first.__getitem__))
opposite = max(from_leaf, key=from_leaf.__getitem__)
# The root is the middle of a longest path.
root = next(vertex for vertex in from_leaf if from_leaf[vertex] == height == distance(opposite, vertex))
depth, parent = distances_from(root), [0] * (n + 1)
split(root, [vertex for vertex in depth if vertex != root])
print("!", *parent[1:])
