"""./setup, on a PATH that holds only stand-ins."""

import shutil

from harness import ROOT, Case


class Setup(Case):
    def machine(self, user, lacking, *programs):
        scripts = {
            "id": f"echo {user}",
            "cc": f'read -r line; [ "$line" != "#include <{lacking}>" ]',
            "apt-get": 'echo apt-get "$@"',
            "sudo": 'printf "sudo "; "$@"',
        }
        for name in ("id", "cc", "make", "pkg-config", "python3", *programs):
            self.write(name, f"#!/bin/sh\n{scripts.get(name, '')}\n").chmod(0o755)
        for name in ("env", "cut"):
            (self.folder / name).symlink_to(shutil.which(name))

    def setup(self, **options):
        env = {"PATH": str(self.folder), "CC": "", "PKG_CONFIG": "", "PYTHON": ""}
        return self.execute(ROOT / "setup", env=env, **options)

    def test_nothing_is_missing(self):
        self.machine(0, None, "apt-get")
        self.assertEqual(self.setup().stdout, "")

    def test_only_what_is_missing_is_installed(self):
        self.machine(1000, "metis.h", "apt-get", "sudo")
        self.assertEqual(
            self.setup().stdout,
            "sudo apt-get update\nsudo apt-get install -y --no-install-recommends libmetis-dev\n",
        )

    def test_elsewhere_the_packages_are_named(self):
        self.machine(0, "hwloc.h")
        self.assertIn(": libhwloc-dev\n", self.setup(status=1).stderr)
