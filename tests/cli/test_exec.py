"""The exec command, with the variables that launchers would set."""

import itertools
import os
import re
import socket

from harness import MAPCTL, ROOT, Case
from launch.launching import variables
from placements import numbers

FIRST, *_, LAST = sorted(os.sched_getaffinity(0)) * 2
SAMPLE = ROOT / "tests/samples/table-1.map"
SHOW_CPUS = ("sed", "-n", r"s/^Cpus_allowed_list:\s*//p", "/proc/self/status")
RANK_0 = {"PMI_RANK": "0"}
BATCH = {"SLURM_JOB_ID": "7", "SLURM_PROCID": "0", "SLURM_NTASKS": "1"}


class Exec(Case):
    def table(self, *rows):
        lines = "".join(f"{rank} {row}\n" for rank, row in enumerate(rows))
        return self.write("job.map", f"# mapctl table 1\n# ranks {len(rows)}\n{lines}")

    def words(self, *program, options=()):
        return "exec", "--mapping", "job.map", *options, "--", *(program or ["true"])

    def variables(self, env, *options):
        done = self.mapctl(*self.words("env", "-0", options=options), env=env)
        return dict(pair.split("=", 1) for pair in done.stdout.split("\0") if pair)

    def test_binds(self):
        self.table(f"localhost 1 {LAST}", f"localhost 0-1 {FIRST},{LAST}")
        for rank, cpus in enumerate(({LAST}, {FIRST, LAST})):
            done = self.mapctl(*self.words(*SHOW_CPUS), env={"PMI_RANK": str(rank)})
            self.assertEqual((set(numbers(done.stdout)), done.stderr), (cpus, ""))

    def rank(self, env, *options, under=()):
        """As `exec` finds it in a table of 4, below the given programs."""
        self.table(*(f"localhost 0-{rank} {FIRST}" for rank in range(4)))
        words = self.words("printenv", "OMP_NUM_THREADS", options=options)
        return int(self.execute(*under, MAPCTL, *words, env=env).stdout) - 1

    def test_a_guest_of_a_scheduler_tells_the_rank(self):
        step = variables("SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=2 SLURM_JOB_ID=7")
        for outer in (step, step | {"PALS_RANKID": "1"}, step | {"PMIX_RANK": "1"}, BATCH):
            for inner in (
                "RANK=3 LOCAL_RANK=1 WORLD_SIZE=4",
                "OMPI_COMM_WORLD_RANK=3 PMIX_RANK=3",
                "PMI_RANK=3 PMI_SIZE=4 MPI_LOCALRANKID=1",
            ):
                self.assertEqual(self.rank(outer | variables(inner)), 3, (outer, inner))
        self.assertEqual(self.rank({"RANK": "2", "PMI_RANK": "1"}), 1)

    def test_the_nearest_ancestor_tells_the_rank(self):
        """Each launcher is a shell that was started with the variables of those around it."""
        launchers = (
            "RANK={} LOCAL_RANK=0 WORLD_SIZE=4",
            "OMPI_COMM_WORLD_RANK={} OMPI_COMM_WORLD_SIZE=4",
            "PMI_RANK={} PMI_SIZE=4 MPI_LOCALRANKID=0",
            "FLUX_TASK_RANK={} FLUX_JOB_SIZE=4",
            "SLURM_PROCID={} SLURM_STEP_NUM_TASKS=4",
        )
        for outer, inner in itertools.permutations(launchers, 2):
            shell = ("sh", "-c", f'{inner.format(2)} "$@"; exit', "sh")
            self.assertEqual(self.rank(variables(outer.format(1)), under=shell), 2, (outer, inner))

    def test_a_named_variable_settles_a_dispute(self):
        env = {"OMPI_COMM_WORLD_RANK": "1", "PMI_RANK": "3", "ME": "2"}
        self.assertEqual(self.rank(env, "--rank-variable=PMI_RANK"), 3)
        self.assertEqual(self.rank(env, "--rank-variable=ME"), 2)
        self.refused(*self.words(), env=env, saying=("disagree", "RANK is 1", "PMI_RANK is 3"))

    def test_several_programs(self):
        self.table(*[f"localhost 0 {FIRST}"] * 3)
        words = self.words(*"-n 2 echo a + echo b".split(), options=["--separator=+"])
        seen = [self.mapctl(*words, env={"PMI_RANK": str(rank)}).stdout for rank in range(3)]
        self.assertEqual(seen, ["a\n", "a\n", "b\n"])
        self.assertEqual(self.mapctl(*self.words("echo", ":"), env=RANK_0).stdout, ":\n")

    def test_openmp_variables_of_the_user_stay(self):
        self.table(f"localhost 0-1 {FIRST}")
        seen = self.variables(RANK_0 | {"OMP_PROC_BIND": "false", "CUDA_VISIBLE_DEVICES": "5"})
        names = ("OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND", "CUDA_VISIBLE_DEVICES")
        self.assertEqual([seen[name] for name in names], ["2", "cores", "false", "5"])

    def test_input_output_and_status_pass_through(self):
        self.table(f"localhost 0 {FIRST}")
        words = self.words("sh", "-c", 'cat; echo "$1" >&2; exit 7', "sh", "--help")
        done = self.mapctl(*words, env=RANK_0, stdin="in", status=7)
        self.assertEqual((done.stdout, done.stderr), ("in", "--help\n"))

    def test_hosts(self):
        job = {"SLURM_JOB_NODELIST": "n[1-2]", "SLURMD_NODENAME": "n2"}
        for host, env, fine in (
            (socket.gethostname().upper(), {}, True),
            ("n2.example.org", job, True),
            ("n", job, False),
            ("n22", job, False),
            ("n2.a", {"SLURMD_NODENAME": "n2.b"}, False),
            ("n2", job | {"MPIR_CVAR_CH3_INTERFACE_HOSTNAME": "n1"}, False),
            ("+n1", job, True),
            ("+n0", job, False),
            ("+n2", job, False),
            ("+n1", {"GROUP_RANK": "1"}, True),
            ("+n1", {"PALS_NODEID": "0"}, False),
            ("+n0", {}, False),
        ):
            self.table(f"{host} 0 {FIRST}")
            self.mapctl(*self.words(), env=RANK_0 | env, status=0 if fine else 1)
            self.mapctl(*self.words(options=["--any-host"]), env=RANK_0 | env)

    def test_refusals(self):
        here = f"localhost 0 {FIRST}"
        for row, env, saying in (
            (here, {}, "no launcher"),
            (here, BATCH, ("no launcher", "batch script")),
            (here, RANK_0 | {"PALS_RANKID": "0", "PMI_SIZE": "2"}, "job has 2"),
            (here, {"PMI_RANK": "-1"}, "PMI_RANK is '-1'"),
            (here, {"PMI_RANK": "1"}, "1 ranks is 1"),
            (here, RANK_0 | {"PMI_SIZE": "2"}, ("1 ranks", "job has 2")),
            (here, {"SLURM_PROCID": "0", "SLURM_NTASKS": "1", "SLURM_STEP_NUM_TASKS": "3"}, "3"),
            (f"elsewhere 0 {FIRST}", RANK_0, ("elsewhere", socket.gethostname())),
            (f"{here},60000", RANK_0, "CPU 60000"),
            ("localhost 0 9999999", RANK_0, "CPU 9999999"),
            ("localhost 0 x", RANK_0, "job.map:3:"),
            (f"{here} nvidia", RANK_0, "not a GPU"),
            (f"{here} voodoo:0", RANK_0, "not a GPU"),
            (f"{here}\n0 {here}", RANK_0, "twice"),
        ):
            self.table(row)
            self.refused(*self.words("echo", "started"), env=env, saying=saying)
        self.table(here)
        self.refused(*self.words("./absent"), env=RANK_0, saying="./absent")
        self.refused("exec", "--", "true", env=RANK_0, saying="--mapping", status=2)

    def test_a_long_table(self):
        job = self.table(*(f"localhost 0-{rank % 7} {FIRST}" for rank in range(9000)))
        text = job.read_text()
        respelled = [re.sub(r"(?m)^(\d+) ", rank, text) for rank in (r"\1\t", r"\1\r", r"0\1 ")]
        for saved in (text, text.replace("\n", "\r\n\n"), *respelled):
            job.write_text(saved)
            for rank in (0, 1, 852, 4500, 8999):
                seen = self.variables({"PMI_RANK": str(rank), "PMI_SIZE": "9000"})
                self.assertEqual(seen["OMP_NUM_THREADS"], str(rank % 7 + 1))
        job.write_text(text.replace("\n7000 localhost", "\n7000"))
        self.refused(*self.words(), env={"PMI_RANK": "7000"}, saying="job.map:7003:")
        job.write_text(text[:-1])
        self.refused(*self.words(), env=RANK_0, saying="cut short")

    def test_any_cut_is_noticed(self):
        text = SAMPLE.read_text().replace("0 a 1 1", f"0 localhost 1 {FIRST}")
        for length in range(len(text) + 1):
            self.write("job.map", text[:length])
            self.mapctl(*self.words(), env=RANK_0, status=int(length < len(text)))
