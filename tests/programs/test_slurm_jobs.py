"""`run`, gathering and `exec` in a real Slurm, with srun and with other launchers inside."""

import json
import re
import unittest

from harness import needs
from launch.launching import promised, reports, variables
from launch.slurm import SlurmCase
from launch.test_open_mpi import ON_LOOPBACK
from placements import CROSSED, GPU_NODE, path, printed_launch, read_table
from traffic import MPI_5, SYSTEM_MPI

RUN = "mapctl run g.edges"

WHERE = r"""#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
int main(void) {
    int rank;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("%d %s\n", rank, getenv("SLURMD_NODENAME"));
    return MPI_Finalize();
}
"""


def gpus(done):
    """Each rank's host and GPU, as ./app saw them."""
    return sorted(re.findall(r"^report \d+ (\S+) \S+ (\S+)$", done.stdout, re.M))


class Launches:
    """What every launcher must do. `launcher` holds the options that choose it."""

    def job_of(self, edges, options="", program="./app", batch=False, **more):
        self.write("g.edges", edges)
        script = f"mapctl map g.edges {options} -o promised\n"
        script += f"{RUN} {self.launcher} {options} -- {program}"
        done = (self.batch if batch else self.shell)(script, **more)
        self.assertEqual(list(self.folder.glob(".mapctl*")), [])
        self.assertNotIn("assuming", done.stderr)
        return done, read_table((self.folder / "promised").read_text())

    def test_ranks_cross_hosts(self):
        done, table = self.job_of(CROSSED)
        self.assertEqual(reports(done), promised(table))
        self.assertEqual(table[0].host, table[2].host)

    def test_some_of_the_jobs_hosts(self):
        for hosts, edges in (("d,c", CROSSED), ("c", path(2))):
            done, table = self.job_of(edges, f"--hosts {hosts}", job="-N4 --ntasks-per-node=2")
            self.assertEqual(reports(done), promised(table))
            self.assertEqual({row.host for row in table}, set(hosts.split(",")))

    def test_beside_another_job(self):
        """It holds CPU 0 and GPUs 0 to 2 of host a."""
        self.occupy("-w a -n1 --gres=gpu:3")
        done, _ = self.job_of(path(2), "--gpus", batch=True, job="-w a,b -N2 -n2 --gres=gpu:1")
        self.assertEqual(sorted(reports(done)), [("a", [1]), ("b", [0])])
        self.assertEqual(gpus(done), [("a", "3"), ("b", "0")])

    def test_ranks_that_differ(self):
        options = "--need 1:cores=2,gpus=2,host=a --need 2:gpus=1"
        done, table = self.job_of(path(3), options, job="-w a,b -N2 -n4 --gres=gpu:2")
        self.assertEqual((reports(done), reports(done)[1]), (promised(table), ("a", [0, 1])))
        self.assertIn(("a", "0,1"), gpus(done))
        self.assertIn(("b", table[2].gpu[-1]), gpus(done))

    def test_several_programs(self):
        self.program("other", 'echo "other $1"; exec ./app')
        done, table = self.job_of(CROSSED, program="-n 1 ./app : ./other x")
        self.assertEqual(reports(done), promised(table))
        self.assertEqual(done.stdout.count("other x"), 3)

    def test_a_comparison(self):
        self.write("g.edges", CROSSED)
        done = self.shell(f"{RUN} {self.launcher} --compare 1 -- ./app")
        hosts = re.findall(r"^report (\d) (\S+)", done.stdout, re.M)
        mapped, plain = ("".join(host for _, host in sorted(run)) for run in (hosts[:4], hosts[4:]))
        self.assertIn(mapped, ("abab", "baba"))
        self.assertEqual(plain, "aabb")

    def test_a_failure(self):
        self.write("g.edges", CROSSED)
        self.shell(f"{RUN} {self.launcher} -- sh -c 'exit 5'", status=5)


class Srun(Launches, SlurmCase):
    launcher = ""

    def test_gpus_however_they_are_asked_for(self):
        self.write("g.edges", CROSSED)
        two_each = [("a", "0"), ("a", "1"), ("b", "0"), ("b", "1")]
        for request, expected in (
            ("--gres=gpu:2", two_each),
            ("--gpus-per-node=2 --gpu-bind=single:1", two_each),
            ("--gpus-per-task=1", two_each),
            ("--gpus=3", [("a", "0"), ("a", "1"), ("b", "0"), ("b", "0")]),
            ("--gpus=8", two_each),
            ("--gpus=2 --ntasks-per-gpu=2", [("a", "0")] * 2 + [("b", "0")] * 2),
        ):
            done = self.shell(f"{RUN} --gpus -- ./app", job=f"-w a,b -N2 -n4 {request}")
            self.assertEqual(gpus(done), expected, request)

    def test_the_printed_command_undoes_binding_by_task(self):
        self.write("g.edges", path(3))
        script = "mapctl map g.edges --gpus --format slurm -o job --script job.sh; sh job.sh ./app"
        done = self.shell(script, job="-N2 -n4 --gpus-per-task=1")
        self.assertIn("--gpu-bind=none", printed_launch(done))
        table = read_table((self.folder / "job.map").read_text())
        self.assertEqual(gpus(done), sorted((row.host, row.gpu[-1]) for row in table))

    def test_a_described_host_is_narrowed_to_the_grant(self):
        self.occupy("-w a -n1 --gres=gpu:3")
        self.write("g.edges", "0 0 1\n")
        for script in (
            f"{RUN} --gpus --topology {GPU_NODE} -- ./app",
            f"HWLOC_XMLFILE={GPU_NODE} {RUN} --gpus -- ./app",
        ):
            done = self.shell(script, job="-w a -n1 --gres=gpu:1")
            self.assertEqual((reports(done), gpus(done)), ([("a", [1])], [("a", "3")]))

    def test_gpus_that_slurm_did_not_grant_are_taken_aloud(self):
        self.write("g.edges", path(2))
        done = self.shell(f"HWLOC_XMLFILE={GPU_NODE} mapctl map g.edges --gpus")
        self.assertIn("Slurm granted the job no GPU", done.stderr)

    def test_printed_commands_for_ranks_that_differ(self):
        self.write("g.edges", path(3))
        self.program("mpirun", f'{ON_LOOPBACK} exec {SYSTEM_MPI.mpirun} --allow-run-as-root "$@"')
        script = "mapctl map g.edges --need 1:cores=2"
        for form in ("slurm", "table", "hydra", "rankfile"):
            write = f"{script} -o promised; {script} --format {form} -o job --script job.sh"
            done = self.shell(f"{write}; sh job.sh ./app")
            table = read_table((self.folder / "promised").read_text())
            self.assertEqual((reports(done), table[1].cpus), (promised(table), [0, 1]), form)

    def test_a_table_from_outside_cannot_take_anothers_gpu(self):
        self.occupy("-w a -n1 --gres=gpu:3")
        self.write("job.map", "0 a 0 1 nvidia:0\n")
        job = "-w a -n1 --gres=gpu:1"
        done = self.shell("! srun mapctl exec --mapping job.map -- ./app", job=job)
        self.assertIn("cannot have GPU 0", done.stderr)

    def test_printed_commands_keep_to_the_named_hosts(self):
        for form, hosts, expected in (
            ("cray", "'c,d'", "ccdd"),
            ("cray", "d,b", "ddbb"),
            ("table", "c", "cc"),
        ):
            self.write("g.edges", path(len(expected)))
            script = f"mapctl map g.edges --hosts {hosts} --format {form} -o job --script job.sh"
            done = self.shell(f"{script}; sh job.sh ./app", job="-N4 -n8")
            self.assertEqual("".join(host for host, _ in reports(done)), expected)

    def test_a_heterogeneous_job(self):
        self.occupy("-w d -n1")
        self.write("g.edges", CROSSED)
        done = self.shell(f"{RUN} -- ./app", job="-w a -N1 -n2 : -w c,d -N2 -n2")
        self.assertEqual(sorted(reports(done)), [("a", [0]), ("a", [1]), ("c", [0]), ("d", [1])])

    @needs("mpicc.openmpi")
    def test_mpi_numbers_the_ranks_as_srun_does(self):
        self.write("g.edges", CROSSED)
        self.execute(SYSTEM_MPI.mpicc, self.write("where.c", WHERE), "-o", "where")
        self.env |= variables(
            "OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,tcp OMPI_MCA_btl_tcp_if_include=lo"
        )
        done = self.shell(f"{RUN} --launcher-option=--mpi=pmix -- ./where")
        hosts = "".join(line.split()[1] for line in sorted(done.stdout.splitlines()))
        self.assertIn(hosts, ("abab", "baba"))

    def test_cpus_per_task(self):
        self.write("g.edges", path(2))
        done = self.shell(f"{RUN} -- ./app", job="-N2 -n2 -c2")
        self.assertEqual(sorted(reports(done)), [("a", [0, 1]), ("b", [0, 1])])

    def test_hosts_that_do_not_answer_are_assumed_aloud(self):
        self.program("srun", "echo 'srun: error: busy' >&2; exit 1")
        done = self.shell("mapctl topology --format json")
        self.assertTrue(json.loads(done.stdout)["assumed"])
        self.assertRegex(done.stderr, "(?s)cannot ask a .*srun: error: busy.*assuming")

    def test_the_size_is_checked_under_every_plugin(self):
        self.write("job.map", "0 localhost 0 0\n1 localhost 1 1\n")
        for plugin in ("none", "pmi2", "cray_shasta"):
            done = self.shell(
                f"! srun -N1 -n1 --mpi={plugin} mapctl exec --mapping job.map -- true"
            )
            self.assertIn("the job has 1", done.stderr)

    def test_a_batch_script_is_no_task(self):
        self.write("job.map", "0 localhost 0 0\n")
        done = self.batch("mapctl exec --mapping job.map -- true", job="-n1", status=1)
        self.assertIn("no launcher", done.stderr)

    def test_srun_outranks_variables_that_it_only_passes_on(self):
        self.write("job.map", "0 localhost 0 0\n1 localhost 1 1\n")
        show = "grep Cpus_allowed_list /proc/self/status"
        for stale in ("RANK=0 LOCAL_RANK=0 WORLD_SIZE=2", "OMPI_COMM_WORLD_RANK=0"):
            done = self.shell(f"{stale} srun -n2 mapctl exec --mapping job.map -- {show}")
            self.assertEqual(sorted(done.stdout.split()[1::2]), ["0", "1"])


@needs("mpiexec.hydra")
class Hydra(Launches, SlurmCase):
    launcher = "--launcher mpich"

    def test_a_proxy_on_the_wrong_host_is_stopped(self):
        """Left alone, Hydra starts the first line's proxy on the first host by name."""
        self.write("job.map", "0 b 0 0\n1 a 0 0\n")
        done = self.shell("! mpiexec.hydra -hosts b,a -n 2 mapctl exec --mapping job.map -- ./app")
        self.assertEqual(reports(done), [])
        self.assertIn("but the mapping puts it on", done.stderr)

    def test_the_printed_command(self):
        self.write("g.edges", CROSSED)
        script = "mapctl map g.edges --gpus --format hydra -o job --script job.sh; sh job.sh ./app"
        done = self.batch(script, job="-N2 -n4 --gpus-per-task=1")
        table = read_table((self.folder / "job.map").read_text())
        self.assertEqual(reports(done), promised(table))
        self.assertEqual(gpus(done), sorted((row.host, row.gpu[-1]) for row in table))

    def test_the_proxys_rank_is_not_taken(self):
        self.write("job.map", "0 localhost 0 0\n1 localhost 1 1\n")
        self.env["SLURM_MPI_TYPE"] = "cray_shasta"
        launch = "mpiexec.hydra -launcher slurm -n 2 mapctl exec --mapping job.map -- ./app"
        self.assertEqual(reports(self.shell(launch, job="-n2")), [("a", [0]), ("a", [1])])


OPEN_MPI = "--launcher mpirun --launcher-option=--allow-run-as-root"


@needs("mpirun.openmpi")
class OpenMPI4(Launches, SlurmCase):
    launcher = OPEN_MPI

    def setUp(self):
        super().setUp()
        self.program("mpirun", f'{ON_LOOPBACK} exec {SYSTEM_MPI.mpirun} "$@"')


@unittest.skipUnless(MPI_5.exists(), "needs Open MPI 5 in $MAPCTL_TOOLS")
class OpenMPI5(SlurmCase):
    """Its daemons will not talk over loopback, so the job is on the host that runs mpirun."""

    def test_beside_another_job(self):
        as_a = "unshare --uts sh -c 'hostname a; exec \"$@\"' sh"
        self.program("mpirun", f'{ON_LOOPBACK} exec {as_a} {MPI_5.mpirun} "$@"')
        self.occupy("-w a -n1 --gres=gpu:3")
        self.write("g.edges", "0 0 1\n")
        done = self.batch(f"{RUN} {OPEN_MPI} --gpus -- ./app", job="-w a -n1 --gres=gpu:1")
        self.assertEqual((reports(done), gpus(done)), ([("a", [1])], [("a", "3")]))
