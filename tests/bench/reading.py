"""Times the reading of large inputs, beside gpmetis, and prints a Markdown table.

usage: reading.py [MAPCTL]

Each run ends right after the reading: it asks for more clusters than there are ranks, which is
refused. Times are the best of three, of the whole process, with the file in the page cache.
"""

import multiprocessing
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SIDE = 150  # a periodic 3D halo of 3,375,000 ranks and 10,125,000 edges
DENSE = 8192


def write_halo(path, shuffled):
    n = SIDE**3
    name = list(range(n))
    if shuffled:
        random.Random(1).shuffle(name)
    steps = [(d * step, step * SIDE) for step in (1, SIDE, SIDE**2) for d in (-1, 1)]
    with path.open("w") as out:
        out.write(f"{n} {3 * n} 001\n")
        for v in sorted(range(n), key=name.__getitem__):
            ends = [v - v % ring + (v + step) % ring for step, ring in steps]
            out.write(" ".join([f"{name[u] + 1} {1 + (u + v) % 97}" for u in ends]) + "\n")


def write_dense(path):
    with path.open("w") as out:
        for v in range(DENSE):
            row = ["0"] * DENSE
            for step in 1, 16, 256:
                row[(v + step) % DENSE] = row[v - step] = "65536"
            out.write(" ".join(row) + "\n")


def measure(mapctl, path, threads):
    """Returns seconds, peak bytes and the bytes of the finished graph."""
    command = [mapctl, "partition", path, "-k", "100000000", "--threads", str(threads)]
    best = float("inf")
    for _ in range(3):
        start = time.perf_counter()
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            said = process.stderr.read()
            usage = os.wait4(process.pid, 0)[2]
        best = min(best, time.perf_counter() - start)
    ranks, pairs = map(int, re.search(r"(\d+) ranks, (\d+) pairs", said).groups())
    return best, usage.ru_maxrss * 1024, 8 * ranks + 24 * pairs


def gpmetis_reading(path):
    """The I/O time that gpmetis reports."""
    command = ["gpmetis", "-nooutput", "-ptype=rb", "-niter=1", path, "2"]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.search(r"I/O:\s+([\d.]+)", report)[1])


def main():
    mapctl = sys.argv[1] if len(sys.argv) > 1 else "build/mapctl"
    print("| input | 1 thread | 2 threads | gpmetis I/O | peak memory | finished graph |")
    print("|---|---|---|---|---|---|")
    cases = [
        ("METIS, 10.1 million edges", "a.graph", write_halo, (False,)),
        ("the same, ranks shuffled", "b.graph", write_halo, (True,)),
        ("dense, 8,192 x 8,192, 6 non-zeros a row", "c.mat", write_dense, ()),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for title, name, write, arguments in cases:
            path = Path(folder, name)
            # In a process of its own: a child's peak memory starts at its parent's.
            writer = multiprocessing.Process(target=write, args=(path, *arguments))
            writer.start()
            writer.join()
            one, _, _ = measure(mapctl, path, 1)
            two, peak, graph = measure(mapctl, path, 2)
            compared = path.suffix == ".graph" and shutil.which("gpmetis")
            peer = f"{gpmetis_reading(path):.2f} s" if compared else "-"
            sizes = f"{peak / 1e6:.0f} MB | {graph / 1e6:.1f} MB"
            print(f"| {title} | {one:.2f} s | {two:.2f} s | {peer} | {sizes} |", flush=True)


if __name__ == "__main__":
    main()
