"""`--device opencl` as a user meets it. tests/unit/test_opencl.c tries the shapes of matrices."""

import random
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import MAPCTL, ROOT, SANITIZED, Case, clean_environment

KMEANS = ("partition", "--method", "kmeans")
HAS_DRIVER = any(Path("/etc/OpenCL/vendors").glob("*.icd"))


@unittest.skipUnless(HAS_DRIVER and not SANITIZED, "needs an OpenCL driver, and no sanitizer")
class OpenCL(Case):
    def setUp(self):
        super().setUp()
        rng = random.Random(1)
        cells = [
            f"{r + 1} {rng.randrange(200) + 1} {rng.gauss(r % 7, 2)}\n"
            for r in range(4000)
            for _ in range(r % 11)
        ]
        head = f"%%MatrixMarket matrix coordinate real general\n4000 200 {len(cells)}\n"
        self.write("m.mtx", head + "".join(cells))

    def test_the_device_gives_the_bytes_of_the_cpu(self):
        for options in (("-k", 12), ("-k", 9, "--imbalance", 0)):
            words = (*KMEANS, "m.mtx", "--format", "json", *options)
            expected = self.mapctl(*words, "--device", "cpu").stdout
            self.assertIn('"centres"', expected)
            for _ in range(2):
                done = self.mapctl(*words, "--device", "opencl")
                self.assertEqual(done.stdout, expected)
                self.assertIn("device: ", done.stderr)

    def test_no_device_is_an_error(self):
        (self.folder / "none").mkdir()
        words = (*KMEANS, "m.mtx", "--device", "opencl")
        self.refused(*words, env={"OCL_ICD_VENDORS": "./none"}, saying="no OpenCL device")
        self.refused("partition", "m.mtx", "--device", "opencl", saying="CPU only", status=2)

    def test_only_a_request_loads_opencl(self):
        done = self.mapctl(*KMEANS, "m.mtx", env={"LD_DEBUG": "libs"})
        self.assertIn("libc.so", done.stderr)
        self.assertNotIn("OpenCL", done.stderr)

    def test_a_time_limit_gives_the_best_so_far(self):
        words = (*KMEANS, "m.mtx", "-k", 2000, "--imbalance", 0, "--time-limit", 0.01)
        done = self.mapctl(*words, "--device", "opencl", "--format", "parts")
        self.assertEqual(sorted(map(int, done.stdout.split())), sorted([*range(2000)] * 2))
        self.assertIn("not yet converged", done.stderr)

    def test_signals_end_the_run_as_they_do_on_the_cpu(self):
        words = (*KMEANS, "m.mtx", "-k", "2000", "--effort", "strong", "--device", "opencl")
        for number in (signal.SIGTERM, signal.SIGUSR1, signal.SIGXCPU):
            with subprocess.Popen(
                ["prlimit", "--core=0", MAPCTL, *words, "-o", "out"],
                cwd=self.folder,
                env=clean_environment(),
                stderr=subprocess.PIPE,
                text=True,
            ) as process:
                self.assertIn("device: ", process.stderr.readline())
                self.assertIn("read ", process.stderr.readline())
                process.send_signal(number)
            self.assertEqual(process.returncode, -number)
            self.assertEqual([path.name for path in self.folder.iterdir()], ["m.mtx"])

    def test_a_build_without_opencl_says_so(self):
        build = self.folder / "build"
        for part in ("cli", "core", "formats"):
            shutil.copytree(MAPCTL.parent / part, build / part)
        self.execute("make", "-C", ROOT, f"BUILD={build}", "OPENCL=no", build / "mapctl")
        self.execute(build / "mapctl", *KMEANS, "m.mtx")
        done = self.execute(build / "mapctl", *KMEANS, "m.mtx", "--device", "opencl", status=1)
        self.assertIn("built without OpenCL", done.stderr)
