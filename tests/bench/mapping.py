"""Cost, time and peak memory of `mapctl map` on generated traffic, beside the installed peers.

usage: mapping.py MAPCTL quality|scale [PLOT.svg]

Needs NumPy and GNU time; the plot needs Matplotlib. Every cost is recounted here. A peer that puts
two ranks on one core has its ranks laid out in the order of the cores that it chose.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from math import prod
from pathlib import Path
from statistics import geometric_mean

import graphs
import numpy as np

DISTANCES = (200, 100, 10, 1)
KAHIP_SECONDS = 15


@dataclass
class Case:
    name: str
    graph: graphs.Graph
    arities: tuple
    cores: np.ndarray = None  # the leaves that exist, ascending; by default all

    def __post_init__(self):
        self.distances = DISTANCES[-len(self.arities) :]
        self.regular = self.cores is None and self.graph.n == prod(self.arities)
        if self.cores is None:
            self.cores = np.arange(prod(self.arities))

    def cost(self, place, shared=False):
        """`place` indexes `cores`."""
        assert shared or len(np.unique(place)) == self.graph.n
        a, b = self.cores[place[self.graph.a]], self.cores[place[self.graph.b]]
        distance = np.zeros(len(a), np.int64)
        for level in reversed(range(len(self.arities))):
            size = prod(self.arities[level + 1 :])
            distance[a // size != b // size] = self.distances[level]
        return int(distance @ self.graph.weight)

    def write_target(self, path, count):
        steps = -np.diff([*self.distances, 0])
        text = f"tleaf {len(steps)} " + " ".join(
            f"{a} {s}" for a, s in zip(self.arities, steps, strict=True)
        )
        subset = f"sub {count} {' '.join(map(str, self.cores[:count]))}\n"
        path.write_text(("" if self.regular else subset) + text + "\n")
        return path


def run(folder, *words):
    """Returns seconds and peak MB. A quick program gets the best of three runs."""
    best, spent = float("inf"), 0
    for _ in range(3):
        start = time.perf_counter()
        command = ["time", "-f", "%M", "-o", "memory", *map(str, words)]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        best = min(best, time.perf_counter() - start)
        spent += best
        if spent > 2:
            break
    return best, int((folder / "memory").read_text()) / 1000


def in_order_of(key):
    return np.argsort(np.argsort(key, kind="stable"))


def colons(numbers):
    return ":".join(map(str, numbers))


def mapctl(*options):
    def tool(case, folder):
        machine = case.write_target(folder / "all.tgt", len(case.cores))
        words = ["map", "g.graph", "--topology", machine, "--format", "list", "-o", "out"]
        used = run(folder, Path(sys.argv[1]).resolve(), *words, *options)
        return np.loadtxt(folder / "out", int), *used

    return tool


def scotch(case, folder):
    """Scotch spreads ranks over all that it is given, so it gets just the first cores."""
    subprocess.run(["gcv", "-ic", "g.graph", "g.grf"], cwd=folder, check=True)
    target = case.write_target(folder / "first.tgt", case.graph.n)
    used = run(folder, "scotch_gmap", "g.grf", target, "out", "-Cd", "-b0", "-cb")
    return in_order_of(np.loadtxt(folder / "out", int, skiprows=1)[:, 1]), *used


def gpmetis(case, folder):
    """Recursive bisection into the lowest groups of cores, whose numbers keep halves together."""
    parts = prod(case.arities[:-1])
    used = run(folder, "gpmetis", "-ptype=rb", "g.graph", parts)
    return in_order_of(np.loadtxt(folder / f"g.graph.part.{parts}", int)), *used


def kahip(case, folder):
    options = {
        "preconfiguration": "strong",
        "imbalance": 0,
        "hierarchy_parameter_string": colons(reversed(case.arities)),
        "distance_parameter_string": colons(reversed(case.distances)),
        "output_filename": "out",
    }
    words = [f"--{name}={value}" for name, value in options.items()]
    try:
        used = run(folder, "timeout", KAHIP_SECONDS, "global_multisection", "g.graph", *words)
    except subprocess.CalledProcessError:
        return None
    return in_order_of(np.loadtxt(folder / "out", int)), *used


EFFORTS = {effort: mapctl("--effort", effort) for effort in ("fast", "default", "strong")}
PEERS = {
    name: tool
    for name, program, tool in [
        ("Scotch", "scotch_gmap", scotch),
        ("gpmetis", "gpmetis", gpmetis),
        ("KaHIP", "global_multisection", kahip),
    ]
    if shutil.which(program)
}


def uneven(rng, arities, count):
    """`count` cores, from hosts that each lack a random share of theirs."""
    per_host = prod(arities[-2:])
    kept = np.repeat(rng.uniform(0.3, 1, prod(arities[:-2])), per_host)
    return np.sort(np.argsort(rng.random(len(kept)) / kept)[:count])


def quality_cases(rng):
    def halo(*sides, corners=False):
        return graphs.shuffled(graphs.halo(rng, sides, corners), rng)

    yield Case("2D halo in order", graphs.halo(rng, (32, 24)), (12, 2, 32))
    yield Case("3D halo", halo(16, 8, 12), (4, 6, 2, 32))
    yield Case("3D halo, corners", halo(10, 10, 9, corners=True), (25, 2, 18))
    yield Case("pencil FFT", graphs.pencil(rng, 24, 32), (8, 2, 48))
    yield Case("2D particles", graphs.particles(rng, 1152, 2, 8), (24, 2, 24))
    yield Case("3D particles", graphs.particles(rng, 2048), (4, 8, 2, 32))
    yield Case("power law", graphs.power_law(rng, 1536), (16, 2, 48))
    yield Case("dense", graphs.dense(rng, 384, 48), (8, 2, 24))
    hosts = (4, 12, 2, 24)
    yield Case("3D halo, uneven hosts", halo(12, 12, 10), hosts, uneven(rng, hosts, 1440))
    yield Case(
        "particles, uneven hosts", graphs.particles(rng, 1500), hosts, uneven(rng, hosts, 1500)
    )
    yield Case("3D halo, spare cores", halo(11, 10, 9), (32, 2, 24))
    yield Case("particles, spare cores", graphs.particles(rng, 1700), hosts)


def scale_cases(rng):
    for sides in (32, 32, 16), (64, 64, 64), (128, 128, 64):
        n = prod(sides)
        yield Case("3D halo", graphs.shuffled(graphs.halo(rng, sides), rng), (n // 128, 2, 64))
        if n < 10**6:
            yield Case("3D particles", graphs.particles(rng, n), (n // 128, 2, 64))


def measure(case, tools):
    """Each tool's cost over the default order's, seconds and MB."""
    with tempfile.TemporaryDirectory() as name:
        case.graph.write_metis(Path(name, "g.graph"))
        packed = case.cost(np.arange(case.graph.n))
        found = {title: tool(case, Path(name)) for title, tool in tools.items()}
    found = {title: result for title, result in found.items() if result}
    return {title: (case.cost(place) / packed, *used) for title, (place, *used) in found.items()}


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def tabulate(cases, tools, takes):
    """Prints a row for each case, with costs over that of the first tool that takes it."""
    row("traffic", "ranks", *tools)
    print("|---" * (len(tools) + 2) + "|")
    results = []
    for case in cases:
        found = measure(case, {name: tool for name, tool in tools.items() if takes(case, name)})
        unit = next(iter(found.values()))[0]
        cells = {k: f"{c / unit:.3f}, {s:.3g} s, {mb:.0f} MB" for k, (c, s, mb) in found.items()}
        row(case.name, f"{case.graph.n:,}", *(cells.get(name, "-") for name in tools))
        results.append(found)
    return results


def over_scotch(results, name):
    return [[r[name][i] / r["Scotch"][i] for r in results if name in r] for i in (1, 0)]


def plot(results, tools, path):
    from matplotlib import pyplot

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "mapctl"})
    figure, axes = pyplot.subplots(figsize=(7.5, 4.2), layout="constrained")
    colours = ["#000000", "#E69F00", "#CC79A7", "#56B4E9", "#0072B2", "#009E73"]
    for name, colour, marker in zip(tools, colours, "XvsoD^", strict=False):
        times, costs = over_scotch(results, name)
        axes.scatter(times, costs, 14, colour, marker, alpha=0.5, linewidths=0)
        label = f"mapctl {name}" if name in EFFORTS else name
        means = geometric_mean(times), geometric_mean(costs)
        axes.scatter(*means, 110, colour, marker, label=label)
    axes.set(xscale="log", xlabel="time over Scotch's", ylabel="cost over Scotch's")
    axes.set_title("Small marks are cases, large ones their geometric means", fontsize=10)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})


def quality(rng):
    tools = PEERS | EFFORTS
    only_regular = ("gpmetis", "KaHIP")
    results = tabulate(quality_cases(rng), tools, lambda c, n: c.regular or n not in only_regular)
    if "Scotch" not in tools:
        return
    finished = [name for name in tools if any(name in found for found in results)]
    means = {name: map(geometric_mean, over_scotch(results, name)) for name in finished}
    cells = {name: f"{cost:.3f}, time {seconds:.2f}" for name, (seconds, cost) in means.items()}
    row("mean over Scotch", "", *(cells.get(name, "-") for name in tools))
    if len(sys.argv) > 3:
        plot(results, finished, sys.argv[3])


def scale(rng):
    tools = {"2 threads": mapctl("--threads", 2), "1 thread": mapctl("--threads", 1)}
    tabulate(scale_cases(rng), tools, lambda case, name: case.graph.n < 10**6 or name != "1 thread")


if __name__ == "__main__":
    {"quality": quality, "scale": scale}[sys.argv[2]](np.random.default_rng(1))
