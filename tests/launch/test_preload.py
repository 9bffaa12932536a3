"""record and reorder through the preloaded library, under the system's Open MPI and MPICH."""

import re
import shutil

from harness import MAPCTL, Case, needs
from launch.recording import EveryCall, MPICase
from traffic import SYSTEM_MPI, SYSTEM_MPICH


class OpenMPI(EveryCall, MPICase):
    mpi = SYSTEM_MPI

    def test_a_rank_that_cannot_write_goes_on(self):
        program = self.compiled("known_traffic")
        spoil = 'rm -rf "$MAPCTL_RECORD_FOLDER"; exec "$@"'
        done = self.record_job(["sh", "-c", spoil, "sh", *self.mpi.launch(4), program], status=1)
        self.assertEqual(done.stdout, "4 ranks are done\n")
        self.assertIn("rank 0 cannot write", done.stderr)
        self.assertIn("nothing was recorded", done.stderr)


class MPICH(EveryCall, MPICase):
    mpi = SYSTEM_MPICH

    def test_reorder(self):
        """Ranks that were dealt to two hosts in turn come together."""
        found, said = self.reorder(self.mpi.launch(4, 2, 1), 1, 4, 1, "cart", "adjacent")
        self.assertEqual([crossing for crossing, _ in found.values()], [1, 1])
        self.assertIn("edges of weight 1 cross hosts, not 3", said)

    def test_installed_under_a_path_with_a_blank(self):
        for name, place in (MAPCTL.name, "bin"), ("libmapctl-mpi.so", "lib/mapctl"):
            (self.folder / "my programs" / place).mkdir(parents=True)
            shutil.copy(MAPCTL.parent / name, self.folder / "my programs" / place)
        job = [*self.mpi.launch(4), self.compiled("every_call"), "neighbours"]
        self.execute("my programs/bin/mapctl", "record", "-o", "t.graph", "--", *job)
        self.assert_sends(self.expected_sends())


class Library(Case):
    @needs("readelf")
    def test_it_brings_nothing_that_a_program_may_have_too(self):
        text = self.execute(
            "readelf", "-dW", "--dyn-syms", MAPCTL.parent / "libmapctl-mpi.so"
        ).stdout
        needed = set(re.findall(r"NEEDED.*\[(?:lib)?(\w+)", text))
        self.assertEqual(needed - {"m", "dl", "pthread", "ld"}, {"c"})
        defined = re.findall(r"DEFAULT +\d+ (\w+)", text)
        self.assertEqual({name.removeprefix("P")[:4] for name in defined}, {"MPI_"})
