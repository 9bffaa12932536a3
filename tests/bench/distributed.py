"""Measures `mapctl-mpi partition` beside dgpart, ParHIP and plain `mapctl partition`.

usage: python3 tests/bench/distributed.py build/mapctl [PATTERN [FOLDER]]

PATTERN picks graphs by name; the default leaves out the large mesh, which takes 5 GB and half
an hour. FOLDER keeps the generated files for the next run. Each process has one thread. Cuts are
recounted from the parts by `mapctl eval`. ParHIP is looked for in $MAPCTL_TOOLS/kahip.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from graphs import merged, shuffled

K, PROCESSES = 256, (2, 4, 8)
MDUAL = Path("/usr/share/doc/libmetis-dev/examples/graphs/mdual.graph")
KAHIP = Path(os.environ.get("MAPCTL_TOOLS", "/opt/mapctl-ci"), "kahip/bin")
ENVIRONMENT = os.environ | {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "HWLOC_COMPONENTS": "-gl",
    "SCOTCH_PTHREAD_NUMBER": "1",
}


def social(path, n=60_000, degree=16, mixing=0.3):
    """Communities of very uneven size, and degrees that follow a power law."""
    rng = np.random.default_rng(1)
    appeal = np.r_[0, np.cumsum(np.minimum(1 + rng.pareto(1.5, n), n**0.5))]
    first = np.r_[0, np.cumsum(np.minimum(20 * (1 + rng.pareto(1, n // 20)), n / 40).astype(int))]
    first = np.r_[first[first < n], n]
    pairs = n * degree // 2
    a = np.searchsorted(appeal, rng.random(pairs) * appeal[-1], "right") - 1
    community = np.searchsorted(first, a, "right") - 1
    inside = rng.random(pairs) > mixing
    low = np.where(inside, appeal[first[community]], 0)
    high = np.where(inside, appeal[first[community + 1]], appeal[-1])
    b = np.searchsorted(appeal, rng.uniform(low, high), "right") - 1
    graph = shuffled(merged(n, a, b, np.ones(pairs)), rng)
    with path.open("w") as out:
        print(n, len(graph.a), file=out)
        for row in graph.rows():
            print(*(row[:, 0] + 1).tolist(), file=out)


def mesh(side):
    """Hexahedra that share a face, without weights."""

    def write(path):
        grid = subprocess.Popen(["gmk_m3", *[str(side)] * 3], stdout=subprocess.PIPE)
        subprocess.run(["gcv", "-is", "-oc", "-", path], stdin=grid.stdout, check=True)
        grid.wait()

    return write


GRAPHS = {
    "mdual": lambda path: shutil.copy(MDUAL, path),
    "social": social,
    "mesh": mesh(216),
}


def measure(launcher, words, folder):
    """The CPU seconds of all processes together, and the peak MB of the largest."""
    log = folder / "usage"
    log.write_text("")
    timed = ["/usr/bin/time", "-a", "-o", log, "-f", "%U %S %M"]
    command = [str(word) for word in (*launcher, *timed, *words)]
    subprocess.run(command, cwd=folder, env=ENVIRONMENT, check=True, stdout=subprocess.DEVNULL)
    usage = np.loadtxt(log, ndmin=2)
    return usage[:, :2].sum(), usage[:, 2].max() / 1024


def mpirun(processes, program="mpirun"):
    return [program, "--oversubscribe", "--bind-to", "none", "-np", processes]


def run_plain(mapctl, graph, _):
    words = [mapctl, "partition", graph, "-k", K, "--threads", 1, "--format", "parts"]
    return measure([], [*words, "-o", "parts", "-q"], graph.parent)


def run_spread(mapctl, graph, processes):
    words = [f"{mapctl}-mpi", "partition", graph, "-k", K, "--threads", 1, "-o", "parts", "-q"]
    return measure(mpirun(processes), words, graph.parent)


def run_dgpart(_, graph, processes):
    converted, mapping = graph.with_suffix(".grf"), graph.parent / "mapping"
    if not converted.exists():
        subprocess.run(["gcv", "-ic", graph, converted], check=True)
    usage = measure(mpirun(processes), ["dgpart", K, converted, mapping, "-b0.03"], graph.parent)
    rows = np.fromfile(mapping, dtype=np.int32, sep=" ")[1:].reshape(-1, 2)
    rows[rows[:, 0].argsort(), 1].tofile(graph.parent / "parts", sep="\n")
    return usage


def run_parhip(_, graph, processes):
    kind = "fastsocial" if graph.stem == "social" else "fastmesh"
    words = [KAHIP / "parhip", graph, f"--k={K}", "--imbalance=3", f"--preconfiguration={kind}"]
    usage = measure(mpirun(processes, KAHIP / "mpirun"), [*words, "--save_partition"], graph.parent)
    (graph.parent / "tmppartition.txtp").rename(graph.parent / "parts")
    return usage


def score(mapctl, graph, runner, processes):
    seconds, megabytes = runner(mapctl, graph, processes)
    words = [mapctl, "eval", graph, "--parts", graph.parent / "parts", "--format", "json", "-q"]
    result = json.loads(subprocess.run(words, check=True, capture_output=True).stdout)
    return result["cut"], seconds, megabytes, result["balance"]


def cell(result):
    cut, seconds, megabytes, balance = result
    missed = f", balance {balance:.3f}" if balance > 1.035 else ""
    return f"{cut:,}, {seconds:.1f} s, {megabytes:.0f} MB{missed}"


def print_rows(mapctl, graph):
    plain = score(mapctl, graph, run_plain, 1)
    print(f"| {graph.stem} | plain | {cell(plain)} | | | | | |", flush=True)
    for processes in PROCESSES:
        own, peer = (score(mapctl, graph, run, processes) for run in (run_spread, run_dgpart))
        parhip = cell(score(mapctl, graph, run_parhip, processes)) if KAHIP.exists() else "-"
        print(
            f"| {graph.stem} | {processes} | {cell(own)} | {cell(peer)} | {parhip} "
            f"| {own[0] / peer[0]:.3f} | {own[1] / peer[1]:.2f} | {own[0] / plain[0]:.3f} |",
            flush=True,
        )


def main():
    mapctl = Path(sys.argv[1]).resolve()
    pattern = sys.argv[2] if len(sys.argv) > 2 else "mdual|social"
    print(
        "| graph | processes | mapctl-mpi | dgpart | ParHIP | cut over dgpart's "
        "| time over dgpart's | cut over plain's |\n" + "|---" * 8 + "|"
    )
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[3] if len(sys.argv) > 3 else scratch).resolve()
        for name, write in GRAPHS.items():
            graph = folder / f"{name}.graph"
            if re.fullmatch(pattern, name):
                if not graph.exists():
                    write(graph)
                print_rows(mapctl, graph)


if __name__ == "__main__":
    main()
