"""Measures `--method kmeans`: beside scikit-learn, on OpenCL, and at ten times the rows.

usage: python3 tests/bench/kmeans.py build/mapctl [peer|device|growth]...

Times are CPU seconds. mapctl's fitting time is that of the whole process, less that of a run with
k = 1, which reads the file and little else.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from graphs import halo, particles, power_law
from scipy import sparse

ROWS = 60_000
# Columns, k, the share of a row's entries that fall in its topic, effort, and that effort's starts.
CASES = [(2000, 16, 0.5, "default", 3), (20000, 64, 0.3, "fast", 1), (200000, 8, 0, "fast", 1)]


def topics(rows, columns, k, share, per_row=50):
    """Rows from 2k topics of 100 columns each, over a background of skewed popularity."""
    rng = np.random.default_rng(1)
    vocabulary = rng.integers(columns, size=(2 * k, 100))
    own = vocabulary[rng.integers(2 * k, size=(rows, 1)), rng.integers(100, size=(rows, per_row))]
    background = (columns * rng.random((rows, per_row)) ** 3).astype(int)
    column = np.where(rng.random((rows, per_row)) < share, own, background).ravel()
    value = rng.integers(1, 10, size=len(column)).astype(float)
    row = np.repeat(np.arange(rows), per_row)
    return sparse.csr_matrix((value, (row, column)), shape=(rows, columns))


def save(matrix, path):
    cells = matrix.tocoo()
    with path.open("w") as out:
        out.write("%%MatrixMarket matrix coordinate integer general\n")
        out.write(f"{matrix.shape[0]} {matrix.shape[1]} {matrix.nnz}\n")
        parts = (cells.row + 1, cells.col + 1, cells.data.astype(int))
        out.writelines(map("{} {} {}\n".format, *(part.tolist() for part in parts)))


def run_mapctl(mapctl, path, k, *options):
    """The inertia, the CPU seconds and the seconds on the clock."""
    words = [
        mapctl,
        "partition",
        path,
        "--method",
        "kmeans",
        "-k",
        k,
        "--format",
        "parts",
        *options,
    ]
    start = time.perf_counter()
    with subprocess.Popen(
        map(str, words), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as process:
        summary = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(summary)
    inertia = float(re.search(r"inertia: (\S+)", summary)[1])
    return inertia, usage.ru_utime + usage.ru_stime, time.perf_counter() - start


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*cells):
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def cases(folder):
    for columns, k, share, effort, starts in CASES:
        matrix, path = topics(ROWS, columns, k, share), folder / "rows.mtx"
        save(matrix, path)
        yield matrix, path, k, effort, starts


def beside_peer(mapctl, folder):
    """One thread each, and the same number of starts."""
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    print_head("columns", "k", "starts", "scikit-learn", "mapctl", "time ratio", "inertia ratio")
    for matrix, path, k, effort, starts in cases(folder):
        _, reading, _ = run_mapctl(mapctl, path, 1, "--effort", "fast", "--threads", 1)
        inertia, whole, _ = run_mapctl(mapctl, path, k, "--effort", effort, "--threads", 1)
        start = time.process_time()
        with threadpool_limits(1):
            peer = KMeans(k, n_init=starts, random_state=0).fit(matrix)
        theirs, ours = time.process_time() - start, whole - reading
        ratios = f"{ours / theirs:.2f}", f"{inertia / peer.inertia_:.4f}"
        print_row(f"{matrix.shape[1]:,}", k, starts, f"{theirs:.1f} s", f"{ours:.1f} s", *ratios)


def on_device(mapctl, folder):
    """One start, by the clock, once the driver has its compiled kernels in its cache."""
    print_head("columns", "k", "CPU", "OpenCL", "time ratio", "inertia ratio")
    for matrix, path, k, _, _ in cases(folder):
        if matrix.shape[1] == CASES[0][0]:
            run_mapctl(mapctl, path, 2, "--effort", "fast", "--device", "opencl")
        cpu, device = (
            run_mapctl(mapctl, path, k, "--effort", "fast", "--device", name)
            for name in ("cpu", "opencl")
        )
        times = f"{cpu[2]:.2f} s", f"{device[2]:.2f} s", f"{device[2] / cpu[2]:.2f}"
        print_row(f"{matrix.shape[1]:,}", k, *times, f"{device[0] / cpu[0]:.4f}")


def growth(mapctl, folder):
    """Whole processes on one thread, with k = 16 at imbalance 0; the best of three runs."""
    rng = np.random.default_rng(1)
    shapes = {
        "topics.mtx": lambda n, path: save(topics(n, 2000, 16, 0.5, per_row=12), path),
        "grid.graph": lambda n, path: halo(rng, (40, 40, n // 1600)).write_metis(path),
        "particles.graph": lambda n, path: particles(rng, n, 2, 6).write_metis(path),
        "power law.graph": lambda n, path: power_law(rng, n).write_metis(path),
    }
    print_head("rows", "32,000", "320,000", "ratio")
    for name, write in shapes.items():
        path, times = folder / name, []
        for n in (32_000, 320_000):
            write(n, path)
            options = ("--imbalance", 0, "--threads", 1)
            times.append(min(run_mapctl(mapctl, path, 16, *options)[1] for _ in range(3)))
        print_row(path.stem, *(f"{t:.2f} s" for t in times), f"{times[1] / times[0]:.1f}")


def main():
    tables = {"growth": growth, "peer": beside_peer, "device": on_device}
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[2:] or tables:
            tables[name](sys.argv[1], Path(folder))


if __name__ == "__main__":
    main()
