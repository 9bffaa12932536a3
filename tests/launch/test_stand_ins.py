"""The job scripts of launchers that are not at hand, under stand-ins that set their variables."""

import re

from launch.launching import LaunchCase, job_script, needs_two_cores, promised, reports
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

    def test_run(self):
        """The stand-ins read the file that the command names."""
        self.env["PBS_NODEFILE"] = "nodes"
        table = promised(self.table(CROSSED, env=self.env))
        for launcher, program, version, option, rank, size in (
            ("flux", "flux", "", "--taskmap=hostfile:", "FLUX_TASK_RANK", "FLUX_JOB_SIZE"),
            ("intel", "mpirun", "Intel(R) MPI Library", "-machinefile ", "PMI_RANK", "PMI_SIZE"),
        ):
            self.program(
                program,
                f'[ "$1" != --version ] || exec echo "{version}"\n'
                f'cp "$(echo "$*" | sed "s/.*{option}//; s/ .*//")" job.hosts\n'
                'until [ "$2" = exec ]; do shift; done\n' + BY_HOST_LIST.format(rank, size),
            )
            done = self.shell(f"mapctl run g.edges --launcher {launcher} -- ./app")
            self.assertEqual(reports(done), table)

    def test_torchrun_on_a_second_host(self):
        """Only its rank on CPUs 0 and 1 can start here."""
        self.write("node.xml", GPU_NODE.read_text())
        self.mapctl("pattern", "ring", "--ranks", 8, "-o", "traffic.graph")
        self.program(
            "torchrun",
            TO_PROGRAM + "for rank in $(awk '$2 == \"+n1\" && $4 ~ /^0/ {print $1}' job.map); do\n"
            'RANK=$rank LOCAL_RANK=$((rank - 4)) WORLD_SIZE=8 GROUP_RANK=$NODE_RANK "$@"; done',
        )
        self.env["NODE_RANK"] = "1"
        output = self.shell(job_script("torchrun", 1)).stdout
        ((rank, gpus),) = re.findall(r"report (\d) \S+ 0-1 (\S+)", output)
        self.assertEqual(sorted(gpus.split(",")), ["0", "1", "2", "3"])
        self.assertEqual(gpus.split(",")[int(rank) - 4], "2")
