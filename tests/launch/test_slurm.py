"""Two Slurm nodes, a and b, on this machine's first two CPUs, in namespaces of their own."""

import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import needs
from launch.launching import LaunchCase, job_script, needs_two_cores, promised, reports
from placements import CROSSED, DEALT, TWO_HOSTS, path, printed_launch, read_table

CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={0}/munge
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
MailProg=/bin/true
StateSaveLocation={0}
SlurmdSpoolDir={0}/%n
SlurmctldPidFile={0}/controller.pid
SlurmdPidFile={0}/%n.pid
NodeName=DEFAULT CPUs=2 Sockets=1 CoresPerSocket=2 ThreadsPerCore=1
NodeName=a NodeHostname=localhost NodeAddr=127.0.0.1 Port=16818
NodeName=b NodeHostname=localhost NodeAddr=127.0.0.1 Port=16819
PartitionName=p Nodes=ALL Default=YES
"""

DAEMONS = """
ip link set lo up; ip addr add 127.0.0.2/8 dev lo; hostname localhost
export SLURM_CONF=$PWD/slurm.conf
mungekey -c -k key
munged -F -f --socket "$PWD/munge" --key-file key --pid-file munge.pid --seed-file seed &
until [ -S munge ]; do sleep 0.1; done
slurmctld -D & slurmd -D -N a & slurmd -D -N b &
until [ "$(sinfo -h -t idle -o %D)" = 2 ]; do sleep 0.2; done
touch ready; wait
"""

UNSHARE = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]


@needs("slurmctld", "slurmd", "salloc", "munged", "unshare", "nsenter", "ip")
@needs_two_cores
class Slurm(LaunchCase):
    @classmethod
    def setUpClass(cls):
        if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
            raise unittest.SkipTest("needs the right to make namespaces")
        cls.home = Path(tempfile.mkdtemp(prefix="mapctl-slurm-"))
        cls.addClassCleanup(shutil.rmtree, cls.home)
        (cls.home / "slurm.conf").write_text(CONFIGURATION.format(cls.home))
        with (cls.home / "log").open("w") as log:
            command = [*UNSHARE, "sh", "-ec", DAEMONS]
            cls.daemons = subprocess.Popen(command, cwd=cls.home, stdout=log, stderr=log)
        cls.addClassCleanup(cls.daemons.wait)
        cls.addClassCleanup(cls.daemons.kill)
        for _ in range(600):
            if (cls.home / "ready").exists():
                return
            time.sleep(0.1)
        raise AssertionError((cls.home / "log").read_text())

    def shell(self, script, **more):
        """Inside an allocation of both nodes."""
        inside = ("nsenter", "--target", self.daemons.pid, "--net", "--uts")
        job = ("salloc", "-N2", "-n4", "--exclusive", "sh", "-ec", script)
        env = self.env | {"SLURM_CONF": str(self.home / "slurm.conf")}
        return self.execute(*inside, *job, env=env, timeout=120, **more)

    def in_job(self, script):
        """Runs a script that maps traffic.graph on the allocation, and checks its ranks."""
        self.mapctl("convert", self.write("g.edges", CROSSED), "-o", "traffic.graph")
        done = self.shell(f"{script}\nmapctl map traffic.graph -o promised")
        table = read_table((self.folder / "promised").read_text())
        self.assertEqual(reports(done), promised(table))
        self.assertEqual([row.host for row in table[:2]], [row.host for row in table[2:]])
        return done

    def test_job_script(self):
        self.assertIn("SLURM_HOSTFILE", printed_launch(self.in_job(job_script("Slurm"))))

    def test_table_through_exec(self):
        done = self.in_job("mapctl map traffic.graph -o job.map --script job.sh; sh job.sh ./app")
        self.assertIn("srun", printed_launch(done))

    def test_one_list_of_cpus(self):
        options = (*TWO_HOSTS, *DEALT)
        self.assertIn("map_cpu:0,1", self.assert_launches(CROSSED, "slurm", *options))

    def test_masks(self):
        options = (*TWO_HOSTS, "--cores-per-rank", 2)
        self.assertIn("mask_cpu:0x3", self.assert_launches(path(2), "slurm", *options))

    def test_hosts_with_different_lists(self):
        edges = "0 1 9\n2 3 9\n4 6 9\n5 7 9\n0 2 3\n4 5 3\n"
        self.assertIn(" exec ", self.assert_launches(edges, "slurm", *TWO_HOSTS, "--oversubscribe"))

    def test_cray_tasks_land_where_the_order_counts_them(self):
        self.mapctl("convert", self.write("g.edges", "0 2 9\n0 1 1\n"), "-o", "traffic.graph")
        tasks = reports(self.shell(job_script("Cray MPICH")))
        self.assertEqual([host for host, _ in tasks], ["a", "a", "b"])
        self.assertEqual(tasks[0][1], tasks[2][1])
        self.assertNotEqual(tasks[0][1], tasks[1][1])
        self.assertIn((self.folder / "job.order").read_text(), ("0,2,1\n", "2,0,1\n"))

    @needs("mpirun.openmpi")
    def test_open_mpi_on_the_allocation(self):
        self.program(
            "mpirun", 'exec mpirun.openmpi --allow-run-as-root --mca oob_tcp_if_include lo "$@"'
        )
        self.in_job(job_script("Open MPI"))
        self.assertIn("--map-by seq", self.assert_launches(CROSSED, "table", *TWO_HOSTS))
