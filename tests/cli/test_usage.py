"""--help, --version, wrong calls, and the examples of mapctl(1)."""

import os
import re

from harness import MAPCTL, ROOT, Case
from placements import read_table
from tables import commands


class Help(Case):
    def test_each_command_has_help_with_an_example(self):
        self.assertLessEqual({"map", "partition", "eval", "topology"}, set(commands()))
        for command in commands():
            text = self.mapctl(command, "--help").stdout
            self.assertRegex(text, rf"^usage: mapctl {command} .*\n\n[A-Z]")
            self.assertRegex(text, rf"\nexample:\n.*mapctl {command} ")
            self.assertEqual(self.mapctl(command, "-h").stdout, text)
            self.assertEqual(self.mapctl("help", command).stdout, text)

    def test_no_command_is_a_wrong_call(self):
        done = self.mapctl(status=2)
        self.assertEqual((done.stdout, done.stderr), ("", self.mapctl("--help").stdout))

    def test_version_names_the_libraries(self):
        rows = re.findall(r"(?m)^(\w+) \d+\.\d+", self.mapctl("--version").stdout)
        self.assertEqual(rows, ["mapctl", "METIS", "hwloc", "libyaml", "jansson", "zlib"])


class Calls(Case):
    def test_wrong_calls(self):
        cases = {
            "partiton": "did you mean 'partition'",
            "help evl": "did you mean 'eval'",
            "--verison": "--version",
            "-q map": "options follow the command",
            "map --topolgy x": "did you mean --topology",
            "map -topology x": "did you mean --topology",
            "map --hier=4": "did you mean --hierarchy",
            "map --format rankfle": "did you mean 'rankfile'",
            "map --strategy=treemach": "did you mean 'treematch'",
            "pattern stencl": "did you mean 'stencil'",
            "map --threads 0": "from 1 to 1024",
            "map --threads 2.5": "whole number",
            "map --seed 99999999999999999999": "--seed cannot be",
            "map --time-limit nan": "--time-limit cannot be",
            "map --format": "--format needs a value",
            "map --output=": "--output is empty",
            "map --quiet=yes": "takes no value",
            "map -o a -o b": "given twice",
            "map a b": "unexpected argument 'b'",
            "pattern": "pattern needs KIND",
        }
        for call, saying in cases.items():
            self.refused(*call.split(), status=2, saying=saying)

    def test_unusable_input_is_status_1(self):
        self.write("bad.edges", "0 1 2\n1 2 -3\n")
        self.refused("convert", "bad.edges", "-q", saying="mapctl: bad.edges:2: ")
        self.refused("convert", "missing.edges", saying="mapctl: missing.edges: ")

    def test_spellings_of_one_call(self):
        self.write("-g.edges", "0 1 9\n2 3 9\n1 2 1\n")
        results = {
            self.mapctl("partition", *call.split()).stdout
            for call in (
                "./-g.edges -k 4 --format parts",
                "-k4 --format=parts -- -g.edges",
                "--clusters=4 ./-g.edges --format PARTS",
            )
        }
        self.assertEqual([sorted(result.split()) for result in results], [["0", "1", "2", "3"]])


class Examples(Case):
    def run_examples(self, page):
        text = (ROOT / "man" / page).read_text().split(".Sh EXAMPLES")[1].replace("\\e", "\\")
        (self.folder / "data").symlink_to(ROOT / "data")
        for script in re.findall(r"(?ms)^\.Bd -literal.*?\n(.*?)^\.Ed", text):
            self.execute("sh", "-ec", script, env={"PATH": f"{MAPCTL.parent}:{os.environ['PATH']}"})

    def test_the_main_page(self):
        self.run_examples("mapctl.1")
        slots = re.findall(r"(?m)^rank \d+=(.*)", (self.folder / "job.rf").read_text())
        table = read_table((self.folder / "job.map").read_text())
        self.assertEqual((len(set(slots)), len(table)), (64, 64))

    def test_the_partition_page(self):
        self.run_examples("mapctl-partition.1")
        offsets = (self.folder / "clusters/partptr.txt").read_text().split()
        self.assertEqual((len(offsets), offsets[-1]), (9, "1024"))
