"""Runs MPI programs under SimGrid's SMPI with several placements, and prints a Markdown table of
their simulated communication time. docs/simulation.md has the method."""

import argparse
import array
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
MANUAL = ROOT / "docs/simulation.md"
RECORDED = ROOT.parent / "shared/real/graphs"
MESHES = Path("/usr/share/doc/libmetis-dev/examples/graphs")

HOST_CORES, SWITCH_HOSTS = 64, 4  # as in platform.xml
FACE_BYTES, PENCIL_BYTES, BYTES_PER_RANK = 1 << 18, 1 << 21, 1 << 20
SMPI_OPTIONS = [
    "--cfg=smpi/simulate-computation:no",
    "--cfg=smpi/privatization:no",  # the programs have no global variables
    "--cfg=maxmin/precision:1e-3",  # in bytes a second; the default fails on rounding
    "--log=root.thres:error",
]
PLACEMENTS = {
    "packed": ["--strategy", "packed"],
    "round-robin": ["--strategy", "round-robin"],
    "Scotch": None,
    "mapctl": [],
    "mapctl bottleneck": ["--objective", "bottleneck"],
}


class Job:
    """One workload in a folder of its own. Its traffic is the file traffic.graph."""

    def __init__(self, mapctl: Path, folder: Path) -> None:
        self.mapctl, self.folder = mapctl, folder
        self.program: list[object] = []
        self.simulated: dict[str, float] = {}  # seconds, by host file

    def run(self, *words: object) -> str:
        command = [str(word) for word in words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def ranks(self) -> int:
        return int((self.folder / "traffic.graph").read_text().split(maxsplit=1)[0])

    def machine(self) -> list[str]:
        switches = self.ranks() // (HOST_CORES * SWITCH_HOSTS)
        hosts = f"n[0-{switches * SWITCH_HOSTS - 1}]"
        return ["--hierarchy", f"{switches}:{SWITCH_HOSTS}:2:{HOST_CORES // 2}", "--hosts", hosts]

    def compile(self) -> None:
        self.run("smpicc", "-O1", HERE / f"{self.program[0]}.c", "-o", self.program[0])

    def map(self, *options: str) -> str:
        """Each rank's core, one on a line."""
        wanted = [*self.machine(), *options, "--format", "list"]
        return self.run(self.mapctl, "map", "traffic.graph", *wanted)

    def score(self, cores: str) -> dict[str, Any]:
        (self.folder / "cores").write_text(cores)
        mapping = ["--mapping", "cores", "--mapping-format", "list", *self.machine()]
        scores = self.run(self.mapctl, "eval", "traffic.graph", *mapping, "--format", "json")
        return json.loads(scores)["mappings"][0]


def halo(job: Job, dims: str, periodic: bool) -> None:
    wraps = ["--periodic"] if periodic else []
    job.run(job.mapctl, "pattern", "stencil", "--dims", dims, *wraps, "-o", "traffic.graph")
    job.program = ["halo", *dims.split("x"), int(periodic), FACE_BYTES]


def transpose(job: Job, dims: str) -> None:
    job.run(job.mapctl, "pattern", "pencil", "--dims", dims, "-o", "traffic.graph")
    job.program = ["transpose", dims.split("x")[1], PENCIL_BYTES]


def replay(job: Job, source: Path, ranks: int) -> None:
    """Scales the traffic so that a rank sends BYTES_PER_RANK on average."""
    job.run(job.mapctl, "convert", source, "--ranks", ranks, "-o", "traffic.graph")
    edges = job.run(job.mapctl, "convert", "traffic.graph", "--format", "edgelist")
    pairs = [[*map(int, line.split())] for line in edges.splitlines() if line[0].isdigit()]
    factor = ranks * BYTES_PER_RANK / (2 * sum(weight for _, _, weight in pairs))
    numbers = [n for a, b, weight in pairs for n in (a, b, max(1, round(factor * weight)))]
    (job.folder / "pairs").write_bytes(array.array("i", [len(pairs), *numbers]).tobytes())
    job.program = ["exchange", "pairs"]


def mesh(job: Job, source: Path, ranks: int) -> None:
    """The traffic between the subdomains that gpmetis cuts a mesh into, in its numbering."""
    shutil.copy(source, job.folder / "mesh")
    job.run("gpmetis", "mesh", ranks)
    part = (job.folder / f"mesh.part.{ranks}").read_text().split()
    rows = source.read_text().splitlines()[1:]
    arcs = Counter((part[v], part[int(u) - 1]) for v, row in enumerate(rows) for u in row.split())
    edges = job.folder / "mesh.edges"
    edges.write_text("".join(f"{a} {b} {count}\n" for (a, b), count in arcs.items()))
    replay(job, edges, ranks)


WORKLOADS: dict[str, tuple[Callable[..., None], ...]] = {
    "3D halo": (halo, "16x8x8", False),
    "3D halo, periodic": (halo, "16x8x8", True),
    "mesh 4elt": (mesh, MESHES / "4elt.graph", 512),
    "mesh copter2": (mesh, MESHES / "copter2.graph", 512),
    "mesh mdual": (mesh, MESHES / "mdual.graph", 1024),
    "pencil transpose": (transpose, "32x16"),
    "NAS MG replay": (replay, RECORDED / "npb-mg-1024.graph", 1024),
    "NAS CG replay": (replay, RECORDED / "npb-cg-1024.graph", 1024),
    "miniAMR replay": (replay, RECORDED / "miniamr-1000.graph", 1024),
}


def scotch_cores(job: Job) -> str:
    """The cheaper of two settings at exact balance, given the distances that mapctl uses."""
    tree = job.score("".join(f"{core}\n" for core in range(job.ranks())))
    distances = [level["distance"] for level in tree["levels"]]
    arities = [arity for arity in job.machine()[1].split(":") if arity != "1"]
    links = zip(arities, distances, [*distances[1:], 0], strict=True)
    levels = " ".join(f"{arity} {round(above - below)}" for arity, above, below in links)
    (job.folder / "machine.tgt").write_text(f"tleaf {len(arities)} {levels}\n")
    job.run(job.mapctl, "convert", "traffic.graph", "-o", "traffic.grf")
    mappings = []
    for flags in ("-cb", "-cbq"):
        words = job.run("scotch_gmap", "-Cd", "-b0", flags, "traffic.grf", "machine.tgt").split()
        pairs = sorted(zip(map(int, words[1::2]), words[2::2], strict=True))
        mappings.append("".join(f"{core}\n" for _, core in pairs))
    return min(mappings, key=lambda cores: job.score(cores)["cost"])


def simulate(job: Job, cores: str) -> float:
    hosts = "".join(f"n{int(core) // HOST_CORES}\n" for core in cores.split())
    if hosts in job.simulated:
        return job.simulated[hosts]
    (job.folder / "hosts").write_text(hosts)
    launch = ["smpirun", "-np", job.ranks(), "-platform", HERE / "platform.xml"]
    program, *arguments = job.program
    printed = job.run(*launch, "-hostfile", "hosts", *SMPI_OPTIONS, f"./{program}", *arguments)
    return job.simulated.setdefault(hosts, float(printed))


def measure(mapctl: Path, name: str, verbose: bool) -> str:
    prepare, *settings = WORKLOADS[name]
    if isinstance(settings[0], Path) and not settings[0].exists():
        print(f"skipped {name}: needs {settings[0]}", file=sys.stderr)
        return ""
    with tempfile.TemporaryDirectory() as folder:
        job = Job(mapctl, Path(folder))
        prepare(job, *settings)
        job.compile()
        seconds = {}
        for placement, options in PLACEMENTS.items():
            cores = scotch_cores(job) if options is None else job.map(*options)
            seconds[placement] = simulate(job, cores)
            if verbose:
                score = job.score(cores)
                figures = f"cost {score['cost']}, busiest host {score['busiest_host_traffic']}"
                print(f"{name}, {placement}: {seconds[placement]} s, {figures}", file=sys.stderr)
        cells = [name, job.ranks(), *(f"{1e3 * time:.2f}" for time in seconds.values())]
    cells += [f"{seconds[peer] / seconds['mapctl']:.2f}" for peer in ("packed", "Scotch")]
    return f"| {' | '.join(map(str, cells))} |\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mapctl", type=Path)
    parser.add_argument("--only", default="", help="the workloads whose name holds this text")
    parser.add_argument("--write", action="store_true", help=f"replace the table in {MANUAL.name}")
    parser.add_argument("--verbose", action="store_true", help="show each placement's scores")
    call = parser.parse_args()
    for tool in ("smpicc", "smpirun", "scotch_gmap", "gpmetis"):
        if not shutil.which(tool):
            sys.exit(f"needs {tool}; Debian's packages are libsimgrid-dev, scotch and metis")
    names = [name for name in WORKLOADS if call.only in name]
    with ThreadPoolExecutor(2) as pool:
        rows = list(
            pool.map(lambda name: measure(call.mapctl.resolve(), name, call.verbose), names)
        )
    titles = ["workload", "ranks", *PLACEMENTS, "speed-up over packed", "over Scotch"]
    table = f"| {' | '.join(titles)} |\n|---|{'--:|' * (len(titles) - 1)}\n{''.join(rows)}"
    print(table, end="")
    if call.write:
        if sum(map(bool, rows)) < len(WORKLOADS):
            sys.exit("--write needs every workload")
        MANUAL.write_text(
            re.sub(r"(?m)^\| workload \| ranks .*\n(\|.*\n)*", table, MANUAL.read_text())
        )


if __name__ == "__main__":
    main()
