"""record, with shell scripts that stand in for a job."""

import os
import pty
import signal
import subprocess
import sys

from harness import MAPCTL, Case
from traffic import read_metis

# Defines `finalize RANK LINES`, which writes a rank's file where Open MPI would.
FINALIZE = r"""finalize() {
    printf "# POINT TO POINT\n$2\n# OSC\n# COLLECTIVES\nD\tMPI_COMM_WORLD\tprocs: 0,1\n" \
        > "$OMPI_MCA_pml_monitoring_filename.$1.prof"
}
"""
FIRST = "finalize 0 'E 0 1 80 bytes 2 msgs sent';"
BOTH = FIRST + "finalize 1 'S 1 0 500 bytes 1 msgs sent';"


class Record(Case):
    def record(self, script, *options, output="t.graph", **more):
        job = ["sh", "-c", FINALIZE + script]
        return self.mapctl("record", "-o", output, *options, "--", *job, **more)

    def left(self):
        return sorted(path.name for path in self.folder.iterdir())

    def test_what_is_counted(self):
        for options, weight in ([], 580), (["--weight", "messages"], 3), (["--no-one-sided"], 80):
            self.record(BOTH, *options)
            graph = read_metis((self.folder / "t.graph").read_text())
            self.assertEqual(graph, (2, {(0, 1): weight}))
            self.assertEqual(self.left(), ["t.graph"])

    def test_streams_pass_through(self):
        done = self.record(BOTH + "cat; echo trouble >&2", "-q", stdin="input\n")
        self.assertEqual((done.stdout, done.stderr), ("input\n", "trouble\n"))

    def test_suffix_chooses_the_format(self):
        self.record(BOTH, output="t.mtx")
        self.assertTrue((self.folder / "t.mtx").read_text().startswith("%%MatrixMarket"))

    def test_keep_in_a_work_dir_when_ranks_start_elsewhere(self):
        (self.folder / "all hosts").mkdir()
        done = self.record("cd /;" + BOTH, "--keep", "--work-dir", "all hosts")
        (kept,) = (self.folder / "all hosts").iterdir()
        self.assertIn(str(kept), done.stderr)
        self.assertEqual(self.mapctl("convert", kept).stdout, (self.folder / "t.graph").read_text())

    def test_failures_leave_the_old_output(self):
        old = self.write("t.graph", "old")
        for script, status, saying in [
            ("true", 1, "no monitoring"),
            ("exit 3", 3, "failed with status 3"),
            ("kill -KILL $$", -signal.SIGKILL, "signal 9"),
        ]:
            self.assertIn(saying, self.record(script, status=status).stderr)
            self.assertEqual((self.left(), old.read_text()), (["t.graph"], "old"))

    def test_files_of_a_failed_run_are_kept(self):
        for script, status, saying in (FIRST, 1, "rank 1 is missing"), (BOTH + "exit 4", 4, "4"):
            done = self.record(script, status=status)
            self.assertIn(saying, done.stderr)
            self.assertIn("files are kept in", done.stderr)
            self.assertNotIn("t.graph", self.left())

    def test_silent_job_gets_a_warning(self):
        self.assertIn("no traffic", self.record("finalize 0; finalize 1").stderr)

    def test_refusals_come_before_the_job(self):
        job = ["--", "touch", "ran"]
        self.refused("record", *job, saying="-o FILE", status=2)
        self.refused("record", "-o", "-", *job, saying="-o FILE", status=2)
        self.refused("record", "-o", "t.graph", saying="LAUNCH", status=2)
        self.refused("record", "-o", "nowhere/t.graph", *job, saying="cannot write")
        self.refused("record", "-o", "t.npy", *job, saying="npy", status=2)
        self.refused("record", "-o", ".", *job, saying="directory")
        self.refused("record", "-o", "t.graph", "--work-dir", "nowhere", *job, saying="nowhere")
        self.refused("record", "-o", "t.graph", "--", "./mpirum", saying="mpirum", status=127)
        self.refused("record", "-o", "t.graph", "--", "/dev/null", saying="run", status=126)
        self.assertEqual(self.left(), [])

    def test_lists_of_components_admit_monitoring(self):
        script = BOTH + "echo $OMPI_MCA_pml $OMPI_MCA_osc"
        done = self.record(script, env={"OMPI_MCA_pml": "ucx", "OMPI_MCA_osc": "^pt2pt"})
        self.assertEqual(done.stdout, "ucx,monitoring ^pt2pt\n")
        for given, passed in [
            (
                "--mca pml ob1 -mca osc sm,rdma",
                "--mca pml ob1,monitoring -mca osc sm,rdma,monitoring",
            ),
            ("--mca osc pt2pt pml ob1 --mca btl self --mca pml", None),
        ]:
            job = ["sh", "-c", FINALIZE + BOTH + 'echo "$*"', "sh", *given.split()]
            done = self.mapctl("record", "-o", "t.graph", "--", *job)
            self.assertEqual(done.stdout, f"{passed or given}\n")


# Says "ready" and waits for a signal, as often as told; exits with the last one's number.
WAITER = """
import signal, sys
awaited = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1}
signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
for _ in range(int(sys.argv[1])):
    print("ready", flush=True)
    number = signal.sigwait(awaited)
sys.exit(number)
"""


class Signals(Case):
    def start(self, signals, *wrapper, **options):
        words = [MAPCTL, "record", "-o", "t.graph", "--", sys.executable, "-c", WAITER, signals]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([*wrapper, *words], cwd=self.folder, **pipes, **options)

    def test_signals_reach_the_job(self):
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR1:
            with self.start("1") as record:
                record.stdout.readline()
                record.send_signal(number)
                self.assertEqual(record.wait(60), number)
            self.assertEqual(list(self.folder.iterdir()), [])

    def test_ctrl_c_reaches_the_job_once(self):
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        with self.start("2", "setsid", "--ctty", stdin=terminal) as record:
            record.stdout.readline()
            os.write(keyboard, b"\x03")
            record.stdout.readline()
            record.terminate()
            self.assertEqual(record.wait(60), signal.SIGTERM)
