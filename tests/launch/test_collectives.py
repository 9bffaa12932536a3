"""A seeded sample of the sweep in tests/collectives.py."""

import random
import unittest

from collectives import FORCED, differences, trials
from harness import Case
from traffic import MPI_5, SYSTEM_MPI


class Collectives(Case):
    def compare(self, mpi, rank_counts):
        program = mpi.compile("collectives", self.folder)
        for algorithm, ranks in zip(FORCED, rank_counts, strict=True):
            rng = random.Random(ranks)
            lengths = [0, rng.randint(1, ranks - 1), ranks, *rng.sample(range(ranks, 101), 3)]
            with self.subTest(algorithm):
                found = differences(mpi, program, trials(algorithm, ranks, lengths, rng))
                self.assertEqual(list(found), [])

    @unittest.skipUnless(SYSTEM_MPI.exists(), "needs Open MPI")
    def test_system_open_mpi(self):
        self.compare(SYSTEM_MPI, [3, 6, 4, 8, 5, 2, 6])

    @unittest.skipUnless(MPI_5.exists(), "needs Open MPI 5 in $MAPCTL_TOOLS")
    def test_open_mpi_5(self):
        self.compare(MPI_5, [5, 11, 7, 6, 12, 3, 13])
