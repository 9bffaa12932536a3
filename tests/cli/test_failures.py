"""When the system fails mapctl, the run ends cleanly and the old output stays."""

import bisect
import os
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import MAPCTL, SANITIZED, needs
from runs import MACHINE, RUNS, RunCase

FAULTS = MAPCTL.parent / "tests/faults.so"
INSTRUMENTED = SANITIZED or b".gcda" in MAPCTL.read_bytes()
ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def setUpModule():
    """A shell starts background jobs, and so perhaps these tests, with some signals ignored."""
    for number in ENDING:
        signal.signal(number, signal.SIG_DFL)


class Disk(RunCase):
    def test_no_room_for_the_file(self):
        for run in RUNS:
            old = self.make_old_outputs(run)
            done = self.shell(f"set -f; trap '' XFSZ; ulimit -f 0; exec mapctl {run}", status=1)
            self.assertIn("cannot write", done.stderr, run)
            self.assertEqual(self.contents(), old, run)

    def test_a_limit_that_kills(self):
        run = "pattern ring --ranks 5000 -o out"
        old = self.make_old_outputs(run)
        self.shell(f"ulimit -c 0; ulimit -f 4; exec mapctl {run}", status=-signal.SIGXFSZ)
        self.assertEqual(self.contents(), old)

    def test_stdout_is_full(self):
        runs = [run.removesuffix(" -o out") for run in RUNS if "second" not in run]
        for run in [*(run for run in runs if "--out-dir" not in run), "--help", "--version"]:
            done = self.shell(f"set -f; mapctl {run} > /dev/full", status=1)
            self.assertIn("stdout: cannot write: No space left", done.stderr, run)

    @needs("unshare", "mount")
    def test_a_disk_that_fills_up(self):
        (self.folder / "disk").mkdir()
        mount = "mount -t tmpfs -o size=16k none disk && cd disk"
        if subprocess.run(["unshare", "-rm", "sh", "-c", mount], cwd=self.folder).returncode:
            self.skipTest("needs the right to make namespaces")
        run = '"$0" pattern ring --ranks 9000 -o out'
        script = f"{mount}; echo old > out; {run}; echo $?; ls -A; cat out"
        done = self.execute("unshare", "-rm", "sh", "-c", script, MAPCTL)
        self.assertIn("out: cannot write: No space left", done.stderr)
        self.assertEqual(done.stdout, "1\nout\nold\n")


class Pipes(RunCase):
    def test_a_reader_that_has_gone(self):
        script = "{ mapctl pattern ring --ranks 900000 -q; echo $? > status; } | head -n 1"
        done = self.shell(script)
        self.assertEqual(((self.folder / "status").read_text(), done.stderr), ("141\n", ""))
        done = self.shell(f"trap '' PIPE; {script}")
        self.assertEqual((self.folder / "status").read_text(), "1\n")
        self.assertIn("stdout: cannot write: Broken pipe", done.stderr)

    def test_a_failure_early_in_a_pipeline_binds_nothing(self):
        old = self.make_old_outputs("")
        for source in (
            "mapctl partition missing.graph",
            "mapctl partition halo.graph | head -n 22",
            "mapctl partition halo.graph | head -c -2",
            "mapctl pattern stencil --dims 4x4 | head -n 12",
        ):
            self.shell(f"{source} | mapctl map {MACHINE} -o out", status=1)
            self.assertEqual(self.contents(), old, source)

    def test_a_signal_while_it_reads(self):
        old = self.make_old_outputs("")
        for number in ENDING:
            words = [MAPCTL, "partition", "-o", "out"]
            with subprocess.Popen(words, stdin=subprocess.PIPE, cwd=self.folder) as process:
                process.stdin.write(b"0 1 1\n" * 100000)  # more than a pipe holds, so it has begun
                process.stdin.flush()
                process.send_signal(number)
                self.assertEqual(process.wait(60), -number)
            self.assertEqual(self.contents(), old)


@unittest.skipIf(INSTRUMENTED, "sanitizers and gcov make allocations of their own")
@unittest.skipUnless(FAULTS.exists(), "needs faults.so, which `make test` builds")
class Faults(RunCase):
    def fault(self, **settings):
        return {"LD_PRELOAD": str(FAULTS)} | {f"FAULT_{k}": str(v) for k, v in settings.items()}

    def test_a_signal_while_it_writes(self):
        for index, run in enumerate(RUNS):
            number, old = ENDING[index % len(ENDING)], self.make_old_outputs(run)
            self.mapctl(*run.split(), env=self.fault(SIGNAL=int(number)), status=-number)
            self.assertEqual(self.contents(), old, run)

    def test_an_ignored_signal_changes_nothing(self):
        script = 'trap "" HUP; exec "$0" pattern ring --ranks 2 -o out'
        self.execute("sh", "-c", script, MAPCTL, env=self.fault(SIGNAL=int(signal.SIGHUP)))
        self.assertIn("2 1 001", (self.folder / "out").read_text())

    def test_threads_that_do_not_start(self):
        self.mapctl("pattern", "allreduce", "--ranks", 300, "-o", "large.graph")
        for run in (
            "map large.graph --hierarchy 10:2:16 -o out",
            "partition large.graph -k 9 -o out",
        ):
            wanted = self.result(run, "--threads", 1)
            for started in (0, 1):
                got = self.result(run, "--threads", 8, env=self.fault(THREADS=started))
                self.assertEqual(got, wanted)

    def test_a_process_that_does_not_start(self):
        old = self.make_old_outputs("")
        words = ("partition", "halo.graph", "--method", "recursive", "-o", "out")
        self.refused(*words, env=self.fault(FORK=1), saying="cannot start a process")
        self.assertEqual(self.contents(), old)

    def sweep(self, run, mark):
        """A run either does without the allocation and gives the same bytes, or fails cleanly."""
        more = ["--threads", "1"] * run.startswith(("map", "eval", "partition"))
        wanted, old = self.result(run, *more), self.make_old_outputs(run)

        def attempt(number):
            """Returns whether the run ended before it came to that allocation."""
            mark.unlink(missing_ok=True)
            env = self.fault(ALLOCATION=number, MARK=mark)
            done = self.mapctl(*run.split(), *more, env=env, status=None)
            left = self.contents()
            with self.subTest(run=run, allocation=number, stderr=done.stderr):
                self.assertIn(done.returncode, (0, 1))
                self.assertEqual(left, old if done.returncode else wanted)
                if done.returncode:
                    self.assertIn("memory", done.stderr)
            if left != old:
                self.make_old_outputs(run)
            return not mark.exists()

        numbers = range(1, bisect.bisect(range(1 << 16), False, lo=1, key=attempt))
        self.assertGreater(len(numbers), 2)
        sample = {*numbers[:40], *numbers[:: 1 + len(numbers) // 60], *numbers[-30:]}
        for number in numbers if os.environ.get("MAPCTL_EVERY_ALLOCATION") else sample:
            attempt(number)

    def test_allocations_that_fail(self):
        with tempfile.TemporaryDirectory() as elsewhere:
            for run in RUNS:
                self.sweep(run, Path(elsewhere, "mark"))
