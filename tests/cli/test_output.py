"""Where -o writes, and that nothing about the user's session changes what is written."""

import os
import stat
import unittest
from pathlib import Path

from harness import Case, needs
from runs import MACHINE, RUNS, RunCase

RING = ("pattern", "ring", "--ranks", 3, "-q")
MAP = f"mapctl map halo.graph {MACHINE} -q"


class Files(Case):
    def setUp(self):
        super().setUp()
        self.ring = self.mapctl(*RING).stdout

    def test_a_link_stays_and_its_target_is_replaced(self):
        (self.folder / "sub").mkdir()
        (self.folder / "link").symlink_to("sub/link")
        (self.folder / "sub/link").symlink_to("target")
        for _ in ("dangling", "existing"):
            self.mapctl(*RING, "-o", "link")
            self.assertTrue((self.folder / "link").is_symlink())
            self.assertEqual((self.folder / "sub/target").read_text(), self.ring)
            self.write("sub/target", "old")
        self.assertEqual(sorted(os.listdir(self.folder / "sub")), ["link", "target"])

    def test_permissions(self):
        self.addCleanup(os.umask, os.umask(0o027))
        self.write("old", "old").chmod(0o604)
        for name, mode in ("old", 0o604), ("new", 0o640):
            self.mapctl(*RING, "-o", name)
            self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), mode)

    def test_the_longest_name(self):
        self.mapctl(*RING, "-o", "x" * 255)
        self.assertEqual((self.folder / ("x" * 255)).read_text(), self.ring)

    def test_places_that_cannot_be_written(self):
        (self.folder / "loop").symlink_to("loop")
        causes = {
            "loop": "Too many levels",
            "missing/out": "No such file",
            ".": "Is a directory",
            "x" * 256: "too long",
        }
        for name, cause in causes.items():
            self.refused(*RING, "-o", name, saying=["cannot write", cause])
        self.assertEqual(os.listdir(self.folder), ["loop"])


class Streams(RunCase):
    def test_streams_are_written_in_place(self):
        table = self.shell(MAP).stdout
        for script in (
            f"{MAP} -o -",
            f"{MAP} -o /dev/stdout",
            f"{MAP} -o /dev/stderr 2>&1",
            f"mkfifo fifo; cat fifo & {MAP} -o fifo; wait; test -p fifo",
            f"ln -s /dev/stdout piped; {MAP} -o piped",
        ):
            self.assertEqual(self.shell(script).stdout, table, script)

    def test_a_log_behind_a_descriptor_keeps_its_lines(self):
        table = self.shell(MAP).stdout
        (self.folder / "link").symlink_to("/dev/stdout")
        for name in ("/dev/stdout", "/dev/stderr", "/dev/fd/3", "/proc/self/fd/3", "link"):
            self.shell(f"{{ echo before; {MAP} -o {name}; echo after; }} > log 2>&1 3>&1")
            self.assertEqual((self.folder / "log").read_text(), f"before\n{table}after\n", name)

    def test_closed_streams_do_not_leak_into_the_file(self):
        table = self.shell(MAP).stdout
        self.shell(f"{MAP.removesuffix('-q')} -o out <&- >&- 2>&-")
        self.assertEqual((self.folder / "out").read_text(), table)
        self.assertIn("stdout: cannot write", self.shell(f"{MAP} >&-", status=1).stderr)


class Locale(RunCase):
    @needs("localedef", "locale")
    @unittest.skipUnless(Path("/usr/share/i18n/locales/tr_TR").exists(), "needs locale sources")
    def test_turkish_changes_nothing(self):
        """It has a decimal comma, and its capital of i is not I."""
        self.execute("localedef", "-i", "tr_TR", "-f", "ISO-8859-9", "./comma")
        turkish = {"LOCPATH": str(self.folder), "LC_ALL": "comma"}
        self.assertEqual(self.execute("locale", "decimal_point", env=turkish).stdout, ",\n")
        for run in RUNS:
            self.assertEqual(self.result(run, env=turkish), self.result(run, env={"LC_ALL": "C"}))
