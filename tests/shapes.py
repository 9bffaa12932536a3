"""Graphs of extreme shapes. Each function yields the (from, to, weight) of about n ranks."""

import random


def mesh(n):
    """The usual kind of graph, to compare with: a grid with some diagonals, in no order."""
    rng = random.Random(n)
    name, width = rng.sample(range(n), n), int(n**0.5)
    for v in range(n):
        for u in (v + 1, v + width, v + width + 1)[: 2 + (v % 3 == 0)]:
            if u < n:
                yield name[v], name[u], rng.randint(1, 9)


def star(n):
    return ((n // 2, v, 1 + v % 7) for v in range(n) if v != n // 2)


def complete(n):
    rng = random.Random(n)
    return ((u, v, rng.randint(1, 9)) for u in range(n) for v in range(u))


def no_edges(n):
    yield n - 1, n - 1, 0


def wide_weights(n):
    return ((u, v, 10.0 ** (i % 28 - 9)) for i, (u, v, _) in enumerate(mesh(n)))


SHAPES = [mesh, star, complete, no_edges, wide_weights]


def write_edges(path, edges):
    with open(path, "w") as file:
        file.writelines(f"{u} {v} {weight}\n" for u, v, weight in edges)
    return path
