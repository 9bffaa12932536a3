"""Times `--method kmeans` beside scikit-learn's KMeans on the same sparse rows and threads.

usage: python3 tests/bench/kmeans.py build/mapctl [ROWS]

Each side makes the same number of starts. mapctl's time is the whole process, and its fitting time
is that less the time of a run with k = 1, which reads the file and little else.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from scipy import sparse

PER_ROW = 50
# Columns, k, the share of a row's entries that fall in its topic, effort, and that effort's starts.
CASES = [(2000, 16, 0.5, "default", 3), (20000, 64, 0.3, "fast", 1), (200000, 8, 0, "fast", 1)]


def topics(rows, columns, k, share):
    """Rows from 2k topics of 100 columns each, over a background of skewed popularity."""
    rng = np.random.default_rng(1)
    vocabulary = rng.integers(columns, size=(2 * k, 100))
    own = vocabulary[rng.integers(2 * k, size=(rows, 1)), rng.integers(100, size=(rows, PER_ROW))]
    background = (columns * rng.random((rows, PER_ROW)) ** 3).astype(int)
    column = np.where(rng.random((rows, PER_ROW)) < share, own, background).ravel()
    value = rng.integers(1, 10, size=len(column)).astype(float)
    row = np.repeat(np.arange(rows), PER_ROW)
    return sparse.csr_matrix((value, (row, column)), shape=(rows, columns))


def save(matrix, path):
    cells = matrix.tocoo()
    with path.open("w") as out:
        out.write("%%MatrixMarket matrix coordinate integer general\n")
        out.write(f"{matrix.shape[0]} {matrix.shape[1]} {matrix.nnz}\n")
        parts = (cells.row + 1, cells.col + 1, cells.data.astype(int))
        out.writelines(map("{} {} {}\n".format, *(part.tolist() for part in parts)))


def run_mapctl(mapctl, path, k, effort):
    words = [mapctl, "partition", path, "--method", "kmeans", "-k", str(k), "--effort", effort]
    start = time.perf_counter()
    done = subprocess.run([*words, "--format", "parts"], check=True, capture_output=True, text=True)
    return float(re.search(r"inertia: (\S+)", done.stderr)[1]), time.perf_counter() - start


def main():
    from sklearn.cluster import KMeans

    rows = int(sys.argv[2]) if len(sys.argv) > 2 else 200_000
    print(f"{rows} rows, {len(os.sched_getaffinity(0))} threads\n")
    print(
        "| columns | non-zeros | k | starts | scikit-learn fit | mapctl fit | with reading "
        "| fit ratio | inertia ratio |\n" + "|---" * 9 + "|"
    )
    for columns, k, share, effort, starts in CASES:
        matrix = topics(rows, columns, k, share)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rows.mtx")
            save(matrix, path)
            _, reading = run_mapctl(sys.argv[1], path, 1, "fast")
            inertia, whole = run_mapctl(sys.argv[1], path, k, effort)
        start = time.perf_counter()
        peer = KMeans(k, n_init=starts, random_state=0).fit(matrix)
        fit = time.perf_counter() - start
        print(
            f"| {columns} | {matrix.nnz} | {k} | {starts} | {fit:.2f} s | {whole - reading:.2f} s "
            f"| {whole:.2f} s | {(whole - reading) / fit:.2f} | {inertia / peer.inertia_:.4f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
