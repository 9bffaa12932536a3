"""The run command, under a stand-in for mpirun that starts the ranks one after another."""

import itertools
import math
import os
import re
import signal
import subprocess
import unittest

from harness import MAPCTL, SANITIZED, clean_environment
from launch.launching import LaunchCase, needs_two_cores, promised, reports

# Takes the options of Open MPI's that `run` gives for one host.
MPIRUN = """[ "$1" != --version ] || exec echo "mpirun (Open MPI) 4.1.4"
printf '%s\\n' "$@" >> words
until [ "$1" = -n ]; do shift; done
size=$2; shift 2
for rank in $(seq 0 $((size - 1))); do
    OMPI_COMM_WORLD_RANK=$rank OMPI_COMM_WORLD_SIZE=$size "$@" || exit
done"""

HOST = ("--topology", "core:2 pu:1")


@needs_two_cores
class Run(LaunchCase):
    def setUp(self):
        super().setUp()
        self.program("mpirun", MPIRUN)
        self.write("g.edges", "0 1 1\n")
        self.write("one.edges", "0 0 1\n")
        (self.folder / "tmp").mkdir()
        self.env["TMPDIR"] = str(self.folder / "tmp")

    def tearDown(self):
        self.assertEqual(list(self.folder.rglob(".mapctl*")), [])

    def run_job(self, *program, options=(), graph="g.edges", env=None, **more):
        words = ("run", graph, *HOST, *options, "--", *program)
        return self.mapctl(*words, env=self.env | (env or {}), **more)

    def test_binds_as_map_says(self):
        done = self.run_job("./app")
        self.assertEqual(reports(done), promised(self.table("0 1 1\n", *HOST)))
        self.assertIn("placed 2 ranks", done.stderr)

    def test_input_output_and_status_pass_through(self):
        words = ("it's", "", "$HOME *", "a\nb", "--help")
        script = 'cat; printf "[%s]" "$@" >&2; exit 7'
        done = self.run_job("sh", "-c", script, "sh", *words, options=["-q"], stdin="in", status=7)
        self.assertEqual((done.stdout, done.stderr), ("in", "".join(f"[{w}]" for w in words)))

    def test_launcher_options(self):
        self.run_job("true", options=("--launcher-option", "-x  A=$B", "--launcher-option=--tag"))
        self.assertIn("-x\nA=$B\n--tag\n", (self.folder / "words").read_text())

    def test_threads_get_cores(self):
        for env, graph, cpus in (
            ({"OMP_NUM_THREADS": "2"}, "one.edges", [[0, 1]]),
            ({"SLURM_CPUS_PER_TASK": "8"}, "one.edges", [[0, 1]]),
            ({"OMP_NUM_THREADS": "2"}, "g.edges", [[0], [1]]),
            ({}, "one.edges", [[0]]),
        ):
            done = self.run_job("./app", graph=graph, env=env)
            self.assertEqual(sorted(row[1] for row in reports(done)), cpus)

    def test_a_signal_reaches_the_job_and_ends_a_comparison(self):
        for trap, options, status in (
            ("", (), -signal.SIGTERM),
            ("trap 'exit 0' TERM;", ("--compare", "9"), 0),
        ):
            self.program("mpirun", f'[ "$1" != --version ] || exit\n{trap} echo up; read -r never')
            with subprocess.Popen(
                [MAPCTL, "run", "g.edges", *HOST, "-q", *options, "--", "true"],
                cwd=self.folder,
                env=clean_environment(**self.env),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            ) as process:
                self.assertEqual(process.stdout.readline(), b"up\n")
                process.terminate()
                self.assertEqual((process.stdout.read(), process.wait()), (b"", status))

    def test_compare_takes_turns(self):
        """Only `exec` sets OMP_PLACES."""
        script = 'echo "${OMP_PLACES:-unbound} $(cat)"'
        self.write("input", "text")
        line = f"mapctl run one.edges -q --compare 3 -- sh -c '{script}' < input"
        done = self.shell(line)
        self.assertEqual(done.stdout, "cores text\nunbound text\n" * 3)

    def test_the_verdict_follows_from_the_times(self):
        """Student's t for three runs each lies between 2.78 and 4.30."""
        self.program("job", 'echo >> runs; sleep "0.0$(($(wc -l < runs) * 3 % 10))"')
        report = self.run_job("./job", graph="one.edges", options=("--compare", 3)).stderr
        found = re.findall(r"(\S+) s \+- (\S+) \(from (\S+) to (\S+) in 3 runs\)", report)
        (mapped, a, *ends), (default, b, *_) = (map(float, row) for row in found)
        self.assertTrue(ends[0] <= mapped <= ends[1])
        verdict = re.search(
            r"is (\S+) s .* (faster|slower): (above|within) the noise of (\S+)", report
        )
        saved, noise = float(verdict[1]) * (1 if verdict[2] == "faster" else -1), float(verdict[4])
        self.assertAlmostEqual(saved, default - mapped, delta=0.002)
        error = math.hypot(a, b) / math.sqrt(3)
        self.assertTrue(2.78 * error - 0.003 <= noise <= 4.30 * error + 0.003, report)
        if abs(saved) != noise:
            self.assertEqual(verdict[3] == "above", abs(saved) > noise)

    def test_compare_binds_both_ways_where_the_launcher_cannot(self):
        options = ("--compare", 1, "--cores-per-rank", 2)
        done = self.run_job("printenv", "OMP_NUM_THREADS", graph="one.edges", options=options)
        self.assertEqual(done.stdout, "2\n2\n")
        self.assertIn("one run does not tell", done.stderr)

    def test_a_failure_ends_a_comparison(self):
        script = '[ "$OMP_PLACES" ] || exit 3'
        done = self.run_job("sh", "-c", script, options=("--compare", 5), status=3)
        self.assertIn("run 2 of 10, without the mapping", done.stderr)
        self.assertNotIn("noise", done.stderr)

    @unittest.skipIf(SANITIZED, "a sanitizer has its own allocator")
    def test_a_failed_allocation_starts_the_right_job_or_none(self):
        faults = {"LD_PRELOAD": str(MAPCTL.parent / "tests/faults.so"), "FAULT_MARK": "mark"}
        self.program("srun", 'echo "$#"')
        options = ("--launcher", "srun", "--launcher-option=-K", "--threads", 1)
        expected = self.run_job("./app", options=options).stdout
        step = 1 if os.environ.get("MAPCTL_EVERY_ALLOCATION") else 7
        for count in itertools.count(1, step):
            (self.folder / "mark").unlink(missing_ok=True)
            env = faults | {"FAULT_ALLOCATION": str(count)}
            done = self.run_job("./app", options=options, env=env, status=None)
            self.assertIn(
                (done.returncode > 0, done.stdout), ((False, expected), (True, "")), count
            )
            if not (self.folder / "mark").exists():
                break

    def test_refusals(self):
        for options, program, saying, status in (
            ((), "mpirun -n 2 ./app", "starts mpirun itself", 2),
            ((), "-x A ./app", "--launcher-option", 2),
            ((), "./app : ./app", "how many ranks", 2),
            ((), "-n 1 ./app :", "no program", 2),
            ((), "-n x ./app", "number of ranks", 2),
            ((), "-n 2 ./app : -n 1 ./app", ("3 ranks", "2 are mapped"), 1),
            (("--launcher", "true"), "./app", "no launcher that", 2),
            (("--launcher", "absent"), "./app", "'absent'", 2),
            (("--work-dir", "absent"), "./app", "cannot make a folder", 1),
        ):
            words = ("run", "g.edges", *HOST, *options, "--", *program.split())
            self.refused(*words, env=self.env, saying=saying, status=status)
        (self.folder / "mpirun").unlink()
        self.refused("run", "g.edges", "--", "true", env={"PATH": os.devnull}, saying="no launcher")
