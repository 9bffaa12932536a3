"""A real Slurm of four nodes, a to d, in namespaces that have only loopback.

Every node is this machine's first two CPUs, and has four GPUs that are device files without a
driver. A test class inherits from SlurmCase, and runs its scripts with `shell` or `batch`.
"""

import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import needs
from launch.launching import LaunchCase, needs_two_cores

NODES = "abcd"

CONFIGURATION = """ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={0}/munge
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
GresTypes=gpu
MessageTimeout=90
MailProg=/bin/true
StateSaveLocation={0}
SlurmdSpoolDir={0}/%n
TmpFS={0}/%n
SlurmctldPidFile={0}/controller.pid
SlurmdPidFile={0}/%n.pid
NodeName=DEFAULT CPUs=2 Sockets=1 CoresPerSocket=2 ThreadsPerCore=1 Gres=gpu:4
{1}
PartitionName=p Nodes=ALL Default=YES
"""

DAEMONS = f"""
ip link set lo up; ip addr add 127.0.0.2/8 dev lo; hostname localhost
export SLURM_CONF=$PWD/slurm.conf
for gpu in 0 1 2 3; do ln -s /dev/null gpu$gpu; done
mungekey -c -k key
munged -F -f --socket "$PWD/munge" --key-file key --pid-file munge.pid --seed-file seed &
until [ -S munge ]; do sleep 0.05; done
slurmctld -D &
until scontrol ping; do sleep 0.05; done
for node in {" ".join(NODES)}; do slurmd -D -N $node & done
until [ "$(sinfo -h -t idle -o %D)" = {len(NODES)} ]; do sleep 0.1; done
touch ready; wait
"""

UNSHARE = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]


@needs("slurmctld", "slurmd", "salloc", "munged", "unshare", "nsenter", "ip")
@needs_two_cores
class SlurmCase(LaunchCase):
    job = "-N2 -n4 --exclusive"  # what salloc and sbatch ask for, unless a test says otherwise
    settings = ""  # further lines of slurm.conf
    files = ()  # pairs of a name and a text, for files beside slurm.conf

    @classmethod
    def setUpClass(cls):
        if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
            raise unittest.SkipTest("needs the right to make namespaces")
        cls.home = Path(tempfile.mkdtemp(prefix="mapctl-slurm-"))
        cls.addClassCleanup(shutil.rmtree, cls.home)
        nodes = "\n".join(
            f"NodeName={name} NodeHostname=localhost NodeAddr=127.0.0.1 Port={port}"
            for port, name in enumerate(NODES, 16818)
        )
        for name, text in (
            ("slurm.conf", CONFIGURATION.format(cls.home, nodes) + cls.settings),
            ("gres.conf", f"Name=gpu File={cls.home}/gpu[0-3]\n"),
            *cls.files,
        ):
            (cls.home / name).write_text(text)
        with (cls.home / "log").open("w") as log:
            command = [*UNSHARE, "sh", "-ec", DAEMONS]
            cls.daemons = subprocess.Popen(command, cwd=cls.home, stdout=log, stderr=log)
        cls.addClassCleanup(cls.daemons.wait)
        cls.addClassCleanup(cls.daemons.kill)
        for _ in range(1800):
            if (cls.home / "ready").exists():
                return
            time.sleep(0.05)
        raise AssertionError((cls.home / "log").read_text())

    def setUp(self):
        super().setUp()
        self.addCleanup(self.login, "scancel", "--me")

    def login(self, *words, **more):
        """Runs a command on the cluster, outside any job."""
        inside = ("nsenter", "--target", self.daemons.pid, "--net", "--uts")
        env = self.env | {"SLURM_CONF": str(self.home / "slurm.conf")}
        return self.execute(*inside, *words, env=env, timeout=180, **more)

    def shell(self, script, job=None, **more):
        """Runs a script under salloc."""
        return self.login("salloc", *(job or self.job).split(), "sh", "-ec", script, **more)

    def batch(self, script, job=None, status=0):
        """Runs a script under sbatch, and returns its output and status as `shell` does."""
        self.write("batch.sh", f"#!/bin/sh\n(set -e\n{script}\n) >out 2>err\necho $? >status\n")
        (self.folder / "status").unlink(missing_ok=True)
        self.login("sbatch", *(job or self.job).split(), "batch.sh")
        # sbatch --wait looks only every few seconds.
        self.login("sh", "-c", "until [ -s status ]; do sleep 0.05; done")
        return self.execute("sh", "-c", "cat out; cat err >&2; exit $(cat status)", status=status)

    def occupy(self, job):
        """Lets another job hold these resources until the test ends."""
        self.login("salloc", "--no-shell", *job.split())
