"""The installed library, as programs in three languages see it."""

import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from harness import MAPCTL, ROOT, SANITIZED, Case, needs

SENDS = "".join(f"{v} {(v + 1) % 16} 1000\n{v} {(v + 8) % 16} 1000000\n" for v in range(16))
FORBIDDEN = (
    "fork vfork posix_spawn posix_spawnp system popen execv execve execvp exit _exit abort raise "
    "kill signal sigaction sigprocmask pthread_sigmask setenv unsetenv putenv setlocale chdir "
    "umask sleep usleep nanosleep rand srand stdout stderr printf puts perror __assert_fail"
)


@unittest.skipIf(SANITIZED, "a program would need the sanitizer's runtime")
class Installed(Case):
    @classmethod
    def setUpClass(cls):
        top = Path(tempfile.mkdtemp(prefix="mapctl-test-"))
        cls.addClassCleanup(shutil.rmtree, top)
        cls.prefix = top / "my programs"
        cls.lib = cls.prefix / "lib"
        cls.examples = cls.prefix / "share/mapctl/data/examples"
        build = os.path.relpath(MAPCTL.parent, ROOT)
        make = ["make", "-s", "-C", ROOT, "install", f"BUILD={build}", f"PREFIX={cls.prefix}"]
        subprocess.run([*make, "DESTDIR="], check=True, capture_output=True)

    def flags(self, *asked):
        path = {"PKG_CONFIG_PATH": str(self.lib / "pkgconfig")}
        return shlex.split(self.execute("pkg-config", *asked, "mapctl", env=path).stdout)

    def assert_as_the_command(self, printed):
        graph = self.write("g.edges", SENDS)
        listed = self.mapctl("map", graph, "--hierarchy", "4:2:2", "--format", "list").stdout
        self.assertEqual(sorted(map(int, listed.split())), list(range(16)))
        self.assertEqual(re.findall(r"core (\d+)", printed), listed.split())

    def test_c_with_the_shared_library(self):
        self.execute("cc", self.examples / "library.c", *self.flags("--cflags", "--libs"))
        self.assertIn("[libmapctl.so.0]", self.execute("readelf", "-d", "a.out").stdout)
        done = self.execute("./a.out")
        self.assert_as_the_command(done.stdout)
        self.assertEqual(done.stderr, "")
        cost, default = map(
            int, re.search(r"cost (\d+), default order (\d+)", done.stdout).groups()
        )
        self.assertLess(cost, default / 10)

    def test_c_with_the_static_library_beside_names_that_it_uses_inside(self):
        own = self.write("own.c", "int note, graph_build, machine_free;\n")
        flags = self.flags("--cflags", "--libs", "--static")
        flags[flags.index("-lmapctl")] = self.lib / "libmapctl.a"
        self.execute("cc", self.examples / "library.c", own, *flags)
        self.assertNotIn("libmapctl", self.execute("readelf", "-d", "a.out").stdout)
        self.assert_as_the_command(self.execute("./a.out").stdout)

    @needs("gfortran")
    def test_fortran(self):
        strict = ("-std=f2018", "-Wall", "-Werror")
        self.execute("gfortran", *strict, self.examples / "library.f90", *self.flags("--libs"))
        self.assert_as_the_command(self.execute("./a.out").stdout)

    @unittest.skipUnless(importlib.util.find_spec("numpy"), "needs NumPy")
    def test_python(self):
        done = self.execute(
            sys.executable, self.examples / "library.py", self.lib / "libmapctl.so.0"
        )
        self.assert_as_the_command(done.stdout)

    def names(self, *words):
        listed = self.execute("nm", "--format=posix", *words).stdout
        return set(re.findall(r"(?m)^(\w+)(?:@\S+)? [A-Za-z]\b", listed))

    def test_the_exports_are_the_header_s_functions_and_are_in_the_manual(self):
        header = (self.prefix / "include/mapctl.h").read_text()
        declared = set(re.findall(r"\b(mapctl_\w+)\(", header))
        self.assertIn("mapctl_map", declared)
        self.assertEqual(self.names("-D", "--defined-only", self.lib / "libmapctl.so"), declared)
        self.assertEqual(self.names("-g", "--defined-only", self.lib / "libmapctl.a"), declared)
        page = (self.prefix / "share/man/man3/libmapctl.3").read_text()
        absent = {name for name in declared if name not in page and not name.endswith("_free")}
        self.assertEqual(absent, set())

    def test_it_cannot_disturb_its_program(self):
        called = self.names("-D", "--undefined-only", self.lib / "libmapctl.so")
        self.assertIn("calloc", called)
        self.assertEqual(called & set(FORBIDDEN.split()), set())

    @needs("locale")
    def test_a_program_s_locale_changes_nothing(self):
        if self.execute("localedef", "-i", "de_DE", "-f", "UTF-8", "./de", status=None).returncode:
            self.skipTest("needs the sources of locales")
        source = Path(__file__).with_name("in_locale.c")
        self.execute("cc", source, *self.flags("--cflags", "--libs"))
        graph = self.write("g.edges", "0 1 0.25\n1 2 1.5\n")
        done = self.execute("./a.out", graph, env={"LOCPATH": str(self.folder), "LC_ALL": "de"})
        self.assertEqual(done.stdout, "4,625\n")
