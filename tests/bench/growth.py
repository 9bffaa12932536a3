"""Runs each command at a usual size and at ten times that, and prints a Markdown table.

usage: growth.py [MAPCTL [PATTERN [SCALE]]]

PATTERN is a regular expression that picks rows, and SCALE multiplies both sizes. Every run has one
thread. A complete graph grows tenfold in its pairs, the others in their ranks. No peak
reads below this script's own, which a child inherits.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
from shapes import SHAPES, complete, mesh, write_edges

RANKS, COMPLETE_RANKS, HOST_CORES = 1024, 256, 64
CPU_LIMIT = 60
MANY_RANKS = 32_000
MACHINE = f"--hierarchy {{hosts}}:2:{HOST_CORES // 2}"
MAP = f"map {{graph}} {MACHINE} --threads 1"
PARTITION = "partition {graph} -k {hosts} --threads 1"

# Later commands read what earlier ones wrote.
ON_GRAPHS = {
    "convert": "convert {graph} -o {graph}.mtx",
    "partition, kway": PARTITION + " -o {graph}.clusters",
    "partition, recursive": PARTITION + " --method recursive --format parts -o {graph}.parts",
    "partition, kmeans": "partition {graph} -k 16 --threads 1 --method kmeans",
    "partition, exact sizes": PARTITION + " --imbalance 0",
    "partition, export": PARTITION + " --effort fast --out-dir {graph}.out",
    "map, auto": MAP + " -o {graph}.map",
    **{
        f"map, {strategy}": f"{MAP} --strategy {strategy}"
        for strategy in ("multisection", "treematch", "packed", "round-robin")
    },
    "map, bottleneck": MAP + " --objective bottleneck",
    "map, clusters": f"map {{graph}}.clusters {MACHINE} --threads 1",
    "eval, mapping": f"eval {{graph}} {MACHINE} --mapping {{graph}}.map --report {{graph}}.html",
    "eval, parts": "eval {graph} --parts {graph}.parts --report {graph}.html",
}
ON_SIZES = {
    "pattern, stencil": "pattern stencil --dims 8x8x{hosts} --corners -o {graph}",
    "pattern, allreduce": "pattern allreduce --ranks {ranks}",
    "map, grid": MAP + " --strategy grid -o {graph}.map",
    "topology": f"topology {MACHINE} --format yaml",
}
# Here the number of clusters grows with the graph.
SMALL_CLUSTERS = "partition {graph} --threads 1 --keep-inter-cluster-edges -o {graph}.clusters -k"
ON_LARGE_MESHES = {
    "partition, k = n/10": SMALL_CLUSTERS + " {tenth}",
    "map, clusters of 10": f"map {{graph}}.clusters {MACHINE} --threads 1",
    "partition, k = n/2": SMALL_CLUSTERS + " {half}",
    "map, clusters of 2": f"map {{graph}}.clusters {MACHINE} --threads 1",
    "kmeans, exact sizes": ON_GRAPHS["partition, kmeans"] + " --imbalance 0",
}


def measure(command, folder):
    """CPU seconds and peak MB, or None if the command failed or ran out of time."""
    limited = ["sh", "-c", f'ulimit -t {CPU_LIMIT} && exec "$@"', "sh", *command, "-q"]
    with subprocess.Popen(limited, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    return None if status else (usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def print_row(mapctl, name, template, jobs, folder):
    results = []
    for graph, n in jobs:
        sizes = {"ranks": n, "hosts": -(-n // HOST_CORES), "tenth": n // 10, "half": n // 2}
        results.append(measure([mapctl, *template.format(graph=graph, **sizes).split()], folder))
    cells = [f"{result[0]:.2f} | {result[1]:.0f}" if result else "failed | " for result in results]
    growth = f"{results[1][0] / results[0][0]:.1f}" if all(results) else ""
    print(f"| {name} | {jobs[0][1]:,} | {' | '.join(cells)} | {growth} |", flush=True)


def main():
    mapctl, pattern, scale = (sys.argv[1:] + ["build/mapctl", "", "1"][len(sys.argv) - 1 :])[:3]
    mapctl, ranks = Path(mapctl).resolve(), RANKS * int(scale)
    print("| command | ranks | CPU s | peak MB | CPU s at 10x | peak MB at 10x | growth |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        groups = [("grid", ON_SIZES, [("1.graph", ranks), ("10.graph", 10 * ranks)])]
        for shape in SHAPES:
            sizes = [ranks, 10 * ranks]
            if shape is complete:
                sizes = [int(COMPLETE_RANKS * (n / RANKS) ** 0.5) for n in sizes]
            jobs = [
                (write_edges(f"{folder}/{shape.__name__}{n}.edges", shape(n)), n) for n in sizes
            ]
            groups.append((shape.__name__.replace("_", " "), ON_GRAPHS, jobs))
        sizes = (MANY_RANKS, 10 * MANY_RANKS)
        jobs = [(write_edges(f"{folder}/large{n}.edges", mesh(n)), n) for n in sizes]
        groups.append(("large mesh", ON_LARGE_MESHES, jobs))
        for shape, commands, jobs in groups:
            for name, template in commands.items():
                if re.search(pattern, f"{shape}: {name}"):
                    print_row(mapctl, f"{shape}: {name}", template, jobs, folder)


if __name__ == "__main__":
    main()
