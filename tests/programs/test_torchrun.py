"""The real torchrun, in a network namespace that has only loopback."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from harness import needs
from launch.launching import LaunchCase, job_script, needs_two_cores
from launch.slurm import SlurmCase
from placements import GPU_NODE, path

TORCH = Path(os.environ.get("MAPCTL_TOOLS", "/opt/mapctl-ci")) / "torch/bin"
needs_torch = unittest.skipUnless((TORCH / "torchrun").exists(), "needs PyTorch in $MAPCTL_TOOLS")

LOOPBACK = (
    "unshare",
    "--net",
    "--uts",
    "sh",
    "-ec",
    'ip link set lo up; hostname localhost; exec "$@"',
    "sh",
)

# What set_device(LOCAL_RANK) would select: this build has no GPU code.
REPORT = """import json, os
def report(**more):
    names = os.environ.get("CUDA_VISIBLE_DEVICES", "").split(",")
    row = dict(rank=int(os.environ["RANK"]), host=os.environ.get("SLURMD_NODENAME"), gpus=names)
    row |= dict(device=names[int(os.environ["LOCAL_RANK"])])
    row |= dict(cpus=sorted(os.sched_getaffinity(0)))
    os.write(1, (json.dumps(row | more) + "\\n").encode())
"""

TRAINING = """import torch, torch.distributed, torch.utils.data
class Cpus(torch.utils.data.Dataset):
    def __len__(self): return 2
    def __getitem__(self, index): return sorted(os.sched_getaffinity(0))
torch.distributed.init_process_group("gloo")
torch.ones(300, 300) @ torch.ones(300, 300)
report(workers=list(torch.utils.data.DataLoader(Cpus(), batch_size=None, num_workers=2)))
torch.distributed.destroy_process_group()
"""


def rows(done):
    found = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    return sorted(found, key=lambda row: row["rank"])


@needs("unshare", "ip")
@needs_torch
@needs_two_cores
class Torchrun(LaunchCase):
    def setUp(self):
        super().setUp()
        if subprocess.run([*LOOPBACK, "true"], capture_output=True).returncode:
            self.skipTest("needs the right to make namespaces")
        self.env["PATH"] += f":{TORCH}"

    def shell(self, script, **more):
        words = (*LOOPBACK, "taskset", "-c", "0,1", "sh", "-ec", script)
        return self.execute(*words, env=self.env, **more)

    def test_loader_workers_have_the_ranks_share(self):
        self.write("train.py", REPORT + TRAINING)
        self.write("g.edges", "0 0 1\n")
        (row,) = rows(self.shell("mapctl run g.edges --launcher torchrun -- train.py"))
        self.assertEqual((row["cpus"], row["workers"]), ([0, 1], [[0, 1]] * 2))

    def test_the_manuals_script_selects_the_planned_gpus(self):
        """The host's CPUs 0 and 1 lie near the GPUs 3 and 2."""
        self.write("train.py", REPORT + "report()")
        self.mapctl("convert", self.write("g.edges", path(2)), "-o", "traffic.graph")
        self.env |= {"HWLOC_XMLFILE": str(GPU_NODE), "HWLOC_THISSYSTEM": "1"}
        seen = rows(self.shell(job_script("torchrun")))
        self.assertEqual(sorted(row["cpus"] for row in seen), [[0], [1]])
        self.assertEqual(sorted(row["device"] for row in seen), ["2", "3"])
        self.assertEqual(seen[0]["gpus"], seen[1]["gpus"])


@needs_torch
class InSlurm(SlurmCase):
    def test_srun_starts_one_on_each_host(self):
        self.occupy("-w a -n1 --gres=gpu:3")
        self.write("train.py", REPORT + "report()")
        self.write("g.edges", path(2))
        options = f"--launcher {TORCH}/torchrun --launcher-option '--master-addr 127.0.0.1'"
        done = self.batch(
            f"mapctl run g.edges --gpus {options} -- train.py", job="-w a,b -N2 --gres=gpu:1"
        )
        seen = [(row["host"], row["cpus"], row["device"]) for row in rows(done)]
        self.assertEqual(seen, [("a", [1], "3"), ("b", [0], "0")])
