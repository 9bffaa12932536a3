"""A seeded sample of the sweep in tests/collectives.py."""

import random
import unittest

from collectives import differences, trials
from harness import Case
from traffic import MPI_5, SYSTEM_MPI


class Collectives(Case):
    def compare(self, mpi, rank_counts):
        program = mpi.compile("collectives", self.folder)
        for ranks in rank_counts:
            rng = random.Random(ranks)
            lengths = [0, rng.randint(1, ranks), rng.randint(ranks, 100)]
            with self.subTest(ranks=ranks):
                found = differences(mpi, program, ranks, trials(ranks, lengths, rng))
                self.assertEqual(list(found), [])

    @unittest.skipUnless(SYSTEM_MPI.exists(), "needs Open MPI")
    def test_system_open_mpi(self):
        self.compare(SYSTEM_MPI, [1, 2, 6, 13, 16])

    @unittest.skipUnless(MPI_5.exists(), "needs Open MPI 5 in $MAPCTL_TOOLS")
    def test_open_mpi_5(self):
        self.compare(MPI_5, [7])
