"""Real programs: LAMMPS and HPCC against Open MPI's monitoring, and PyTorch's own traces."""

import os
import re
import unittest
from collections import Counter

from harness import ROOT, Case, needs
from launch.recording import MPICase
from traffic import SYSTEM_MPI, TOOLS, pair_up, read_metis

TORCH = f"{TOOLS}/torch/bin/python"
MELT = ROOT / "tests/programs/melt.lmp"

# HPL reads values by their lines: a matrix of 200 in blocks of 40, on a grid of 2 x 2.
HPL = "title,title,out,8,1,200,1,40,0,1,2,2,16.0,1,2,1,4,1,2,1,1,1,1,1,1,2,64,0,0,1,8,title,0,1,0,1"


class BesideMonitoring(MPICase):
    """Both count the same run. At level 2, monitoring keeps the program's messages in lines E."""

    mpi = SYSTEM_MPI

    def compare(self, ranks, *program):
        env = {
            "OMPI_MCA_pml_monitoring_enable": "2",
            "OMPI_MCA_pml_monitoring_enable_output": "3",
            "OMPI_MCA_pml_monitoring_filename": str(self.folder / "seen"),
            # The usual alltoall starts persistent requests, which monitoring files under E.
            "OMPI_MCA_coll_tuned_use_dynamic_rules": "1",
            "OMPI_MCA_coll_tuned_alltoall_algorithm": "2",
        }
        job = [*self.mpi.launch(ranks), *program]
        done = self.record_job(job, "--method", "preload", "--keep", env=env)
        monitored, recorded = Counter(), Counter()
        for path in self.folder.glob("seen.*.prof"):
            for a, b, size, count in re.findall(
                r"^E\t(\d+)\t(\d+)\t(\d+) bytes\t(\d+)", path.read_text(), re.M
            ):
                if a != b:
                    monitored[a, b] = int(size), int(count)
        (reports,) = self.folder.glob("mapctl-record-*/*")
        for key, *words in map(str.split, reports.read_text().splitlines()):
            if key == "mapctl-rank":
                rank = words[1]
            elif key == "to" and words[0] == "message":
                recorded[rank, words[1]] = int(words[2]), int(words[3])
        self.assertGreaterEqual(len(monitored), 2 * ranks)
        self.assertEqual(recorded, monitored)
        return done

    @needs("lmp")
    def test_lammps(self):
        done = self.compare(12, "lmp", "-in", MELT, "-log", "none", "-var", "steps", 20)
        self.assertIn("2 by 2 by 3 MPI processor grid", done.stdout)
        self.assertRegex(done.stderr, "mapctl pattern stencil --dims 2x2x3 .* --periodic")

    @needs("hpcc")
    def test_hpcc(self):
        self.write("hpccinf.txt", HPL.replace(",", "\n") + "\n")
        self.compare(4, "hpcc")
        self.assertIn("Success=1", (self.folder / "hpccoutf.txt").read_text())


@unittest.skipUnless(os.path.exists(TORCH), "needs PyTorch in $MAPCTL_TOOLS")
class Gloo(Case):
    def test_traces(self):
        script = 'mkdir ddp calls no-shapes groups; for r in 0 1 2; do RANK=$r "$@" & done; wait'
        env = {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
        self.execute("sh", "-c", script, "sh", TORCH, ROOT / "tests/programs/gloo_job.py", env=env)
        ring = [(0, 1), (1, 2), (2, 0)]
        gradients = 4 * (29 * 30 + 30)
        self.assertEqual(self.pairs("ddp"), pair_up((a, b, gradients * 4 // 3) for a, b in ring))

        sends = [(a, b, 8 * 400 + 2 * 22) for a, b in ring]
        sends += [(1, 2, 56), (2, 0, 56), (0, 1, 36), (1, 2, 36)]
        sends += [(a, b, 20 * (b + 1)) for a in range(3) for b in range(3)]
        sends += [(0, 1, 52), (2, 1, 52), (0, 1, 68), (0, 2, 68), (0, 2, 1000)]
        self.assertEqual(self.pairs("calls"), pair_up(sends))
        self.refused("convert", "no-shapes", saying="record_shapes=True")
        self.refused("convert", "groups", saying="in which group")
        (self.folder / "calls/1.json").unlink()
        self.refused("convert", "calls", saying="rank 1 is missing")

    def pairs(self, folder):
        return read_metis(self.mapctl("convert", folder).stdout)[1]
