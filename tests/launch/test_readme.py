"""Runs the README's commands; CI itself runs those that set up and test."""

import os
import re

from harness import MAPCTL, ROOT, Case, needs
from shown import assert_like
from traffic import SYSTEM_MPI

README = (ROOT / "README.md").read_text()


class Readme(Case):
    def setUp(self):
        super().setUp()
        (self.folder / "data").symlink_to(ROOT / "data")
        (self.folder / "mapctl").symlink_to(MAPCTL)
        self.env = SYSTEM_MPI.ENVIRONMENT | {"PATH": f"{self.folder}:{os.environ['PATH']}"}

    def test_the_first_example_prints_what_it_shows(self):
        command, shown = re.search(r"(?ms)^\$ (.*?)\n(.*?)^```", README).groups()
        assert_like(self, self.execute("sh", "-c", command, env=self.env).stderr, shown)

    @needs("mpicc.openmpi", "mpirun.openmpi")
    def test_the_job_script(self):
        SYSTEM_MPI.compile("known_traffic", self.folder).rename(self.folder / "app")
        self.write("mpirun", '#!/bin/sh\nexec mpirun.openmpi "$@"\n').chmod(0o755)
        script = re.search(r"(?ms)^## In a job script.*?^```sh\n(.*?)^```", README)[1]
        done = self.execute("sh", "-ec", script, env=self.env)
        ranks = int(re.search(r"placed (\d+) ranks", done.stderr)[1])
        self.assertEqual(done.stdout, f"{ranks} ranks are done\n" * 2)
