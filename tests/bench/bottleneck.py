"""Prints what `map --objective bottleneck` does to the busiest host and to the cost.

Each case is mapped with and without the objective, and `mapctl eval` scores both mappings.
"""

import argparse
import csv
import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IRREGULAR = ("planted", "power-law", "particles", "4elt", "copter2", "delaunay", "mdual")


def measure(mapctl: Path, graph: Path, machine: list[str], options: list[str]) -> list[float]:
    """Returns the busiest host's traffic, the cost and the seconds that mapping took."""
    with tempfile.TemporaryDirectory() as folder:
        mapping = Path(folder, "job.map")
        start = time.perf_counter()
        subprocess.run([mapctl, "map", graph, "-q", "-o", mapping, *machine, *options], check=True)
        seconds = time.perf_counter() - start
        words = [mapctl, "eval", graph, "-q", "--mapping", mapping, "--format", "json", *machine]
        score = json.loads(subprocess.check_output(words))
    return [score["mappings"][0]["busiest_host_traffic"], score["cost"], seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `map`.")
    parser.add_argument("mapctl", type=Path)
    parser.add_argument("--cases", type=Path, default=ROOT.parent / "shared/bench/cases.tsv")
    args, options = parser.parse_known_args()
    if not args.cases.exists():
        print(f"skipped: needs {args.cases}")
        return
    print("| case | busiest host | cost | seconds |\n|---|---|---|---|")
    ratios = []
    for case in csv.DictReader(args.cases.read_text().splitlines(), delimiter="\t"):
        if not case["name"].startswith(IRREGULAR):
            continue
        graph = args.cases.parent / "graphs" / f"{case['name']}.graph.gz"
        machine = ["--hierarchy", case["hierarchy"], "--distances", case["distances"]]
        plain = measure(args.mapctl, graph, machine, options)
        relieved = measure(args.mapctl, graph, machine, [*options, "--objective", "bottleneck"])
        busiest, cost = relieved[0] / plain[0], relieved[1] / plain[1]
        ratios.append((busiest, cost))
        print(f"| {case['name']} | {busiest:.3f} | {cost:.3f} | {relieved[2]:.1f} |", flush=True)
    busiest, cost = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    print(f"| geometric mean | {busiest:.3f} | {cost:.3f} | |")


if __name__ == "__main__":
    main()
