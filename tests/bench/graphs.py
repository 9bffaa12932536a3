"""Generated traffic for the benchmarks, and its files."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import pi, prod
from pathlib import Path

import numpy as np
from numpy.random import Generator


@dataclass
class Graph:
    """Each pair once, in parallel arrays."""

    n: int
    a: np.ndarray
    b: np.ndarray
    weight: np.ndarray

    def rows(self) -> Iterator[np.ndarray]:
        """Each vertex's (neighbour, weight) rows."""
        source, target = np.r_[self.a, self.b], np.r_[self.b, self.a]
        order = np.lexsort((target, source))
        arcs = np.c_[target, np.r_[self.weight, self.weight]][order]
        start = np.searchsorted(source[order], np.arange(self.n + 1))
        return (arcs[start[v] : start[v + 1]] for v in range(self.n))

    def write_metis(self, path: Path, loads: np.ndarray | None = None) -> None:
        with path.open("w") as out:
            print(self.n, len(self.a), "001" if loads is None else "011", file=out)
            for v, row in enumerate(self.rows()):
                load = [] if loads is None else [loads[v]]
                print(*load, *(row + (1, 0)).ravel().tolist(), file=out)


def merged(n: int, a: np.ndarray, b: np.ndarray, weight: np.ndarray) -> Graph:
    keep = a != b
    pairs, index = np.unique((np.minimum(a, b) * n + np.maximum(a, b))[keep], return_inverse=True)
    return Graph(n, pairs // n, pairs % n, np.bincount(index, weight[keep]).astype(np.int64))


def shuffled(graph: Graph, rng: Generator) -> Graph:
    number = rng.permutation(graph.n)
    return Graph(graph.n, number[graph.a], number[graph.b], graph.weight)


def halo(rng: Generator, sides: tuple[int, ...], corners: bool = False) -> Graph:
    """A stencil without wrap-around, whose weights vary by a fifth."""
    rank = np.arange(prod(sides)).reshape(sides)
    a, b, weight = [], [], []
    for offset in product((-1, 0, 1), repeat=len(sides)):
        axes = np.count_nonzero(offset)
        if offset <= (0,) * len(sides) or (axes > 1 and not corners):
            continue
        a.append(
            rank[
                tuple(slice(max(0, -d), s - max(0, d)) for d, s in zip(offset, sides, strict=True))
            ].ravel()
        )
        b.append(
            rank[
                tuple(slice(max(0, d), s - max(0, -d)) for d, s in zip(offset, sides, strict=True))
            ].ravel()
        )
        weight.append(np.ceil(rng.uniform(0.8, 1.2, len(a[-1])) * 100 / 6**axes))
    return merged(rank.size, *map(np.concatenate, (a, b, weight)))


def particles(rng: Generator, n: int, dimensions: int = 3, neighbours: int = 13) -> Graph:
    """Random points in a box, which talk to those nearby, the more the nearer."""
    radius = (neighbours / n / {2: pi, 3: 4 / 3 * pi}[dimensions]) ** (1 / dimensions)
    point = rng.random((n, dimensions))
    strides = (int(1 / radius) + 3) ** np.arange(dimensions)
    cell = ((point / radius).astype(np.int64) + 1) @ strides
    order = np.argsort(cell)
    point, cell = point[order], cell[order]
    a, b, weight = [], [], []
    for offset in product((-1, 0, 1), repeat=dimensions):
        first, end = (np.searchsorted(cell, cell + offset @ strides, s) for s in ("left", "right"))
        source = np.repeat(np.arange(n), end - first)
        target = np.arange(len(source)) + np.repeat(end - np.cumsum(end - first), end - first)
        apart = np.linalg.norm(point[source] - point[target], axis=1) / radius
        near = (apart < 1) & (source < target)
        a.append(source[near])
        b.append(target[near])
        weight.append(np.ceil(40 * (1 - apart[near])))
    return shuffled(merged(n, *map(np.concatenate, (a, b, weight))), rng)


def power_law(rng: Generator, n: int) -> Graph:
    """A few ranks have very many partners, and a few pairs very much traffic."""
    a = np.repeat(np.arange(n), 3)
    b = (a * rng.random(len(a)) ** 2).astype(np.int64)
    return shuffled(merged(n, a, b, np.minimum(5000, np.ceil(3 * rng.pareto(1.2, len(a))))), rng)


def pencil(rng: Generator, rows: int, columns: int) -> Graph:
    """All to all within each row and each column."""
    a, b = np.triu_indices(rows * columns, 1)
    in_row, in_column = a // columns == b // columns, a % columns == b % columns
    weight = in_row * rows + in_column * columns
    return shuffled(Graph(rows * columns, a[weight > 0], b[weight > 0], weight[weight > 0]), rng)


def dense(rng: Generator, n: int, group: int) -> Graph:
    """All to all, with more traffic within hidden groups."""
    a, b = np.triu_indices(n, 1)
    weight = rng.integers(1, 20, len(a)) + (a // group == b // group) * rng.integers(0, 10, len(a))
    return shuffled(Graph(n, a, b, weight), rng)
