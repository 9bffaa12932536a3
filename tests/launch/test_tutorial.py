"""Runs the tutorial's commands, and compares what they print with what it shows."""

import os
import re

from harness import MAPCTL, ROOT, Case, needs
from shown import assert_like
from traffic import SYSTEM_MPI


class Tutorial(Case):
    @needs("mpicc.openmpi", "mpirun.openmpi")
    def test_every_command(self):
        (self.folder / "data").symlink_to(ROOT / "data")
        tools = self.folder / "bin"
        tools.mkdir()
        (tools / "mapctl").symlink_to(MAPCTL)
        for name in ("mpicc", "mpirun"):
            self.write(f"bin/{name}", f'#!/bin/sh\nexec {name}.openmpi "$@"\n').chmod(0o755)
        environment = SYSTEM_MPI.ENVIRONMENT | {"PATH": f"{tools}:{os.environ['PATH']}"}
        text = (ROOT / "docs/tutorial.md").read_text()
        steps = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ |```).*\n)*)", text)
        self.assertEqual(len(steps), 5)
        for command, shown in steps:
            printed = self.execute("sh", "-c", command, env=environment).stdout
            assert_like(self, printed, shown)
        self.assertIn("After: job.map", (self.folder / "job.html").read_text())
