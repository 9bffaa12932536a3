"""What the tests of the binary share."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MAPCTL = Path(os.environ.get("MAPCTL", ROOT / "build/mapctl")).resolve()
SHARED = ROOT.parent / "shared"
SANITIZED = MAPCTL.exists() and b"san_init" in MAPCTL.read_bytes()

needs_shared = unittest.skipUnless(SHARED.is_dir(), "needs the real inputs in ../shared")


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return unittest.skipIf(missing, f"needs {', '.join(missing)}")


def clean_environment(**extra):
    """The environment without what a surrounding batch job would add."""
    batch = ("SLURM_", "PBS_", "LSB_", "FLUX_", "HWLOC_", "OMPI_COMM_", "PMI_", "PMIX_")
    return {k: v for k, v in os.environ.items() if not k.startswith(batch)} | extra


class Case(unittest.TestCase):
    """Runs each test in an empty folder of its own, self.folder."""

    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="mapctl-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, content):
        path = self.folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def execute(self, *words, stdin="", env=None, status=0, timeout=300):
        """Runs any program, asserts its exit status unless that is None, and returns it."""
        done = subprocess.run(
            [str(word) for word in words],
            input=stdin,
            capture_output=True,
            text=True,
            errors="surrogateescape",
            cwd=self.folder,
            env=clean_environment(**(env or {})),
            timeout=timeout,
        )
        if status is not None:
            self.assertEqual(done.returncode, status, f"{words}: {done.stderr}")
        return done

    def mapctl(self, *words, **options):
        return self.execute(MAPCTL, *words, **options)

    def refused(self, *words, saying, status=1, **options):
        """Asserts an error that holds each text of `saying`, has a hint and leaves stdout empty."""
        done = self.mapctl(*words, status=status, **options)
        self.assertEqual(done.stdout, "")
        for text in ("mapctl: ", "hint: ", *([saying] if isinstance(saying, str) else saying)):
            self.assertIn(text, done.stderr)
        return done
