"""Measures what simulations ask of `partition` beyond a low cut, as Markdown tables.

usage: python3 tests/bench/rebalancing.py build/mapctl [from] [volume] [threads]

The graphs are those of cuts.py. Times are those of whole processes.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from cuts import prepare, run

MOVE_COSTS = (0, 0.2, 0.5, 2, 100)
VOLUME_CASES = (("4elt", 16), ("copter2", 8), ("grid2d", 64), ("geometric", 16), ("power-law", 16))
THREAD_CASES = (("geometric", 16), ("copter2", 2), ("copter2", 64), ("mdual", 64))
REPEATS = 3


def partition(mapctl, *words):
    words = [mapctl, "partition", "-q", "--format", "json", *words]
    return json.loads(subprocess.check_output([str(word) for word in words]))


def print_head(*columns):
    print("\n| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")


def rebalance(mapctl, folder):
    graph, old, weights = folder / "copter2.graph", folder / "old", folder / "weights"
    parts = partition(mapctl, graph, "-k", 64)["parts"]
    old.write_text("".join(f"{p}\n" for p in parts))
    weights.write_text("".join(f"{1 + (p < 2)}\n" for p in parts))
    loaded = (graph, "-k", 64, "--vertex-weights", weights)
    fresh = partition(mapctl, *loaded)["cut"]
    print_head("`--move-cost`", "vertices moved", "cut over a fresh one", "clusters in pieces")
    for cost in MOVE_COSTS:
        found = partition(mapctl, *loaded, "--from", old, "--move-cost", cost)
        moved = sum(a != b for a, b in zip(parts, found["parts"], strict=True)) / len(parts)
        print(f"| {cost} | {moved:.1%} | {found['cut'] / fresh:.3f} | {found['disconnected']} |")


def volume(mapctl, folder):
    print_head("graph", "k", "`--objective cut`", "`--objective volume`")
    for name, k in VOLUME_CASES:
        graph = folder / f"{name}.graph"
        said = subprocess.check_output(["gpmetis", "-objtype=vol", graph, str(k)], text=True)
        theirs = int(re.search(r"volume: (\d+)", said)[1])
        ours = (partition(mapctl, graph, "-k", k, "--objective", o) for o in ("cut", "volume"))
        print(f"| {name} | {k} |", *(f"{found['volume'] / theirs:.3f} |" for found in ours))


def threads(mapctl, folder):
    print_head("graph", "k", "1 thread", "2 threads", "ratio")
    for name, k in THREAD_CASES:
        words = [mapctl, "partition", folder / f"{name}.graph", "-q", "-k", k, "--format", "parts"]
        runs = [[run([*words, "--threads", t])[0] for t in (1, 2)] for _ in range(REPEATS)]
        one, two = map(min, zip(*runs, strict=True))
        print(f"| {name} | {k} | {one:.2f} s | {two:.2f} s | {one / two:.2f} |")


def main():
    tables = {"from": rebalance, "volume": volume, "threads": threads}
    mapctl, *names = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        prepare(mapctl, Path(folder), ())
        for name in names or tables:
            tables[name](mapctl, Path(folder))


if __name__ == "__main__":
    main()
