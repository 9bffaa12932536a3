"""The preloaded library under further MPIs, languages and launchers."""

import itertools
import os
import signal
import subprocess
import unittest

from harness import MAPCTL, ROOT, clean_environment, needs
from launch.recording import EXACT_PARTS, WAYS, EveryCall, MPICase
from launch.slurm import SlurmCase
from traffic import (
    MPI_5,
    MPICH_5,
    STANDARD_ABI,
    SYSTEM_MPI,
    SYSTEM_MPICH,
    TOOLS,
    read_comments,
    read_metis,
)

RING = [(r, (r + 1) % 4, 400 * (r + 1) + 3 * 200, 4) for r in range(4)]
RING += [(a, b, 28, 1) for a, b in itertools.permutations(range(4), 2)]

# Stands in for ssh, which hands on no environment.
REMOTE_SHELL = """#!/bin/sh
while case $1 in -*) true ;; *) false ;; esac; do shift; done
host=$1; shift
exec unshare --uts env -i PATH=/usr/bin:/bin HOME="$HOME" sh -c "hostname $host; $*"
"""
# Open MPI wants an interface besides loopback. This one leads nowhere.
OWN_NETWORK = """ip link set lo up; ip link add near type veth peer name far
ip addr add 10.9.0.1/24 dev near; ip link set near up; ip link set far up; hostname localhost
exec "$@"
"""


class Fortran:
    bindings = 77, 90, 2008

    @needs("gfortran")
    def test_fortran(self):
        for binding in self.bindings:
            with self.subTest(binding):
                source, program = ROOT / "tests/programs/ring.F90", self.folder / "ring"
                flags = f"-DBINDING={binding}", "-fallow-argument-mismatch"
                self.mpi.build(self.mpi.mpifort, source, program, *flags)
                self.record_job([*self.mpi.launch(4), program])
                self.assert_sends(RING)


class Python:
    def test_mpi4py(self):
        if not os.path.exists(self.python) or subprocess.call([self.python, "-c", "import mpi4py"]):
            self.skipTest("needs mpi4py")
        self.record_job([*self.mpi.launch(4), self.python, ROOT / "tests/programs/ring.py"])
        self.assert_sends(RING)


class OtherHosts:
    """mpirun starts the ranks of other hosts without the environment that it was given."""

    def launch_far(self, ranks, *options):
        if subprocess.call(["unshare", "--net", "--uts", "true"]):
            self.skipTest("needs the right to make namespaces")
        shell = self.write("shell", REMOTE_SHELL)
        shell.chmod(0o755)
        launch = ["unshare", "--net", "--uts", "sh", "-ec", OWN_NETWORK, "sh"]
        launch += [*self.mpi.launch(ranks), "--mca", "plm_rsh_agent", shell, *options]
        launch += ["--mca", "btl", "self,tcp", "--map-by", "node"]
        return [*launch, "--host", f"127.0.0.2:{ranks // 2},127.0.0.3:{ranks // 2}"]

    @needs("unshare", "ip")
    def test_record_on_other_hosts(self):
        for options in ["-x", "HOME"], ["--mca", "mca_base_env_list", "HOME"]:
            job = [*self.launch_far(4, *options), self.compiled("every_call"), "neighbours"]
            self.record_job(job, "--keep")
            self.assert_sends(self.expected_sends())
        files = {path.name for path in self.folder.glob("mapctl-record-*/*")}
        self.assertEqual(files, {"127.0.0.2.ranks", "127.0.0.3.ranks"})

    @needs("unshare", "ip")
    def test_record_keeps_a_list_of_variables_in_a_file(self):
        (self.folder / ".openmpi").mkdir()
        self.write(".openmpi/mca-params.conf", "mca_base_env_list = SITE=a:b;OTHER=c\n")
        program = 'test "$SITE$OTHER" = a:bc && exec "$0" neighbours'
        job = [*self.launch_far(4), "sh", "-c", program, self.compiled("every_call")]
        self.record_job(job, env={"HOME": str(self.folder)})
        self.assert_sends(self.expected_sends())

    @needs("unshare", "ip")
    def test_reorder_on_other_hosts(self):
        found, _ = self.reorder(self.launch_far(6), 1, 6, 1, *WAYS)
        self.assertEqual({way: found[way][0] for way in found}, dict.fromkeys(WAYS, 1))


class Reorder:
    # Across Hydra's forked hosts, MPICH 5.0.2 hangs by itself in MPI_Dist_graph_create.
    ways = tuple(way for way in WAYS if way != "distributed")

    def test_reorder(self):
        """The fifth rank is no part of the grid."""
        found, _ = self.reorder(self.mpi.launch(5, 2, 1), 1, 4, 1, *self.ways)
        self.assertEqual({way: found[way][0] for way in found}, dict.fromkeys(self.ways, 1))


class OpenMPI4(Fortran, Python, OtherHosts, MPICase):
    mpi, python = SYSTEM_MPI, "/usr/bin/python3"

    def test_times(self):
        """Three of four ranks wait in MPI for all of the 0.4 s."""
        self.record(["neighbours", "wait"])
        figures, _ = read_comments(self.recorded())
        self.assertGreater(figures["mpi-seconds"], 0.2)
        self.assertGreater(figures["wall-seconds"] - figures["mpi-seconds"], 0.099)

    def test_window_leaves_out_the_start(self):
        self.record(["unexpected", *["wait"] * 5, "neighbours"], "--skip", 1.5)
        self.assertEqual(read_metis(self.recorded())[1], self.expected_pairs())

    def test_window_outlasts_a_job_that_is_stopped(self):
        job = [self.compiled("every_call"), "neighbours", *["wait"] * 5, "unexpected"]
        said = self.stop([*job, "hang"], "--duration", "1.5")
        self.assertIn("every rank has reported all the same", said)
        (kept,) = self.folder.glob("mapctl-record-*")
        converted = self.mapctl("convert", kept).stdout
        self.assertEqual(read_comments(converted)[0]["wall-seconds"], 1.5)
        self.assertEqual(read_metis(converted)[1], self.expected_pairs())

    def test_time_limit(self):
        said = self.stop([self.compiled("every_call"), "hang"])
        self.assertIn("none of the 4 ranks reached MPI_Finalize: a time limit", said)

    def stop(self, program, *options):
        """Ends the job as a batch system does."""
        words = [MAPCTL, "record", "-o", "t.graph", *options, "--", *self.mpi.launch(4), *program]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        env = clean_environment(**self.mpi.ENVIRONMENT)
        with subprocess.Popen(words, cwd=self.folder, env=env, **pipes) as record:
            self.assertEqual(record.stdout.readline(), "hanging\n")
            record.send_signal(signal.SIGTERM)
            said = record.communicate(timeout=60)[1]
        self.assertNotEqual(record.returncode, 0)
        self.assertFalse((self.folder / "t.graph").exists())
        return said

    def test_several_jobs_in_one_launch(self):
        launch = " ".join(self.mpi.launch(4)[:-1])
        script = f'{launch} 4 "$0"; {launch} 2 "$0"; {launch} 4 "$0"'
        done = self.record_job(["sh", "-c", script, self.compiled("known_traffic")])
        self.assert_sends([(r, (r + 1) % 4, 600 * (r + 1), 6) for r in range(4)])
        self.assertIn("2 jobs of 4 ranks are added up", done.stderr)
        self.assertIn("jobs of fewer than 4 ranks are left out", done.stderr)

    def test_ranks_without_the_library_hold_nobody_up(self):
        program = self.compiled("known_traffic")
        job = [*self.mpi.launch(3), program, ":", "-np", 1, "env", "LD_PRELOAD=", program]
        done = self.record_job(job, "--method", "preload", status=1)
        self.assertEqual(done.stdout, "4 ranks are done\n")
        self.assertIn("3 of 4 ranks reported; rank 3 is missing", done.stderr)

    def test_monitoring_stands_in_for_the_library(self):
        job = [*self.mpi.launch(4), "env", "LD_PRELOAD=", self.compiled("known_traffic")]
        self.assertIn("monitoring stood in", self.record_job(job).stderr)
        self.assertEqual(read_metis(self.recorded())[1][0, 3], 1200)

    def test_a_limit_on_the_size_of_files_kills_no_rank(self):
        script = (
            'truncate -s 1G "$MAPCTL_RECORD_FOLDER/$(uname -n).ranks"; prlimit -f=1000000000 "$@"'
        )
        job = ["sh", "-c", script + '; echo $?; rm "$MAPCTL_RECORD_FOLDER"/*', "sh"]
        done = self.record_job(
            [*job, *self.mpi.launch(2), self.compiled("known_traffic")], status=1
        )
        self.assertEqual(done.stdout, "2 ranks are done\n0\n")
        self.assertIn("File too large", done.stderr)

    def test_a_warning_comes_while_the_job_runs(self):
        script = "until grep -q 'nothing is being recorded' said; do sleep 0.1; done"
        line = f'"$0" record -o t.graph -- timeout 60 sh -c "{script}" 2> said'
        self.execute("sh", "-c", line, MAPCTL, status=1)


class OpenMPI5(EveryCall, Fortran, OtherHosts, MPICase):
    mpi = MPI_5

    def test_sessions(self):
        """Without MPI_Init there is nothing to record, and monitoring would crash the job."""
        job = [*self.mpi.launch(4), self.compiled("session")]
        self.record_job([*job, "with MPI_Init"])
        self.assert_sends([(rank, rank ^ 1, 36, 1) for rank in range(4)])
        self.assertIn("nothing was recorded", self.record_job(job, status=1).stderr)


class MPICH4(Fortran, Reorder, MPICase):
    mpi = SYSTEM_MPICH
    ways = WAYS

    def test_a_grid_of_16_on_four_hosts(self):
        found, said = self.reorder(self.mpi.launch(16, 4), 4, 4, 1, "cart")
        self.assertEqual(found["cart"][0], 8)
        self.assertIn("edges of weight 8 cross hosts, not 12", said)

    def test_reorder_0_is_untouched(self):
        found, said = self.reorder(self.mpi.launch(4, 2, 1), 1, 4, 0, *WAYS[:4])
        self.assertEqual(found, dict.fromkeys(WAYS[:4], (3, 0)))
        self.assertIn("nothing was reordered", said)

    def test_a_good_order_stays(self):
        found, said = self.reorder(self.mpi.launch(4, 2), 2, 2, 1, "cart", options=["-q"])
        self.assertEqual((found, said), ({"cart": (2, 0)}, ""))


class MPICH5(EveryCall, Fortran, Python, Reorder, MPICase):
    mpi, python = MPICH_5, f"{TOOLS}/mpich5/bin/python"
    bindings = (77,)  # the system's gfortran cannot read its modules


class StandardABI(EveryCall, Reorder, MPICase):
    mpi = STANDARD_ABI


@unittest.skipUnless(MPICH_5.exists(), "needs MPICH 5 in $MAPCTL_TOOLS")
class Srun(SlurmCase, MPICase):
    mpi = MPICH_5

    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        MPICase.setUpClass.__func__(cls)

    def setUp(self):
        super().setUp()
        self.env |= self.mpi.ENVIRONMENT

    def test_record(self):
        job = f"srun --mpi=pmi2 {self.compiled('every_call')} {' '.join(EXACT_PARTS[:3])}"
        self.shell(f"mapctl record -o t.graph -- {job}")
        self.assert_sends(self.expected_sends())

    def test_reorder(self):
        job = f"srun --mpi=pmi2 -m cyclic {self.compiled('topologies')} 1 4 1 cart"
        self.assertRegex(self.shell(f"mapctl reorder -- {job}").stdout, "^cart 1 ")
