"""The job scripts of launchers that are not at hand, under stand-ins that set their variables."""

import re

from launch.launching import LaunchCase, job_script, needs_two_cores
from placements import CROSSED, GPU_NODE

TO_PROGRAM = 'until [ "$1" = mapctl ]; do shift; done\n'
BY_HOST_LIST = """rank=0
for host in $(cat job.hosts); do
    env SLURMD_NODENAME=$host {}=$rank {}=$RANKS "$@"; rank=$((rank + 1))
done"""


@needs_two_cores
class StandIns(LaunchCase):
    def setUp(self):
        super().setUp()
        self.write("nodes", "a\na\nb\nb\n")
        self.env |= {"HOSTS": "a,b", "NODES": "2", "RANKS": "4"}

    def test_flux(self):
        self.program("flux", TO_PROGRAM + BY_HOST_LIST.format("FLUX_TASK_RANK", "FLUX_JOB_SIZE"))
        self.assert_script_works("Flux", CROSSED, "--hosts", "a,b")

    def test_intel_mpi(self):
        self.env["PBS_NODEFILE"] = "nodes"
        self.program("mpirun", TO_PROGRAM + BY_HOST_LIST.format("PMI_RANK", "PMI_SIZE"))
        self.assert_script_works("Intel MPI", CROSSED)

    def test_torchrun(self):
        """Only the second host's rank on CPU 0 can start here."""
        self.write("node.xml", GPU_NODE.read_text())
        self.mapctl("pattern", "ring", "--ranks", 8, "-o", "traffic.graph")
        self.program(
            "torchrun",
            TO_PROGRAM + "for rank in $(awk '$2 == \"+n1\" && $4 < 2 {print $1}' job.map); do\n"
            'RANK=$rank LOCAL_RANK=$((rank - 4)) WORLD_SIZE=8 GROUP_RANK=$NODE_RANK "$@"; done',
        )
        self.env["NODE_RANK"] = "1"
        seen = re.findall(r"report (\d) \S+ (\d) (\d)", self.shell(job_script("torchrun")).stdout)
        self.assertEqual(seen, [("4", "0", "2")])
