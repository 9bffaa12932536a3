"""Runs the tutorial's commands, and compares what they print with what it shows."""

import os
import re

from harness import MAPCTL, ROOT, Case, needs


class Tutorial(Case):
    @needs("mpicc.openmpi", "mpirun.openmpi")
    def test_every_command(self):
        (self.folder / "data").symlink_to(ROOT / "data")
        tools = self.folder / "bin"
        tools.mkdir()
        (tools / "mapctl").symlink_to(MAPCTL)
        for name in ("mpicc", "mpirun"):
            self.write(f"bin/{name}", f'#!/bin/sh\nexec {name}.openmpi "$@"\n').chmod(0o755)
        environment = {
            "PATH": f"{tools}:{os.environ['PATH']}",
            "HWLOC_COMPONENTS": "-gl",
            "OMPI_ALLOW_RUN_AS_ROOT": "1",
            "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
            "OMPI_MCA_mpi_yield_when_idle": "1",
            "OMPI_MCA_btl": "self,vader",
            "OMPI_MCA_oob_tcp_if_include": "lo",
        }
        text = (ROOT / "docs/tutorial.md").read_text()
        steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)", text)
        self.assertEqual(len(steps), 6)
        for command, shown in steps:
            printed = self.execute("sh", "-c", command, env=environment).stdout
            self.assertEqual(printed, shown, command)
        self.assertIn("After: job.map", (self.folder / "job.html").read_text())
