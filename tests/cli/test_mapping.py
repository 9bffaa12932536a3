"""Mappings as users hold them, read by eval."""

import gzip
import json

from harness import ROOT
from placements import TWO_HOSTS, MapCase

# Each pair that is on one host leaves its own digit in the cost.
EDGES = "0 1 1\n0 2 10\n0 3 100\n1 2 1000\n1 3 10000\n2 3 100000\n"
CROSSED_COST = 212212
TABLE = (ROOT / "tests/samples/table-1.map").read_text()
JSON = (ROOT / "tests/samples/mapping-1.json").read_text()
RANKFILE = "rank 0=a slot=1\nrank 1=b slot=0\nrank 2=a slot=0\nrank 3=b slot=1\n"
MACHINE = (*TWO_HOSTS, "--distances", "2:1")
PACKAGES = ("--topology", "pack:2 core:2 pu:2", "--distances", "2:1")


class Mappings(MapCase):
    def words(self, text, name="mapping"):
        return "eval", self.write("g.edges", EDGES), "--mapping", self.write(name, text)

    def cost(self, text, *options, **more):
        done = self.mapctl(*self.words(text, **more), "--format", "json", *(options or MACHINE))
        return json.loads(done.stdout)["cost"]

    def test_one_placement_in_every_format(self):
        for text in (TABLE, JSON, RANKFILE, "1\n2\n0\n3\n", "2,0,1,3\n"):
            for saved in (text, "\ufeff\n" + text.replace("\n", " \r\n\r\n")):
                self.assertEqual(self.cost(saved), CROSSED_COST, saved)
            self.assertEqual(self.cost(gzip.compress(text.encode())), CROSSED_COST)

    def test_as_typed(self):
        for text in (
            "# by hand\n3\tb\t1\t1\n2 a 0 0\n  1 +n1 0 0\n0 a.example.org 1 1",
            "# old\nRANK 3 = b  slot = 1 # last\nrank 1=+n1 slots=0\nrank 2=a slot=0-1\n"
            "rank 0=+n0 slot=1",
            "# grid_order\n2, 0,\n1,3",
        ):
            self.assertEqual(self.cost(text), CROSSED_COST, text)
        self.assertEqual(self.cost("0-3\n"), 122221)

    def test_cray_order_with_a_rank_a_line(self):
        self.assertEqual(self.cost("2\n0\n1\n3\n", name="MPICH_RANK_ORDER"), CROSSED_COST)
        self.assertEqual(self.cost("2\n0\n1\n3\n", *MACHINE, "--mapping-format=cray"), CROSSED_COST)

    def test_slots_in_packages_and_threads(self):
        def rankfile(*slots):
            return "".join(f"rank {v}=localhost slot={slot}\n" for v, slot in enumerate(slots))

        by_package = rankfile("0:1", "1:*", "1:0;0:0", "1:1")
        self.assertEqual(self.cost(by_package, *PACKAGES), CROSSED_COST)
        by_thread = rankfile(3, 4, 1, "6-7")
        self.assertEqual(self.cost(by_thread, *PACKAGES, "--rank-per-thread"), CROSSED_COST)
        for slot in ("2:0", "0:2", "x:0", "0:1,1:1"):
            self.refused(*self.words(rankfile(slot)), *PACKAGES, saying="mapping:1:")
        self.refused(*self.words(rankfile(8)), *PACKAGES, "--rank-per-thread", saying="0 to 3")

    def test_faults(self):
        for text, saying in (
            ("", "no ranks"),
            ("0\n1\n2\n", "rank 3"),
            ("0\n1\n2\n3\n0\n", ("mapping:5:", "4 ranks")),
            ("0\n1\n2\n4\n", "mapping:4:"),
            ("0,1,1,2\n", "rank 1 is placed twice"),
            ("0,1,2,3\n0\n", "rank 0 is placed twice"),
            ("0-9999999\n", "more than 4"),
            ("0,1\n2,x\n", "mapping:2:"),
            (TABLE.replace("table 1", "table 2"), "version 2"),
            (TABLE.replace("b 0 0 amd:2", "b 0"), ("mapping:5:", "RANK HOST CORES CPUS")),
            (TABLE.replace("b 0 0", "b 0- 0"), ("mapping:5:", "'0-'")),
            (RANKFILE.replace("1=b", "1=c"), ("mapping:2:", "'c'", "--hosts")),
            (RANKFILE.replace("1=b", "1=+n2"), "'+n2'"),
            (RANKFILE.replace("slot=0", "slot=1-2"), ("core 2", "0 to 1")),
            (RANKFILE.replace("slot=0", "core=0"), "mapping:2:"),
            (JSON[:-9], "mapping:5:"),
            (JSON.replace('"version": 1', '"version": 2'), "version 2"),
            (JSON.replace('"host"', '"node"'), "host"),
            (JSON.replace("[0]", "[0.5]"), "0.5"),
            (JSON.replace("[0]", "[-1]"), "-1"),
            ("{}", "version"),
        ):
            self.refused(*self.words(text), *MACHINE, saying=saying)
