"""The orders that eval compares with are those in which real launchers start ranks unasked, and
ranks with needs start where the table says."""

import json
import random
import re
import unittest
from unittest import mock

from harness import needs
from launch import slurm
from launch.launching import LaunchCase, promised, reports
from launch.test_open_mpi import ON_LOOPBACK
from placements import path, read_table
from traffic import MPI_5, SYSTEM_MPI

INTERLEAVED = "SwitchName=l Nodes=a,c\nSwitchName=r Nodes=b,d\nSwitchName=top Switches=l,r\n"
PACKAGES = "pack:2 numa:1 l3:2 core:2 pu:1"


class Orders:
    def matching(self, places, *options):
        """The baselines that cost just as much as ranks on these pairs of a host and a core. With
        random traffic between all ranks, only orders that are alike do."""
        draw, ranks = random.Random(1), range(len(places))
        pairs = (f"{u} {v} {draw.randint(1, 10**6)}\n" for u in ranks for v in ranks[:u])
        self.write("g.edges", "".join(pairs))
        self.write("seen", "".join(f"{v} {h} {c} {c}\n" for v, (h, c) in enumerate(places)))
        words = " ".join(f"'{word}'" for word in options)
        done = self.shell(f"mapctl eval g.edges --mapping seen --format json {words}")
        scores = json.loads(done.stdout)
        return {name for name in ("default", "cyclic") if scores[name]["cost"] == scores["cost"]}


class InterleavedSwitches(Orders, slurm.SlurmCase):
    job = "-N4 -n8"
    settings = "TopologyPlugin=topology/tree\n"
    files = (("topology.conf", INTERLEAVED),)

    def test_srun_fills_the_hosts_in_the_allocations_order(self):
        seen = [(host, cpu) for host, (cpu,) in reports(self.shell("srun --cpu-bind=cores ./app"))]
        self.assertEqual("".join(host for host, _ in seen), "aabbccdd")
        self.assertIn("default", self.matching(seen))
        script = "mapctl pattern stencil --dims 8 | mapctl map -o job.map"
        self.assertIn("default order 1208, gain 33.1%", self.shell(script).stderr)

    def test_a_heterogeneous_job_has_the_hosts_and_order_of_srun(self):
        job = "-w d -N1 -n1 : -w a,b -N2 -n4"
        seen = reports(self.shell("srun --het-group=0,1 ./app", job=job))
        self.write("g.edges", path(5))
        table = read_table(self.shell("mapctl map g.edges --strategy packed", job=job).stdout)
        self.assertEqual([row.host for row in table], [host for host, _ in seen])

    def test_a_stale_graph(self):
        self.write("g.edges", path(4))
        self.assertRegex(self.shell("mapctl map g.edges").stderr, "4 ranks.* 8 tasks")

    def test_ranks_with_needs(self):
        self.write("g.edges", path(5))
        options = "--need 1:cores=2,gpus=2 --need 3:alone,host=a"
        script = f"mapctl map g.edges {options} -o job.map; mapctl run g.edges {options} -- ./app"
        done = self.batch(script, job="-N4 -n8 --gres=gpu:2")
        table = read_table((self.folder / "job.map").read_text())
        self.assertEqual(reports(done), promised(table))
        self.assertEqual((table[1].cpus, table[3].host), ([0, 1], "a"))
        gpus = re.findall(r"^report (\d+) \S+ \S+ (\S+)$", done.stdout, re.M)
        self.assertEqual(dict(gpus)["1"], "0,1")


class SrunOnPackages(Orders, slurm.SlurmCase):
    """The daemons are shown hosts of two packages. Tasks cannot run on CPUs that this machine
    lacks, so their masks come from the daemons' log."""

    @classmethod
    def setUpClass(cls):
        text = slurm.CONFIGURATION.replace(
            "CPUs=2 Sockets=1 CoresPerSocket=2", "CPUs=8 Sockets=2 CoresPerSocket=4"
        )
        daemons = slurm.DAEMONS.replace("slurmd -D", f"HWLOC_SYNTHETIC='{PACKAGES}' slurmd -D")
        with mock.patch.multiple(slurm, CONFIGURATION=text, DAEMONS=daemons):
            super().setUpClass()

    def shell(self, script, job=None):
        """Only srun runs in a job: mapctl would find this machine's own CPUs there."""
        return super().shell(script, job) if job else LaunchCase.shell(self, script)

    def test_it_alternates_between_packages(self):
        for tasks, width in ((8, 1), (5, 1), (4, 2)):
            job = f"-w a -n{tasks} -c{width} --exclusive"
            self.shell(f"srun -c{width} --cpu-bind=cores true || true", job=job)
            masks = re.findall(r"mask_cpu,\S* (0x\S+)", (self.home / "log").read_text())[-1]
            bits = [int(mask, 16) for mask in masks.split(",")]
            seen = [("a", (mask & -mask).bit_length() - 1) for mask in bits]
            options = "--topology", PACKAGES, "--hosts", "a", "--cores-per-rank", width
            self.assertEqual(self.matching(seen, *options), {"cyclic"}, masks)


@needs("lstopo-no-graphics")
class Mpirun(Orders, LaunchCase):
    def order(self, command, core):
        self.execute("lstopo-no-graphics", "-f", "-i", PACKAGES, "node.xml")
        self.env.pop("HWLOC_COMPONENTS", None)
        shown = self.shell(
            f"{ON_LOOPBACK} {command} --allow-run-as-root -np 6 true", status=None
        ).stdout
        cores = dict(re.findall(rf"rank: (\d+) Bound: .*?{core}(\d+)", shown))
        seen = [("localhost", cores[str(v)]) for v in range(6)]
        return self.matching(seen, "--topology", "node.xml")

    @needs("mpirun.openmpi")
    def test_version_4_alternates_between_packages(self):
        """By default it binds to a whole package. Tasks on CPUs that this machine lacks fail."""
        host = "HWLOC_THISSYSTEM=1 HWLOC_XMLFILE=node.xml"
        command = f"{host} {SYSTEM_MPI.mpirun} --display-map --bind-to core"
        self.assertEqual(self.order(command, "core "), {"cyclic"})

    @unittest.skipUnless(MPI_5.exists(), "needs Open MPI 5 in $MAPCTL_TOOLS")
    def test_version_5_packs(self):
        dry = "--prtemca hwloc_use_topo_file node.xml --runtime-options donotlaunch --display map"
        self.assertEqual(self.order(f"{MPI_5.mpirun} {dry}", "core:L"), {"default"})
