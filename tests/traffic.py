"""What the tests of patterns, monitoring files and record share."""

import os
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, clean_environment


def read_metis(text):
    """The rank count and {(low, high): weight} of a METIS file whose rows must agree."""
    header, *rows = [line.split() for line in text.splitlines() if not line.startswith("%")]
    weighted = len(header) > 2 and header[2].endswith("1")
    arcs = {}
    for rank, row in enumerate(rows):
        numbers = [int(word) for word in row]
        peers, weights = (numbers[::2], numbers[1::2]) if weighted else (numbers, [1] * len(row))
        arcs |= {(rank, peer - 1): weight for peer, weight in zip(peers, weights, strict=True)}
    assert all(arcs.get((b, a)) == weight for (a, b), weight in arcs.items()), text
    assert (len(rows), len(arcs)) == (int(header[0]), 2 * int(header[1])), text
    return len(rows), {(a, b): weight for (a, b), weight in arcs.items() if a < b}


def pair_up(sends):
    """Adds (from, to, weight) triples up as a graph does."""
    pairs = Counter()
    for sender, receiver, weight in sends:
        if sender != receiver and weight:
            pairs[min(sender, receiver), max(sender, receiver)] += weight
    return dict(pairs)


def read_comments(text):
    """What a recorded graph's comments hold: {key: number}, and {(from, to): (bytes, messages)}."""
    figures, sends = {}, {}
    for line in text.splitlines():
        match line.split():
            case ["%" | "#", "sends", sender, *rest]:
                for i in range(0, len(rest), 3):
                    sends[int(sender), int(rest[i])] = int(rest[i + 1]), int(rest[i + 2])
            case ["%" | "#", key, number]:
                figures[key] = float(number)
    return figures, sends


def add_up(sends):
    """Adds (from, to, bytes, messages) up as those comments do."""
    sizes, counts = Counter(), Counter()
    for sender, receiver, size, count in sends:
        sizes[sender, receiver] += size
        counts[sender, receiver] += count
    return {pair: (sizes[pair], counts[pair]) for pair in counts}


@dataclass
class MPI:
    mpicc: str
    mpirun: str
    mpifort: str = ""
    flags: tuple = ()

    def exists(self):
        return shutil.which(self.mpicc) and shutil.which(self.mpirun)

    def compile(self, name, folder):
        """Builds tests/launch/NAME.c."""
        return self.build(self.mpicc, ROOT / f"tests/launch/{name}.c", Path(folder) / name)

    def build(self, compiler, source, program, *flags):
        words = [compiler, "-w", "-pthread", *flags, source, "-o", program, *self.flags]
        subprocess.run(words, check=True, env=clean_environment(**self.ENVIRONMENT))
        return program


class OpenMPI(MPI):
    ENVIRONMENT = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_mpi_yield_when_idle": "1",
        "OMPI_MCA_btl": "^tcp,uct,openib,ofi",
        "OMPI_CC": "cc",
        "OMPI_FC": "gfortran",
    }

    def launch(self, ranks):
        return [self.mpirun, "--oversubscribe", "--bind-to", "none", "-np", str(ranks)]


class MPICH(MPI):
    ENVIRONMENT = {"MPICH_CC": "cc", "MPICH_FC": "gfortran", "MPIR_CVAR_CH4_PROGRESS_THROTTLE": "1"}

    def launch(self, ranks, hosts=1, in_a_row=None):
        """Hydra forks the ranks of all hosts here. It deals `in_a_row` to each host in turn."""
        names = ",".join(f"127.0.0.{2 + h}:{in_a_row or ranks // hosts}" for h in range(hosts))
        where = ["-launcher", "fork", "-iface", "lo", "-hosts", names] if hosts > 1 else []
        return [self.mpirun, *where, "-np", str(ranks)]


TOOLS = os.environ.get("MAPCTL_TOOLS", "/nonexistent")
SYSTEM_MPI = OpenMPI("mpicc.openmpi", "mpirun.openmpi", "mpifort.openmpi")
MPI_5 = OpenMPI(*(f"{TOOLS}/ompi5/bin/{name}" for name in ("mpicc", "mpirun", "mpifort")))
SYSTEM_MPICH = MPICH(
    "mpicc.mpich", "mpiexec.mpich", "mpifort.mpich", (ROOT / "tests/launch/yielding.c",)
)
MPICH_5, STANDARD_ABI = (
    MPICH(
        *(f"{TOOLS}/mpich5/bin/{name}" for name in (compiler, "mpiexec", "mpifort")),
        flags=(f"-Wl,-rpath,{TOOLS}/mpich5/lib",),
    )
    for compiler in ("mpicc", "mpicc_abi")
)
