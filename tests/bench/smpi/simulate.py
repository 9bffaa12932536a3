"""Runs MPI programs under SimGrid's SMPI with several placements, and compares their simulated
communication time with each other and with mapctl's prediction: see docs/simulation.md."""

import argparse
import hashlib
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from platforms import PLATFORMS, Platform
from results import PLACEMENTS, Run, plot, tables
from workloads import HERE, WORKLOADS, Job

DOCS = HERE.parents[2] / "docs"
SMPI_OPTIONS = [
    "--cfg=smpi/simulate-computation:no",
    "--cfg=smpi/privatization:no",  # the programs have no global variables
    "--cfg=maxmin/precision:1e-3",  # in bytes a second; the default fails on rounding
    "--log=root.thres:error",
]


def mapctl_hosts(job: Job, platform: Platform, *options: str) -> list[int]:
    for name, text in platform.files.items():
        (job.folder / name).write_text(text)
    wanted = [*platform.options, *options, "--format", "list"]
    cores = job.run(job.mapctl, "map", "traffic.graph", *wanted).split()
    return [int(core) // platform.cores for core in cores]


def score(job: Job, platform: Platform, hosts: list[int]) -> dict[str, float]:
    """What `mapctl eval` says of each rank on its host."""
    cores = [0] * len(hosts)
    for core, rank in enumerate(sorted(range(len(hosts)), key=hosts.__getitem__)):
        cores[rank] = core
    (job.folder / "cores").write_text("".join(f"{core}\n" for core in cores))
    mapping = ["--mapping", "cores", "--mapping-format", "list", *platform.options]
    scores = job.run(job.mapctl, "eval", "traffic.graph", *mapping, "--format", "json")
    return json.loads(scores)["mappings"][0]


def scotch_hosts(job: Job, platform: Platform) -> list[int]:
    """The cheapest of three settings at exact balance. Its sums have 32 bits: hence the unit."""
    edges = job.edges()
    unit = max(1, sum(weight for _, _, weight in edges) // (1 << 20))
    text = "".join(f"{a} {b} {max(1, weight // unit)}\n" for a, b, weight in edges)
    (job.folder / "scaled.edges").write_text(text)
    job.run(job.mapctl, "convert", "scaled.edges", "--ranks", job.ranks(), "-o", "traffic.grf")
    (job.folder / "machine.tgt").write_text(f"{platform.scotch}\n")
    mappings = []
    for flags in ("-cb", "-cbq", "-cq"):
        words = job.run("scotch_gmap", "-Cd", "-b0", flags, "traffic.grf", "machine.tgt").split()
        pairs = sorted(zip(map(int, words[1::2]), map(int, words[2::2]), strict=True))
        mappings.append([host for _, host in pairs])
    balanced = [m for m in mappings if max(map(m.count, range(platform.hosts))) == platform.cores]
    return min(balanced, key=lambda hosts: score(job, platform, hosts)["cost"])


def simulate(job: Job, platform: Platform, hosts: list[int], kept: Path) -> float:
    """A run whose inputs are all the same as an earlier one's is looked up in the folder `kept`."""
    program, *arguments = job.program
    inputs = platform.xml(), hosts, job.program, (job.folder / "traffic.graph").read_text()
    result = kept / hashlib.sha256(repr(inputs).encode()).hexdigest()
    if result.exists():
        return float(result.read_text())
    if not (job.folder / str(program)).exists():
        job.run("smpicc", "-O1", HERE / f"{program}.c", "-o", program)
    (job.folder / "platform.xml").write_text(platform.xml())
    (job.folder / "hosts").write_text("".join(f"n{host}\n" for host in hosts))
    launch = ["smpirun", "-np", len(hosts), "-platform", "platform.xml", "-hostfile", "hosts"]
    result.write_text(job.run(*launch, *SMPI_OPTIONS, f"./{program}", *arguments))
    return float(result.read_text())


def measure(job: Job, workload: str, platform: Platform, kept: Path) -> list[Run]:
    runs = []
    for placement, options in PLACEMENTS.items():
        if options is None:
            hosts = scotch_hosts(job, platform)
        else:
            hosts = mapctl_hosts(job, platform, *options)
        times = simulate(job, platform, hosts, kept), score(job, platform, hosts)["seconds"]
        runs.append(Run(platform.name, workload, len(hosts), placement, *times))
        print(runs[-1], file=sys.stderr)
    return runs


def measure_all(mapctl: Path, only: str, kept: Path | None) -> list[Run]:
    runs = []
    for workload, (prepare, *settings) in WORKLOADS.items():
        if isinstance(settings[0], Path) and not settings[0].exists():
            print(f"skipped {workload}: needs {settings[0]}", file=sys.stderr)
            continue
        with tempfile.TemporaryDirectory() as folder:
            job = Job(mapctl, Path(folder))
            prepare(job, *settings)
            for platform in (make(job.ranks()) for make in PLATFORMS):
                if re.search(only, f"{workload} on {platform.name}"):
                    runs += measure(job, workload, platform, kept or job.folder)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mapctl", type=Path)
    parser.add_argument("--only", default="", help="a pattern for 'WORKLOAD on PLATFORM'")
    parser.add_argument("--keep", type=Path, help="a folder that keeps simulated times for reuse")
    parser.add_argument("--write", action="store_true", help="replace the results in docs/")
    call = parser.parse_args()
    for tool in ("smpicc", "smpirun", "scotch_gmap", "gpmetis"):
        if not shutil.which(tool):
            sys.exit(f"needs {tool}; Debian's packages are libsimgrid-dev, scotch and metis")
    runs = measure_all(call.mapctl.resolve(), call.only, call.keep and call.keep.resolve())
    found = tables(runs)
    print("\n".join(found), end="")
    if not call.write:
        return
    if len(runs) < len(WORKLOADS) * len(PLATFORMS) * len(PLACEMENTS):
        sys.exit("--write needs every workload")
    page, following = DOCS / "simulation.md", iter(found)
    old = r"(?m)^\| (workload|network) \| (ranks|runs) .*\n(\|.*\n)*"
    page.write_text(re.sub(old, lambda _: next(following), page.read_text()))
    (DOCS / "prediction.svg").write_text(plot(runs))


if __name__ == "__main__":
    main()
