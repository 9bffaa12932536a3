"""Prints what `map --objective bottleneck` does to the busiest host, the cost and the time.

usage: bottleneck.py MAPCTL [OPTION]...

Each generated case is mapped with and without the objective, and recounted here. Needs NumPy.
"""

import sys
import tempfile
from math import prod
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from mapping import mapctl, quality_cases, row


def busiest_host(case, place):
    host = case.cores[place] // prod(case.arities[-2:])
    a, b = host[case.graph.a], host[case.graph.b]
    weight = case.graph.weight * (a != b)
    return np.bincount(np.r_[a, b], np.r_[weight, weight]).max()


def measure(case, folder, *options):
    place, seconds, _ = mapctl(*options, *sys.argv[2:])(case, folder)
    return np.array([busiest_host(case, place), case.cost(place), seconds])


def main():
    row("traffic", "busiest host", "cost", "time")
    print("|---" * 4 + "|")
    ratios = []
    for case in quality_cases(np.random.default_rng(1)):
        if len(case.arities) > 3:  # the file of the machine cannot tell switches from hosts
            continue
        with tempfile.TemporaryDirectory() as name:
            case.graph.write_metis(Path(name, "g.graph"))
            plain = measure(case, Path(name))
            ratios.append(measure(case, Path(name), "--objective", "bottleneck") / plain)
        row(case.name, *(f"{ratio:.3f}" for ratio in ratios[-1]))
    columns = np.transpose(ratios)
    row("mean", *(f"{geometric_mean(column):.3f}" for column in columns))
    row("highest", *(f"{column.max():.3f}" for column in columns))


if __name__ == "__main__":
    main()
