"""The simulated jobs: each writes its traffic in bytes, and names the program that sends it."""

import array
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
RECORDED = HERE.parents[3] / "shared/real/graphs"
MESHES = Path("/usr/share/doc/libmetis-dev/examples/graphs")
KIB, MIB = 1 << 10, 1 << 20
Pairs = list[tuple[int, int, int, int]]  # two ranks, and the bytes that each sends in a step


class Job:
    """One workload in a folder of its own. Its traffic is the file traffic.graph."""

    def __init__(self, mapctl: Path, folder: Path) -> None:
        self.mapctl, self.folder = mapctl, folder
        self.program: list[object] = []

    def run(self, *words: object) -> str:
        command = [str(word) for word in words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
        return done.stdout

    def ranks(self) -> int:
        lines = (self.folder / "traffic.graph").read_text().splitlines()
        return int(next(line for line in lines if line[0] != "%").split()[0])

    def pattern(self, *words: object) -> None:
        self.run(self.mapctl, "pattern", *words, "-o", "traffic.graph")

    def edges(self) -> list[list[int]]:
        text = self.run(self.mapctl, "convert", "traffic.graph", "--format", "edgelist")
        return [[*map(int, line.split())] for line in text.splitlines() if line[0].isdigit()]

    def exchange(self, pairs: Pairs, ranks: int, steps: int) -> None:
        """With several steps, the graph is a recording, which has directions and counts."""
        numbers = [len(pairs), *(number for pair in pairs for number in pair)]
        (self.folder / "pairs").write_bytes(array.array("i", numbers).tobytes())
        self.program = ["exchange", "pairs", steps]
        lines = [f"{a} {b} {steps * (out + back)}" for a, b, out, back in pairs]
        if steps > 1:
            sends = [s for a, b, out, back in pairs for s in ((a, b, out), (b, a, back)) if s[2]]
            comments = [f"# sends {a} {b} {steps * size} {steps}" for a, b, size in sends]
            lines = ["# mapctl-recorded 1", "# wall-seconds 1", *comments, "# end", *lines]
        (self.folder / "traffic.edges").write_text("\n".join([*lines, ""]))
        self.run(self.mapctl, "convert", "traffic.edges", "--ranks", ranks, "-o", "traffic.graph")


def halo(job: Job, dims: str, periodic: bool, face: int = 256 * KIB) -> None:
    steps = 2  # as in halo.c
    job.pattern("stencil", "--dims", dims, *["--periodic"] * periodic, "--bytes", steps * face)
    job.program = ["halo", *dims.split("x"), int(periodic), face]


def transpose(job: Job, rows: int, columns: int) -> None:
    ranks, size = rows * columns, 2 * MIB
    lines = [
        f"{a} {b} {2 * size // (columns if a // columns == b // columns else rows)}\n"
        for a in range(ranks)
        for b in range(a)
        if a // columns == b // columns or a % columns == b % columns
    ]
    (job.folder / "traffic.edges").write_text("".join(lines))
    job.run(job.mapctl, "convert", "traffic.edges", "-o", "traffic.graph")
    job.program = ["transpose", columns, size]


def replay(job: Job, source: Path, ranks: int, each: int = MIB, steps: int = 1) -> None:
    """Scales the traffic so that a rank sends `each` bytes in a step, on average."""
    job.run(job.mapctl, "convert", source, "--ranks", ranks, "-o", "traffic.graph")
    edges = job.edges()
    factor = ranks * each / (2 * sum(weight for _, _, weight in edges))
    sizes = [(a, b, max(1, round(factor * weight))) for a, b, weight in edges]
    job.exchange([(a, b, size, size) for a, b, size in sizes], ranks, steps)


def mesh(job: Job, source: Path, ranks: int, each: int = MIB, steps: int = 1) -> None:
    """The traffic between the subdomains that gpmetis cuts a mesh into, in its numbering."""
    shutil.copy(source, job.folder / "mesh")
    job.run("gpmetis", "mesh", ranks)
    part = (job.folder / f"mesh.part.{ranks}").read_text().split()
    rows = source.read_text().splitlines()[1:]
    arcs = Counter((part[v], part[int(u) - 1]) for v, row in enumerate(rows) for u in row.split())
    edges = job.folder / "mesh.edges"
    edges.write_text("".join(f"{a} {b} {count}\n" for (a, b), count in arcs.items()))
    replay(job, edges, ranks, each, steps)


def upwind(job: Job, dims: str, size: int, steps: int) -> None:
    """A stencil whose data flows one way only."""
    job.pattern("stencil", "--dims", dims)
    pairs = [(min(a, b), max(a, b), size, 0) for a, b, _ in job.edges()]
    job.exchange(pairs, job.ranks(), steps)


Workload = tuple[Callable[..., None], *tuple[object, ...]]

WORKLOADS: dict[str, Workload] = {
    "3D halo": (halo, "16x8x8", False),
    "3D halo, periodic": (halo, "16x8x8", True),
    "mesh 4elt": (mesh, MESHES / "4elt.graph", 512),
    "mesh copter2": (mesh, MESHES / "copter2.graph", 256),
    "mesh mdual": (mesh, MESHES / "mdual.graph", 256),
    "pencil transpose": (transpose, 16, 16),
    "NAS MG replay": (replay, RECORDED / "npb-mg-1024.graph", 1024),
    "mesh 4elt, small messages": (mesh, MESHES / "4elt.graph", 256, 16 * KIB, 3),
    "2D upwind": (upwind, "32x16", 32 * KIB, 3),
}
