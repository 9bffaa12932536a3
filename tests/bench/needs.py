"""What --need costs: beside the same job without needs, and beside the optimum of small jobs.

Usage: needs.py MAPCTL
"""

import itertools
import json
import random
import resource
import subprocess
import sys

HOST = "pack:2 [numa(memory=128000000000)] l3:4 core:8 pu:1"
SMALL_JOBS = 300


def mapctl(*words, stdin=None):
    return subprocess.run(
        [sys.argv[1], *map(str, words), "-q"], input=stdin, capture_output=True, text=True
    )


def mapped(graph, *options):
    """The cost, that of the default order, and the CPU seconds; None if the job is refused."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    done = mapctl("map", "--threads=1", "--format=json", *options, stdin=graph)
    seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    if done.returncode:
        return None
    result = json.loads(done.stdout)
    return result["cost"], result["default_cost"], seconds


def large_jobs():
    graph = mapctl("pattern", "stencil", "--dims", "16x16x16").stdout
    print("| needs | hosts | gain over the default order | cost / cost without needs | CPU s |")
    print("|---|---|---|---|---|")
    for needs, hosts in (
        ("0:memory=200GB", 64),
        ("100:host=+n40", 64),
        ("0:host=+n40 1:host=+n3 2000:host=+n5", 64),
        ("0:alone", 65),
        ("0-63:memory=120GB", 64),
        ("0-255:cores=4", 76),
        ("0-4095:8:cores=4", 88),
    ):
        machine = "--topology", HOST, "--nodes", hosts
        free, _, free_seconds = mapped(graph, *machine)
        cost, default, seconds = mapped(graph, *machine, *(f"--need={n}" for n in needs.split()))
        print(
            f"| `{needs}` | {hosts} | {1 - cost / default:.0%} | {cost / free:.3f} "
            f"| {seconds:.1f} ({free_seconds:.1f} without) |"
        )


def least_cost(edges, cores, pinned, hosts, room):
    costs = (
        sum(weight * (1 if on[a] == on[b] else 10) for a, b, weight in edges)
        for on in itertools.product(range(hosts), repeat=len(cores))
        if on[0] == pinned
        and all(
            sum(cores[v] for v, h in enumerate(on) if h == host) <= room for host in range(hosts)
        )
    )
    return min(costs, default=None)


def small_jobs():
    draw, ranks, hosts = random.Random(1), 9, 3
    ratios, refused = [], 0
    for _ in range(SMALL_JOBS):
        cores = [draw.choice((1, 1, 2, 3, 4, 5)) for _ in range(ranks)]
        room = max(5, -(-sum(cores) // hosts) + draw.randrange(2))
        pairs = [(v, draw.randrange(v)) for v in range(1, ranks) for _ in range(2)]
        edges = [(a, b, draw.randint(1, 100)) for a, b in pairs]
        pinned = draw.randrange(hosts)
        best = least_cost(edges, cores, pinned, hosts, room)
        found = mapped(
            "".join(f"{a} {b} {weight}\n" for a, b, weight in edges),
            *("--input-format=edgelist", f"--hierarchy={hosts}:{room}", "--distances=10:1"),
            f"--need=0:host=+n{pinned}",
            *(f"--need={v}:cores={count}" for v, count in enumerate(cores)),
        )
        assert (best is None) == (found is None)
        refused += best is None
        ratios += [found[0] / best] if found else []
    print(
        f"{SMALL_JOBS} small jobs: {refused} rightly refused, {ratios.count(1)} optimal, "
        f"the worst {max(ratios) - 1:.1%} above the optimum"
    )


if __name__ == "__main__":
    large_jobs()
    small_jobs()
