"""record by Open MPI's monitoring, with real MPI programs of known traffic."""

import unittest

from harness import Case, needs
from traffic import MPI_5, SYSTEM_MPI, read_metis

RING = {(0, 1): 300, (1, 2): 600, (2, 3): 900, (0, 3): 1200}


class WithOpenMPI:
    def setUp(self):
        super().setUp()
        self.program = self.mpi.compile("known_traffic", self.folder)

    def record(self, *options, argument="", env=None, status=0):
        job = [*self.mpi.launch(4), self.program, argument]
        env = self.mpi.ENVIRONMENT | (env or {})
        words = ["record", "--method", "monitoring", "-o", "t.graph", *options, "--", *job]
        return self.mapctl(*words, env=env, status=status)

    def recorded(self):
        ranks, pairs = read_metis((self.folder / "t.graph").read_text())
        self.assertEqual(ranks, 4)
        return pairs

    def test_bytes(self):
        self.assertEqual(self.record().stdout, "4 ranks are done\n")
        self.assertEqual(self.recorded(), RING)
        self.assertEqual(list(self.folder.glob("mapctl-record-*")), [])

    def test_messages_where_the_site_has_chosen_a_component(self):
        self.record("--weight", "messages", env={"OMPI_MCA_pml": "ob1"})
        self.assertEqual(self.recorded(), dict.fromkeys(RING, 3))

    def test_one_sided(self):
        self.record("--keep", argument="one-sided")
        (kept,) = self.folder.glob("mapctl-record-*")
        _, without = read_metis(self.mapctl("convert", kept, "--no-one-sided").stdout)
        added = {pair: weight - without.get(pair, 0) for pair, weight in self.recorded().items()}
        self.assertEqual({p: w for p, w in added.items() if w}, {(0, 2): 5000, (1, 3): 7000})

    def test_abort(self):
        self.assertIn("failed with status 7", self.record(argument="abort", status=7).stderr)
        self.assertFalse((self.folder / "t.graph").exists())


@unittest.skipUnless(SYSTEM_MPI.exists(), "needs Open MPI")
class SystemOpenMPI(WithOpenMPI, Case):
    mpi = SYSTEM_MPI

    def test_one_sided_traffic_that_travels_as_messages_counts_once(self):
        if ") 4." not in self.execute(self.mpi.mpirun, "--version").stdout:
            self.skipTest("needs Open MPI 4")
        self.record(argument="one-sided", env={"OMPI_MCA_osc": "pt2pt"})
        self.assertEqual((self.recorded()[0, 2] // 1000, self.recorded()[1, 3] // 1000), (5, 7))


@unittest.skipUnless(MPI_5.exists(), "needs Open MPI 5 in $MAPCTL_TOOLS")
class OpenMPI5(WithOpenMPI, Case):
    mpi = MPI_5


class WithoutMonitoring(Case):
    @needs("mpiexec.hydra", "mpivars")
    def test_mpich(self):
        job = ["mpiexec.hydra", "-np", 2, "mpivars"]
        done = self.mapctl("record", "--method=monitoring", "-o", "t.graph", "--", *job, status=1)
        self.assertIn("this MPI has no monitoring", done.stderr)
        self.assertEqual(list(self.folder.iterdir()), [])
