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
RECORD = [MAPCTL, "record", "-q", "-o", "t.graph", "--"]
LAMMPS = ["lmp", "-in", ROOT / "tests/programs/melt.lmp", "-log", "none", "-var", "steps", "200"]


def run(folder, *words):
    return subprocess.check_output(words, cwd=folder, env=ENVIRONMENT, text=True)


def time_sends(folder):
    source = ROOT / "tests/bench/send_time.c"
    sender = SYSTEM_MPI.build(SYSTEM_MPI.mpicc, source, f"{folder}/send", "-O2")
    for name, arguments in ("a send", []), ("a send, with threads", ["threads"]):
        runs = [run(folder, *RECORD, *LAUNCH, sender, *arguments).split() for _ in range(5)]
        plain, recorded = (statistics.mean(map(float, times)) for times in zip(*runs, strict=True))
        print(f"| {name} | {plain:.0f} ns | {recorded:.0f} ns | {recorded - plain:.0f} ns |")


def time_lammps(folder):
    """The medians of runs that take turns."""
    runs = [run(folder, *before, *LAUNCH, *LAMMPS) for before in [[], RECORD] * 15]
    times = [float(re.search(r"Loop time of (\S+)", text)[1]) for text in runs]
    plain, recorded = statistics.median(times[::2]), statistics.median(times[1::2])
    print(f"| LAMMPS | {plain:.3f} s | {recorded:.3f} s | {recorded / plain - 1:.1%} |")


def main():
    print("| | plain | recorded | added |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        time_sends(folder)
        time_lammps(folder)
    print(flush=True)
    subprocess.run([MAPCTL.parent / "tests/bench/reorder_time"], check=True)


if __name__ == "__main__":
    main()
