"""The exec command, with the variables that launchers would set."""

import os
import re
import socket

from harness import ROOT, Case
from placements import numbers

FIRST, *_, LAST = sorted(os.sched_getaffinity(0)) * 2
SAMPLE = ROOT / "tests/samples/table-1.map"
SHOW_CPUS = ("sed", "-n", r"s/^Cpus_allowed_list:\s*//p", "/proc/self/status")
RANK_0 = {"PMI_RANK": "0"}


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

    def test_the_innermost_launcher_tells_the_rank(self):
        self.table(*(f"localhost 0-{rank} {FIRST}" for rank in range(7)))
        env = {"RANK": "6"}
        outside_in = "SLURM_PROCID FLUX_TASK_RANK PMIX_RANK PMI_RANK PALS_RANKID"
        for rank, name in enumerate([*outside_in.split(), "OMPI_COMM_WORLD_RANK", "LOCAL_RANK"]):
            env[name] = str(rank)
            self.assertEqual(self.variables(env)["OMP_NUM_THREADS"], str(rank + 1), name)
        self.assertEqual(self.variables(env, "--rank-variable=PMI_RANK")["OMP_NUM_THREADS"], "4")
        self.assertEqual(self.variables({"ME": "1"}, "--rank-variable=ME")["OMP_NUM_THREADS"], "2")

    def test_openmp_variables_of_the_user_stay(self):
        self.table(f"localhost 0-1 {FIRST}")
        seen = self.variables(RANK_0 | {"OMP_PROC_BIND": "false", "CUDA_VISIBLE_DEVICES": "5"})
        names = ("OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND", "CUDA_VISIBLE_DEVICES")
        self.assertEqual([seen[name] for name in names], ["2", "cores", "false", "5"])

    def test_gpu_variables(self):
        self.table(*(f"localhost 0 {FIRST} {gpu}" for gpu in ("nvidia:1", "amd:2", "intel:3")))
        inherited = {"CUDA_VISIBLE_DEVICES": "0,1,2", "HIP_VISIBLE_DEVICES": "0,1,2"}
        expected = (
            {"CUDA_VISIBLE_DEVICES": "1", "CUDA_DEVICE_ORDER": "PCI_BUS_ID"},
            {"ROCR_VISIBLE_DEVICES": "2"} | dict.fromkeys(inherited),
            {"ZE_AFFINITY_MASK": "3", "ZE_FLAT_DEVICE_HIERARCHY": "COMPOSITE"},
        )
        for rank, wanted in enumerate(expected):
            seen = self.variables(inherited | {"PMI_RANK": str(rank)})
            self.assertEqual({name: seen.get(name) for name in wanted}, wanted)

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
