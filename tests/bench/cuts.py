"""Measures `partition` beside gpmetis and KaHIP's kaffpa at 3% imbalance, as Markdown tables.

usage: python3 tests/bench/cuts.py build/mapctl [--memory] [--cases] [GRAPH...]

The graphs are METIS's example meshes (Debian's libmetis-doc), generated ones and any that are
named, taken without weights. Every figure is over gpmetis's on the same case; means are geometric,
and times are CPU times of whole processes. Cuts and sizes are recounted from the tools' files.
"""

import argparse
import math
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import geometric_mean

MESHES = Path("/usr/share/doc/libmetis-dev/examples/graphs")
KS = (2, 8, 64, 1024)
KAFFPA = shutil.which("kaffpa", path=os.environ.get("MAPCTL_TOOLS", "") + "/tools/bin")
KAFFPA = KAFFPA or shutil.which("kaffpa")
# The slow searches run on these only. 4elt is METIS's, not that of Walshaw's archive.
STRONG_CASES = {("4elt", 2), ("4elt", 8), ("4elt", 64), ("copter2", 2), ("copter2", 8)}


def geometric(n, rng):
    """Points in a square, joined within a radius that gives about 10 neighbours."""
    side = int(math.sqrt(n * math.pi / 10))
    cells = defaultdict(list)
    for v in range(n):
        x, y = rng.uniform(0, side), rng.uniform(0, side)
        for dx in (-1, 0, 1):
            for dy in (-1, 0, 1):
                near = cells[int(x) + dx, int(y) + dy]
                yield from ((u, v) for u, point in near if math.dist(point, (x, y)) < 1)
        cells[int(x), int(y)].append((v, (x, y)))


def power_law(n, rng):
    """Each new vertex joins a well-connected one, and two of that one's neighbours."""
    ends, near = [0], defaultdict(list, {0: [0]})
    for v in range(1, n):
        hub = rng.choice(ends)
        for u in {hub, *rng.choices(near[hub], k=2)}:
            yield u, v
            ends += (u, v)
            near[u].append(v)
            near[v].append(u)


def prepare(mapctl, folder, named):
    """Writes each graph as folder/NAME.graph."""

    def convert(name, data, *options):
        words = [mapctl, "convert", "-q", "--unweighted", "-o", folder / f"{name}.graph", *options]
        subprocess.run(words, input=data, check=True)

    for name in ("4elt", "copter2", "mdual"):
        if (MESHES / f"{name}.graph").exists():
            shutil.copy(MESHES / f"{name}.graph", folder)
    for name, dims in (("grid2d", "300x200"), ("grid3d", "50x40x30")):
        convert(name, subprocess.check_output([mapctl, "pattern", "stencil", "-q", "--dims", dims]))
    for name, edges in (("geometric", geometric), ("power-law", power_law)):
        text = "".join(f"{u} {v}\n" for u, v in edges(30000, random.Random(1)))
        convert(name, text.encode(), "--input-format", "edgelist")
    for path in named:
        convert(path.name.split(".")[0], None, "--relabel", path)


def neighbours(path):
    header, *rows = (line.split() for line in path.read_text().splitlines() if line[:1] != "%")
    step = 2 if header[2:] and int(header[2]) else 1
    return [[int(word) - 1 for word in row[::step]] for row in rows[: int(header[0])]]


def run(words):
    """The seconds, the CPU seconds and the peak memory of a process."""
    start = time.perf_counter()
    with subprocess.Popen(map(str, words), stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, words
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def commands(mapctl, path, k, out):
    ours = [mapctl, "partition", path, "-q", "-k", k, "--format", "parts", "-o", out]
    tools = {"gpmetis": ["gpmetis", path, k]}
    tools |= {effort: [*ours, "--effort", effort] for effort in ("fast", "default")}
    tools["default, imbalance 0"] = [*ours, "--imbalance", 0]
    if (path.stem, k) not in STRONG_CASES:
        return tools
    tools["strong"] = [*ours, "--effort", "strong"]
    for mode in ("eco", "strong") if KAFFPA else ():
        options = [f"--k={k}", f"--preconfiguration={mode}", f"--output_filename={out}"]
        tools[f"kaffpa {mode}"] = [KAFFPA, path, *options]
    return tools


def measure(mapctl, path, rows, k):
    """For each tool: the cut, the seconds, and whether the sizes are within 3% and none is 0."""
    out, results = Path(f"{path}.part.{k}"), {}
    most = max(-(-len(rows) // k), 103 * len(rows) // (100 * k))
    for tool, words in commands(mapctl, path, k, out).items():
        seconds = run(words)[1]
        if seconds < 0.1:
            seconds = min(seconds, run(words)[1], run(words)[1])
        part = out.read_text().split()
        cut = sum(part[u] != own for own, row in zip(part, rows, strict=True) for u in row) // 2
        sizes = Counter(part)
        results[tool] = cut, seconds, len(sizes) == k and max(sizes.values()) <= most
    return results


def table(title, cases):
    print(f"\n{title}, {len(cases)} cases\n")
    print(
        "| tool | mean cut | worst cut | mean CPU time | worst CPU time | invalid |\n"
        + "|---" * 6
        + "|"
    )
    for tool in (tool for tool in cases[0] if all(tool in case for case in cases)):
        cuts, times = ([case[tool][i] / case["gpmetis"][i] for case in cases] for i in (0, 1))
        print(
            f"| {tool} | {geometric_mean(cuts):.3f} | {max(cuts):.3f} "
            f"| {geometric_mean(times):.2f} | {max(times):.2f} "
            f"| {sum(not case[tool][2] for case in cases)} |"
        )


def memory(mapctl, folder):
    path = folder / "large.graph"
    run([mapctl, "pattern", "stencil", "-q", "--dims", "150x150x150", "-o", folder / "stencil"])
    run([mapctl, "convert", "-q", "--unweighted", folder / "stencil", "-o", path])
    print("\nA grid of 10 million edges, k = 64\n\n| tool | peak MB | seconds |\n|---|---|---|")
    for tool, words in list(commands(mapctl, path, 64, folder / "out").items())[:3]:
        seconds, _, peak = run(words)
        print(f"| {tool} | {peak / 1024:.0f} | {seconds:.1f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mapctl", type=Path)
    parser.add_argument("graphs", type=Path, nargs="*")
    parser.add_argument("--memory", action="store_true", help="measure memory instead")
    parser.add_argument("--cases", action="store_true", help="print every case too")
    args = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as name:
        if args.memory:
            return memory(args.mapctl, Path(name))
        prepare(args.mapctl, Path(name), args.graphs)
        cases = []
        for path in sorted(Path(name).glob("*.graph")):
            rows = neighbours(path)
            for k in KS:
                cases.append(measure(args.mapctl, path, rows, k))
                if args.cases:
                    cells = (f"{cut} in {s:.2f} s" for cut, s, _ in cases[-1].values())
                    print(f"- {path.stem}, k = {k}:", ", ".join(cells), flush=True)
    table("All graphs", cases)
    if few := [case for case in cases if "strong" in case]:
        table("The cases of the slow searches", few)


if __name__ == "__main__":
    main()
