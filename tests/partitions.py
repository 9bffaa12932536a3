"""What the tests of `partition` share: small graphs, and recounts that do not use mapctl."""

import json
from collections import Counter

from harness import Case


def lines(text):
    """Turns "a / b" into two lines."""
    return "".join(line.strip() + "\n" for line in text.split("/"))


def edge_list(arcs):
    return "".join(f"{u} {v} {w}\n" for u, v, w in arcs)


def grid(width, height, first=0):
    right = [(v, v + 1) for v in range(width * height) if (v + 1) % width]
    down = [(v, v + width) for v in range(width * (height - 1))]
    return [(first + u, first + v, 1) for u, v in right + down]


def metis_graph(arcs, loads):
    rows = [list(load) for load in loads]
    for u, v, w in arcs:
        rows[u] += [v + 1, w]
        rows[v] += [u + 1, w]
    body = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    return f"{len(loads)} {len(arcs)} 011 {len(loads[0])}\n{body}"


def cut_of(arcs, parts):
    return sum(w for u, v, w in arcs if parts[u] != parts[v])


def volume_of(arcs, parts):
    ends = (end for a, b, _ in arcs if parts[a] != parts[b] for end in ((a, b), (b, a)))
    return len({(u, parts[v]) for u, v in ends})


def pieces_per_cluster(arcs, parts):
    piece = list(range(len(parts)))

    def root(v):
        while piece[v] != v:
            v = piece[v]
        return v

    for u, v, _ in arcs:
        if parts[u] == parts[v]:
            piece[root(u)] = root(v)
    return Counter(parts[v] for v in range(len(parts)) if piece[v] == v)


def most_allowed(total, k, percent):
    return max(-(-total // k), total * (100 + percent) // (100 * k))


class PartitionCase(Case):
    def partition(self, text, *options, kind="edgelist"):
        words = ("partition", "--input-format", kind, "--format", "json", *options)
        return json.loads(self.mapctl(*words, stdin=text).stdout)
