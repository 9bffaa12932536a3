"""Cost and time of `mapctl partition` onto a machine, over Scotch's, on generated meshes.

usage: meshes.py MAPCTL

Needs NumPy, GNU time and Scotch. Both tools get 3% imbalance, and every cost is recounted here.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import geometric_mean

import graphs
import numpy as np
from mapping import Case, colons, row, run

EFFORTS = ("default", "strong")


def cases(rng):
    """Yields each case with the loads of its vertices."""
    plane = graphs.particles(rng, 30_000, 2, 10)
    yield Case("2D points", plane, (4, 4, 4)), np.ones(plane.n, int)
    space = graphs.particles(rng, 30_000)
    yield Case("3D points, loads of 1 to 5", space, (4, 2, 16)), rng.integers(1, 6, space.n)
    box = graphs.halo(rng, (40, 30, 25))
    yield (
        Case("3D grid, a fifth 10 times as heavy", box, (6, 2, 8)),
        np.repeat([10, 1], [6000, 24000]),
    )


def measure(case, loads, folder):
    """Each effort's cost and seconds over Scotch's."""
    case.graph.write_metis(folder / "g.graph", loads)
    subprocess.run(["gcv", "-ic", "g.graph", "g.grf"], cwd=folder, check=True)
    target = case.write_target(folder / "m.tgt", len(case.cores))
    scotch_seconds, _ = run(folder, "scotch_gmap", "g.grf", target, "out", "-Cd", "-b0.03", "-cb")
    scotch_cost = case.cost(np.loadtxt(folder / "out", int, skiprows=1)[:, 1], shared=True)
    words = [Path(sys.argv[1]).resolve(), "partition", "g.graph", "--format", "parts", "-o", "out"]
    machine = ["--hierarchy", colons(case.arities), "--distances", colons(case.distances)]
    for effort in EFFORTS:
        seconds, _ = run(folder, *words, *machine, "--effort", effort)
        part = np.loadtxt(folder / "out", int)
        assert np.bincount(part, loads).max() <= 1.03 * loads.sum() / len(case.cores)
        yield case.cost(part, shared=True) / scotch_cost
        yield seconds / scotch_seconds


def main():
    row("mesh", "machine", *(f"{effort} {what}" for effort in EFFORTS for what in ("cost", "time")))
    print("|---" * (2 + 2 * len(EFFORTS)) + "|")
    results = []
    for case, loads in cases(np.random.default_rng(1)):
        with tempfile.TemporaryDirectory() as name:
            results.append(list(measure(case, loads, Path(name))))
        row(case.name, colons(case.arities), *(f"{ratio:.2f}" for ratio in results[-1]))
    row("mean", "", *(f"{geometric_mean(column):.2f}" for column in np.transpose(results)))


if __name__ == "__main__":
    main()
