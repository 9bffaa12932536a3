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


@dataclass
class OpenMPI:
    mpicc: str
    mpirun: str

    ENVIRONMENT = {
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_mpi_yield_when_idle": "1",
        "OMPI_MCA_btl": "^tcp,uct,openib,ofi",
        "OMPI_CC": "cc",
    }

    def exists(self):
        return shutil.which(self.mpicc) and shutil.which(self.mpirun)

    def compile(self, name, folder):
        """Builds tests/launch/NAME.c."""
        program = Path(folder) / name
        words = [self.mpicc, ROOT / f"tests/launch/{name}.c", "-o", program]
        subprocess.run(words, check=True, env=clean_environment(**self.ENVIRONMENT))
        return program

    def launch(self, ranks):
        return [self.mpirun, "--oversubscribe", "--bind-to", "none", "-np", str(ranks)]


TOOLS = os.environ.get("MAPCTL_TOOLS", "/nonexistent")
SYSTEM_MPI = OpenMPI("mpicc.openmpi", "mpirun.openmpi")
MPI_5 = OpenMPI(f"{TOOLS}/ompi5/bin/mpicc", f"{TOOLS}/ompi5/bin/mpirun")
