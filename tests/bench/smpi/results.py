"""The simulated runs as Markdown tables, and as a plot of predicted against simulated time."""

import math
from html import escape
from itertools import combinations, groupby
from statistics import geometric_mean
from typing import NamedTuple

PLACEMENTS = {
    "packed": ["--strategy", "packed"],
    "Scotch": None,
    "mapctl cost": ["--objective", "cost"],
    "mapctl time": ["--objective", "time"],
}
TOLERANCE, CLEAR_DIFFERENCE = 0.2, 1.1
COLOURS = "#0072b2", "#d55e00", "#cc79a7", "#009e73"


class Run(NamedTuple):
    platform: str
    workload: str
    ranks: int
    placement: str
    simulated: float
    predicted: float


def table(titles: list[str], rows: list[list[object]]) -> str:
    lines = [" | ".join(map(str, row)) for row in (titles, *rows)]
    head, *body = (f"| {line} |\n" for line in lines)
    return f"{head}|---|{'--:|' * (len(titles) - 1)}\n{''.join(body)}"


def by_platform(runs: list[Run]) -> dict[str, list[Run]]:
    return {run.platform: [r for r in runs if r.platform == run.platform] for run in runs}


def by_workload(runs: list[Run]) -> list[list[Run]]:
    return [list(same) for _, same in groupby(runs, key=lambda run: run[:2])]


def times(runs: list[Run]) -> str:
    rows: list[list[object]] = []
    gains = []
    for same in by_workload(runs):
        time = {run.placement: run.simulated for run in same}
        gains.append([time[peer] / time["mapctl time"] for peer in ("packed", "Scotch")])
        cells = [f"{1e6 * seconds:.0f}" for seconds in time.values()]
        rows.append([same[0].workload, same[0].ranks, *cells, *(f"{g:.2f}" for g in gains[-1])])
    means = [f"{geometric_mean(column):.2f}" for column in zip(*gains, strict=True)]
    rows.append(["geometric mean", *[""] * (1 + len(PLACEMENTS)), *means])
    return table(["workload", "ranks", *PLACEMENTS, "over packed", "over Scotch"], rows)


def accuracy(name: str, runs: list[Run]) -> list[object]:
    errors = [run.predicted / run.simulated - 1 for run in runs]
    pairs = [
        sorted(pair, key=lambda run: run.simulated)
        for same in by_workload(runs)
        for pair in combinations(same, 2)
    ]
    clear = [(a, b) for a, b in pairs if b.simulated > CLEAR_DIFFERENCE * a.simulated]
    right = sum(a.predicted < b.predicted for a, b in clear)
    near = sum(abs(error) <= TOLERANCE for error in errors)
    return [name, len(runs), near, f"{min(errors):+.0%} to {max(errors):+.0%}", len(clear), right]


def tables(runs: list[Run]) -> list[str]:
    """One for each platform, and then one of the predictions."""
    platforms = by_platform(runs)
    rows = [accuracy(*item) for item in (*platforms.items(), ("all", runs))]
    titles = ["network", "runs", "within 20%", "errors", "pairs 10% apart", "faster one picked"]
    return [*map(times, platforms.values()), table(titles, rows)]


def plot(runs: list[Run]) -> str:
    """The ratio of predicted to simulated time, over the simulated time. Both are logarithmic."""
    left, right, top, bottom = 70, 700, 50, 350
    first = math.floor(math.log10(min(run.simulated for run in runs)))
    last = math.ceil(math.log10(max(run.simulated for run in runs)))
    ratios = [run.predicted / run.simulated for run in runs]
    low, high = min(0.5, min(ratios) / 1.05), max(1.5, max(ratios) * 1.05)

    def x(seconds: float) -> str:
        return f"{left + (right - left) * (math.log10(seconds) - first) / (last - first):.1f}"

    def y(ratio: float) -> str:
        return f"{bottom - (bottom - top) * math.log(ratio / low) / math.log(high / low):.1f}"

    band = f"M{left} {y(1 + TOLERANCE)}H{right}V{y(1 - TOLERANCE)}H{left}z"
    parts = [
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 730 400" font-family="sans-serif"'
        ' font-size="13">',
        "<title>Predicted over simulated communication time, for every run</title>",
        f'<rect width="730" height="400" fill="white"/><path d="{band}" fill="#eee"/>',
        f'<path d="M{left} {y(1)}H{right}M{left} {top}V{bottom}H{right}"'
        ' fill="none" stroke="#777"/>',
        f'<text x="{(left + right) / 2}" y="390" text-anchor="middle">simulated time</text>',
        '<text transform="translate(20 200) rotate(-90)" text-anchor="middle">'
        "predicted / simulated</text>",
    ]
    for ratio in (r for r in (0.3, 0.5, 0.65, 0.8, 1, 1.2, 1.5, 2, 3) if low <= r <= high):
        parts.append(f'<text x="{left - 8}" y="{y(ratio)}" dy="4" text-anchor="end">{ratio}</text>')
    for power in range(first, last + 1):
        label = f"{10.0 ** (power + 3):g} ms"
        parts.append(f'<text x="{x(10.0**power)}" y="370" text-anchor="middle">{label}</text>')
    for i, (name, own) in enumerate(by_platform(runs).items()):
        parts.append(f'<g fill="{COLOURS[i]}"><circle cx="{left + 10 + 140 * i}" cy="25" r="4"/>')
        parts.append(f'<text x="{left + 20 + 140 * i}" y="29">{name}</text>')
        parts += [
            f'<circle cx="{x(run.simulated)}" cy="{y(run.predicted / run.simulated)}" r="3"'
            f' opacity="0.7"><title>{escape(run.workload)}, {run.placement}</title></circle>'
            for run in own
        ]
        parts.append("</g>")
    return "\n".join([*parts, "</svg>\n"])
