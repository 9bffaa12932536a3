"""What the recorder adds to a send and to LAMMPS, and how long reordering takes."""

import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from harness import ROOT, clean_environment
from traffic import SYSTEM_MPI

MAPCTL = Path(sys.argv[1]).resolve()
LAUNCH = [SYSTEM_MPI.mpirun, "-np", "2", "--oversubscribe", "--bind-to", "hwthread"]
ENVIRONMENT = clean_environment(**SYSTEM_MPI.ENVIRONMENT) | {"OMPI_MCA_mpi_yield_when_idle": "0"}


def compare(folder, program, figure, pairs):
    """The medians without and with the recorder, from runs that take turns."""
    figures = [], []
    for _ in range(pairs):
        for before, found in zip(
            ([], [MAPCTL, "record", "-qo", "t.graph", "--"]), figures, strict=True
        ):
            words = [*before, *LAUNCH, *program]
            text = subprocess.check_output(words, cwd=folder, env=ENVIRONMENT, text=True)
            found.append(float(re.search(figure, text)[1]))
    return map(statistics.median, figures)


def main():
    print("| | plain | recorded | added |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        source = ROOT / "tests/bench/send_time.c"
        sender = SYSTEM_MPI.build(SYSTEM_MPI.mpicc, source, f"{folder}/send", "-O2")
        for name, arguments in ("a send", []), ("a send, with threads", ["threads"]):
            plain, recorded = compare(folder, [sender, *arguments], "(.+)", 5)
            print(f"| {name} | {plain:.0f} ns | {recorded:.0f} ns | {recorded - plain:.0f} ns |")
        lammps = ["lmp", "-in", ROOT / "tests/programs/melt.lmp", "-log", "none"]
        plain, recorded = compare(
            folder, [*lammps, "-var", "steps", "500"], r"Loop time of (\S+)", 11
        )
        print(f"| LAMMPS | {plain:.3f} s | {recorded:.3f} s | {recorded / plain - 1:.1%} |\n")
    sys.stdout.flush()
    subprocess.run([MAPCTL.parent / "tests/bench/reorder_time"], check=True)


if __name__ == "__main__":
    main()
