"""Runs the commands that mapctl prints, and the manual's job scripts, under real launchers."""

import os
import re
import unittest

from harness import MAPCTL, ROOT
from placements import MapCase, numbers, printed_launch

needs_two_cores = unittest.skipUnless({0, 1} <= os.sched_getaffinity(0), "needs CPUs 0 and 1")

APP = """#!/bin/sh
rank=${RANK:-${OMPI_COMM_WORLD_RANK:-${PMI_RANK:-${FLUX_TASK_RANK:-$SLURM_PROCID}}}}
# Hydra copies Slurm's name for the first host to all ranks, but its proxy has the true one.
host=$(tr '\\0' '\\n' </proc/$PPID/environ | sed -n 's/^SLURMD_NODENAME=//p')
[ "$MPI_LOCALRANKID" ] || host=
host=${host:-${MPIR_CVAR_CH3_INTERFACE_HOSTNAME:-${SLURMD_NODENAME:-localhost}}}
cpus=$(sed -n 's/^Cpus_allowed_list:\\s*//p' /proc/self/status)
echo "report $rank $host $cpus $CUDA_VISIBLE_DEVICES"
"""


def variables(text):
    """Of words such as A=1 B=2."""
    return dict(word.split("=", 1) for word in text.split())


def job_script(launcher, index=0):
    manual = (ROOT / "docs/launchers.md").read_text()
    return re.findall(r"```sh\n(.*?)```", manual.split(f"\n## {launcher}\n")[1], re.S)[index]


def reports(done):
    """Each rank's host and CPUs, as ./app saw them."""
    rows = sorted(
        (int(rank), host, numbers(cpus))
        for rank, host, cpus in re.findall(r"^report (\d+) (\S+) (\S+)", done.stdout, re.M)
    )
    assert [row[0] for row in rows] == list(range(len(rows))), done.stdout + done.stderr
    return [row[1:] for row in rows]


def promised(table):
    return [(row.host, row.cpus) for row in table]


class LaunchCase(MapCase):
    """The test's folder comes first on the PATH, and holds mapctl and ./app."""

    def setUp(self):
        super().setUp()
        self.env = {"PATH": f"{self.folder}:{os.environ['PATH']}", "HWLOC_COMPONENTS": "-gl"}
        (self.folder / "mapctl").symlink_to(MAPCTL)
        self.write("app", APP).chmod(0o755)

    def program(self, name, script):
        self.write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    def shell(self, script, **more):
        return self.execute("sh", "-ec", script, env=self.env, timeout=120, **more)

    def launch(self, edges, form, *options, program="./app"):
        """Runs the printed command. Returns it with its process, and the table of that mapping."""
        done = self.map(edges, *options, "--format", form, "-o", "it's a job", env=self.env)
        command = printed_launch(done)
        table = self.table(edges, *options, env=self.env)
        return command, self.shell(f"{command} {program}"), table

    def assert_launches(self, edges, form, *options):
        command, done, table = self.launch(edges, form, *options)
        self.assertEqual(reports(done), promised(table), command)
        return command

    def assert_script_works(self, launcher, edges, *options):
        """`options` are those by which the script maps."""
        self.mapctl("convert", self.write("g.edges", edges), "-o", "traffic.graph")
        done = self.shell(job_script(launcher))
        self.assertEqual(reports(done), promised(self.table(edges, *options, env=self.env)))
