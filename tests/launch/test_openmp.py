"""Where `exec` leaves a program's threads and children, under the real libgomp."""

import sys

from harness import ROOT, needs
from launch.launching import LaunchCase, needs_two_cores, variables

# The CPUs 0 and 1, as two flags each.
HYBRID = {"thread0": "10", "thread1": "01"}
FREE = "11"


@needs("gcc")
@needs_two_cores
class OpenMP(LaunchCase):
    def setUp(self):
        super().setUp()
        self.write("job.map", "0 localhost 0-1 0-1\n")
        build = ("gcc", "-D_GNU_SOURCE", "-fopenmp", ROOT / "tests/launch/threads.c", "-o")
        self.execute(*build, "threads")
        self.execute(*build, "threads.so", "-shared", "-fPIC")
        script = "import ctypes; ctypes.CDLL('./threads.so').main()"
        self.write("script", f"#!{sys.executable}\n{script}\n").chmod(0o755)

    def seen(self, env, *program):
        done = self.mapctl("exec", "--mapping", "job.map", "--", *program, env=variables(env))
        return dict(line.split() for line in done.stdout.splitlines())

    def test_threads_and_children(self):
        torchrun = "RANK=0 LOCAL_RANK=0"
        python = (sys.executable, "script")
        for env, program, expected in (
            ("PMI_RANK=0", ["./threads"], HYBRID),
            ("PMI_RANK=0 OMP_NUM_THREADS=2", ["./threads"], HYBRID),
            ("PMI_RANK=0 OMP_NUM_THREADS=1", ["./threads"], {"thread0": FREE, "child0": FREE}),
            ("PMI_RANK=0 OMP_NUM_THREADS=1", python, {"thread0": FREE, "child0": FREE}),
            ("PMI_RANK=0", python, {"thread1": "01", "child0": FREE}),
            ("PMI_RANK=0", ["./script"], {"thread1": "01", "child0": FREE}),
            (torchrun, ["./threads"], {"thread1": FREE, "child0": FREE}),
            (f"{torchrun} OMP_PROC_BIND=close", ["./threads"], HYBRID),
        ):
            seen = self.seen(env, *program)
            self.assertEqual({who: seen[who] for who in expected}, expected, (env, program))
