"""Compares `mapctl pattern` with the collectives of a real Open MPI, pair by pair.

Run as a program, it is the full sweep: every algorithm on 1 to 16 ranks, at lengths from 0 to 100.
One recorded job runs all cases of an algorithm and a rank count, and the recording must be the sum
of their patterns. Under Open MPI 5 the job also reads the monitoring counters after each case, and
each is compared on its own; Open MPI 4.1 does not let a program read them.
"""

import argparse
import itertools
import random
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass

from harness import MAPCTL, clean_environment
from traffic import MPI_5, SYSTEM_MPI, pair_up, read_metis

ITEM_BYTES = 4

# For each algorithm: the values of coll_tuned_FUNCTION_algorithm that force it. The linear
# allgather and allreduce 2 are a gather or reduction and a broadcast, of the forced kinds.
FORCED = {
    "linear": {"barrier": 1, "bcast": 1, "scatter": 1, "gather": 1, "reduce": 1, "allreduce": 1}
    | {"allgather": 1, "allgatherv": 1, "alltoall": 1},
    "binomial": {"barrier": 6, "bcast": 6, "scatter": 2, "gather": 2, "reduce": 5, "allreduce": 2}
    | {"allgather": 1},
    "ring": {
        "barrier": 2,
        "bcast": 3,
        "reduce": 3,
        "allreduce": 4,
        "allgather": 4,
        "allgatherv": 3,
    },
    "recursive-doubling": {"barrier": 3, "allreduce": 3, "allgather": 3},
    "bruck": {"barrier": 4, "allgather": 2, "allgatherv": 2, "alltoall": 3},
    "pairwise": {"alltoall": 2},
    "rabenseifner": {"allreduce": 6},
}
ALWAYS_LINEAR = ["scatterv", "gatherv"]
ROOTED = ("bcast", "scatter", "gather", "scatterv", "gatherv", "reduce")


@dataclass
class Trial:
    function: str
    algorithm: str
    root: int
    counts: list
    sizes: list  # the options that tell mapctl the same counts

    def line(self):
        return " ".join(map(str, [self.function, self.root, *self.counts])) + "\n"

    def words(self):
        kind = self.function.removesuffix("v").replace("bcast", "broadcast")
        words = ["pattern", kind, "--ranks", len(self.counts), "--algorithm", self.algorithm]
        root = ["--root", self.root] if self.function in ROOTED else []
        return [str(word) for word in words + root + self.sizes]


def sizings(function, ranks, length, rng):
    """Yields each rank's count, with the options that say so."""
    items = ["--bytes", ITEM_BYTES, "--items", length]
    if function.endswith("v"):
        yield [len(range(rank, length, ranks)) for rank in range(ranks)], items
        counts = [rng.choice([0, rng.randint(0, length)]) for _ in range(ranks)]
        yield counts, ["--bytes", ITEM_BYTES, "--counts", ",".join(map(str, counts))]
    elif function in ("scatter", "gather", "allgather"):
        yield [length] * ranks, ["--bytes", ITEM_BYTES * length]
    else:
        yield [length] * ranks, [] if function == "barrier" else items


def trials(algorithm, ranks, lengths, rng):
    return [
        Trial(function, algorithm, rng.randrange(ranks), counts, sizes)
        for function in [*FORCED[algorithm], *(ALWAYS_LINEAR if algorithm == "linear" else [])]
        for length in ([0] if function == "barrier" else lengths)
        for counts, sizes in sizings(function, ranks, length, rng)
    ]


def mapctl(words, environment=None):
    done = subprocess.run([MAPCTL, *words], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{words}: {done.stderr}"
    return done.stdout


def record(mpi, program, chosen):
    """Returns the recording, and for each trial the ranks' lines of counters, if there are any."""
    folder, ranks = program.parent, len(chosen[0].counts)
    (folder / "cases").write_text("".join(trial.line() for trial in chosen))
    forced = FORCED[chosen[0].algorithm]
    settings = {f"OMPI_MCA_coll_tuned_{name}_algorithm": str(forced[name]) for name in forced}
    settings["OMPI_MCA_coll_tuned_use_dynamic_rules"] = "1"
    counting = mpi is MPI_5
    job = [*mpi.launch(ranks), program, folder / "cases", *[folder / "sent"] * counting]
    words = [
        "record",
        "--method",
        "monitoring",
        "-o",
        folder / "all.graph",
        "--work-dir",
        folder,
        "--",
        *job,
    ]
    mapctl(words, clean_environment(**mpi.ENVIRONMENT, **settings))
    files = [folder / f"sent.{rank}" for rank in range(ranks) if counting]
    counters = zip(*(file.read_text().splitlines() for file in files), strict=True)
    return read_metis((folder / "all.graph").read_text()), list(counters)


def sends(trial, lines):
    """In bytes; for a barrier, whose messages are empty, in messages."""
    for rank, line in enumerate(lines):
        counts = line.split()[len(lines) :] if trial.function == "barrier" else line.split()
        yield from ((rank, peer, int(counts[peer])) for peer in range(len(lines)))


def differences(mpi, program, chosen):
    """Yields a line wherever the patterns are not what MPI sent."""
    (ranks, recorded), counters = record(mpi, program, chosen)
    total = Counter()
    for index, trial in enumerate(chosen):
        ours = read_metis(mapctl(trial.words()))
        total.update({} if trial.function == "barrier" else ours[1])
        if counters and ours != (ranks, real := pair_up(sends(trial, counters[index]))):
            yield f"mapctl {' '.join(trial.words())} gives {ours[1]}, but MPI sent {real}"
    if total != recorded:
        yield f"{chosen[0].algorithm} on {ranks} ranks adds up to {total}, not to {recorded}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--system", action="store_true", help="not the Open MPI in $MAPCTL_TOOLS")
    mpi = SYSTEM_MPI if parser.parse_args().system or not MPI_5.exists() else MPI_5
    cases = failures = 0
    with tempfile.TemporaryDirectory() as folder:
        program = mpi.compile("collectives", folder)
        for ranks, algorithm in itertools.product(range(1, 17), FORCED):
            chosen = trials(algorithm, ranks, range(101), random.Random(ranks))
            found = list(differences(mpi, program, chosen))
            print(*found[:3], f"{ranks} ranks, {algorithm}: {len(found)} differences", sep="\n")
            cases, failures = cases + len(chosen), failures + len(found)
    print(f"{mpi.mpirun}: {cases} cases, {failures} differences")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
