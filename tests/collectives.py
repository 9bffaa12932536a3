"""Compares `mapctl pattern` with the collectives of a real Open MPI, pair by pair.

Run as a program, it is the full sweep: every algorithm on 1 to 16 ranks, at lengths from 0 to 100.
One recorded job runs all cases of a rank count, and reads the monitoring counters around each.
"""

import argparse
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import MAPCTL, clean_environment
from traffic import MPI_5, SYSTEM_MPI, pair_up, read_metis

ITEM_BYTES = 4
TUNED = "barrier bcast scatter gather allgather allgatherv alltoall reduce allreduce".split()

# For each MPI function: our algorithms, with the values of coll_tuned_NAME_algorithm that force
# them. Open MPI has only the linear scatterv and gatherv, and no recursive-doubling allgatherv.
FORCED = {
    "barrier": {
        "linear": {"barrier": 1},
        "ring": {"barrier": 2},
        "recursive-doubling": {"barrier": 3},
        "bruck": {"barrier": 4},
        "binomial": {"barrier": 6},
    },
    "bcast": {"linear": {"bcast": 1}, "ring": {"bcast": 3}, "binomial": {"bcast": 6}},
    "scatter": {"linear": {"scatter": 1}, "binomial": {"scatter": 2}},
    "gather": {"linear": {"gather": 1}, "binomial": {"gather": 2}},
    "scatterv": {"linear": {}},
    "gatherv": {"linear": {}},
    "allgather": {
        "linear": {"allgather": 1, "gather": 1, "bcast": 1},
        "binomial": {"allgather": 1, "gather": 2, "bcast": 6},
        "bruck": {"allgather": 2},
        "recursive-doubling": {"allgather": 3},
        "ring": {"allgather": 4},
    },
    "allgatherv": {
        "linear": {"allgatherv": 1, "bcast": 1},
        "bruck": {"allgatherv": 2},
        "ring": {"allgatherv": 3},
    },
    "alltoall": {"linear": {"alltoall": 1}, "pairwise": {"alltoall": 2}, "bruck": {"alltoall": 3}},
    "reduce": {"linear": {"reduce": 1}, "ring": {"reduce": 3}, "binomial": {"reduce": 5}},
    "allreduce": {
        "linear": {"allreduce": 1},
        "binomial": {"allreduce": 2, "reduce": 5, "bcast": 6},
        "recursive-doubling": {"allreduce": 3},
        "ring": {"allreduce": 4},
        "rabenseifner": {"allreduce": 6},
    },
}
ROOTED = ("bcast", "scatter", "gather", "scatterv", "gatherv", "reduce")


@dataclass
class Trial:
    function: str
    algorithm: str
    root: int
    counts: list
    sizes: list  # the options that tell mapctl the same counts

    def line(self):
        forced = [FORCED[self.function][self.algorithm].get(name, 0) for name in TUNED]
        return " ".join(map(str, [self.function, *forced, self.root, *self.counts])) + "\n"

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


def trials(ranks, lengths, rng):
    return [
        Trial(function, algorithm, rng.randrange(ranks), counts, sizes)
        for function, algorithms in FORCED.items()
        for algorithm in algorithms
        for length in ([0] if function == "barrier" else lengths)
        for counts, sizes in sizings(function, ranks, length, rng)
    ]


def mapctl(words, environment=None):
    done = subprocess.run([MAPCTL, *words], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, f"{words}: {done.stderr}"
    return done.stdout


def sends(step, ranks, messages=False):
    """From each rank's line of counters for one step of the job."""
    for rank, line in enumerate(step):
        counters = line.split()[ranks:] if messages else line.split()[:ranks]
        yield from ((rank, peer, int(count)) for peer, count in enumerate(counters))


def differences(mpi, program, ranks, chosen):
    """Yields a line for each trial whose pattern is not what MPI sent."""
    folder = program.parent
    (folder / "cases").write_text("".join(trial.line() for trial in chosen))
    mapctl(
        ["record", "-o", folder / "all.graph", "--work-dir", folder, "--"]
        + [*mpi.launch(ranks), program, folder / "cases", folder / "sent"],
        clean_environment(**mpi.ENVIRONMENT, OMPI_MCA_coll_tuned_use_dynamic_rules="1"),
    )
    lines = [(folder / f"sent.{rank}").read_text().splitlines() for rank in range(ranks)]
    steps = list(zip(*lines, strict=True))
    everything = pair_up(send for step in steps for send in sends(step, ranks))
    if read_metis((folder / "all.graph").read_text()) != (ranks, everything):
        yield f"the recording of {ranks} ranks is not the sum of the job's steps"
    for trial, step in zip(chosen, steps[1::2], strict=True):
        real = pair_up(sends(step, ranks, messages=trial.function == "barrier"))
        ours = read_metis(mapctl(trial.words()))
        if ours != (ranks, real):
            yield f"mapctl {' '.join(trial.words())} gives {ours[1]}, but MPI sent {real}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ompi5", action="store_true", help="use the one in $MAPCTL_TOOLS")
    mpi = MPI_5 if parser.parse_args().ompi5 else SYSTEM_MPI
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        program = mpi.compile("collectives", folder)
        for ranks in range(1, 17):
            chosen = trials(ranks, range(101), random.Random(ranks))
            found = list(differences(mpi, program, ranks, chosen))
            summary = f"{ranks} ranks: {len(chosen)} cases, {len(found)} differ"
            print(*found[:5], summary, sep="\n", flush=True)
            failures += len(found)
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
