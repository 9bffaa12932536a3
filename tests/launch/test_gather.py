"""Runs the manual's lines that gather the real hosts, under real launchers."""

import json
import re
import unittest

from harness import ROOT
from launch import test_open_mpi, test_slurm


class Gathers:
    def test_gather(self):
        manual = (ROOT / "man/mapctl-topology.1").read_text()
        line = re.search(rf"^{self.launcher} .* > hosts\.yaml$", manual, re.M)[0]
        show = "mapctl topology --format json"
        self.shell(f"{line}; {show} --topology hosts.yaml -o gathered; {show} -o seen")
        gathered, seen = (json.loads((self.folder / n).read_text()) for n in ("gathered", "seen"))
        self.assertFalse(gathered["assumed"])
        for key in ("hosts", "cores", "cpus", "levels"):
            self.assertEqual(gathered[key], seen[key])


class Slurm(Gathers, test_slurm.Slurm):
    launcher = "srun"


class OpenMPI4(Gathers, test_open_mpi.Version4):
    launcher = "mpirun"


class OpenMPI5(Gathers, test_open_mpi.Version5):
    launcher = "mpirun"


def load_tests(*_):
    """Borrows the launchers' set-up, without running their other tests again."""
    return unittest.TestSuite(case("test_gather") for case in (Slurm, OpenMPI4, OpenMPI5))
