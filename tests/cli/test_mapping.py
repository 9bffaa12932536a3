"""Mappings as users hold them, read by eval."""

import gzip
import json

from harness import ROOT
from placements import GPU_NODE, TWO_HOSTS, MapCase, printed_costs

# Each pair that is on one host leaves its own digit in the cost.
EDGES = "0 1 1\n0 2 10\n0 3 100\n1 2 1000\n1 3 10000\n2 3 100000\n"
CROSSED_COST = 212212
TABLE = (ROOT / "tests/samples/table-1.map").read_text()
SECOND = (ROOT / "tests/samples/table-2.map").read_text()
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
        for text in (TABLE, SECOND, JSON, RANKFILE, "1\n2\n0\n3\n", "2,0,1,3\n"):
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
            (TABLE.replace("table 1", "table 3"), "version 3"),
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


class Remembered(MapCase):
    """What a table says of its machine and constraints."""

    def scores(self, *words, **more):
        return self.mapctl("eval", "g.edges", "--format", "json", *words, **more).stdout

    def test_eval_needs_no_other_option(self):
        self.write("t.conf", "SwitchName=l Nodes=a,c\nSwitchName=r Nodes=b,d\n")
        switched = "--topology", "pack:2 core:2 pu:2", "--network", "t.conf", "--hosts", "d,a,b,c"
        job = {"SLURM_JOB_NODELIST": "a,b", "SLURM_TASKS_PER_NODE": "3,1"}
        for options, env in (
            (("--hierarchy", "3:2", "--distances", "7.5:1", "--fill", "spread"), {}),
            ((*switched, "--cores-per-rank", 2, "--keep-free", 0), {}),
            ((*switched, "--rank-per-thread", "--ranks-per-host", 3, "--keep-hosts"), {}),
            ((*switched, "--need", "0,3:cores=3", "--need", "1:alone,host=b"), {}),
            (("--topology", GPU_NODE, "--nodes", 2, "--gpus", "--need=1:gpus=2"), {}),
            (("--hierarchy", 2, "--oversubscribe"), {}),
            (("--hierarchy", 1, "--network", "torus:3x2", "--bandwidth=1G", "--latency=1us"), {}),
            (("--hierarchy", 4), job | {"SLURM_MEM_PER_NODE": "900"}),
        ):
            done = self.map(EDGES, *options, "-o", "job.map", env=env)
            told = self.scores("--mapping", "job.map", *options, env=env)
            self.assertEqual(self.scores("--mapping", "job.map"), told, options)
            other_job = {"SLURM_JOB_NODELIST": "x[1-9]"}
            self.assertEqual(self.scores("--mapping", "job.map", env=other_job), told, options)
            costs = json.loads(told)["cost"], json.loads(told)["default_cost"]
            self.assertEqual(costs, printed_costs(done), options)

    def cost(self, *words, **more):
        return json.loads(self.scores(*words, **more))["cost"]

    def test_the_sample_however_it_comes(self):
        self.write("g.edges", EDGES)
        for saved in (
            SECOND,
            "\ufeff" + SECOND.replace("\n", " \r\n"),
            gzip.compress(SECOND.encode()),
        ):
            self.assertEqual(self.cost("--mapping", self.write("t", saved)), CROSSED_COST)
        self.assertEqual(self.cost("--mapping", "-", stdin=SECOND), CROSSED_COST)
        both = "--mapping", self.write("rf", RANKFILE), "--mapping", "t"
        self.assertEqual(self.cost(*both), CROSSED_COST)

    def test_options_amend_it_and_a_machine_replaces_it(self):
        self.write("g.edges", EDGES)
        table = "--mapping", self.write("t", SECOND)
        self.assertEqual(self.cost(*table, "--distances", "4:2"), 2 * CROSSED_COST)
        self.assertEqual(self.cost(*table, *MACHINE), CROSSED_COST)
        self.refused("eval", "g.edges", *table, "--ranks-per-host", 1, saying="only 2")

    def test_another_machine_is_said(self):
        self.map(EDGES, *TWO_HOSTS, "-o", "other")
        self.write("t", SECOND)
        done = self.mapctl("eval", "g.edges", "--mapping=t", "--mapping=other")
        self.assertIn("other was made for another machine", done.stderr)
        done = self.mapctl("eval", "g.edges", "--mapping=t", "--mapping=t")
        self.assertNotIn("warning", done.stderr)

    def test_only_needs_raise_the_version(self):
        for options, version in ([], 1), (["--need", "0:cores=1"], 2):
            table = self.map(EDGES, *TWO_HOSTS, *options).stdout
            self.assertEqual(table.splitlines()[:2], [f"# mapctl table {version}", "# ranks 4"])

    def test_in_a_table_of_0_1_0_such_lines_are_comments(self):
        self.write("g.edges", EDGES)
        self.write("t", TABLE.replace("# RANK", "# option of mine\n# machine room 2\n# RANK"))
        here = {"HWLOC_SYNTHETIC": "core:4 pu:1"}
        self.refused("eval", "g.edges", "--mapping=t", env=here, saying="'a' is not among")

    def test_faults_name_the_tables_line(self):
        self.write("g.edges", EDGES)
        lines = SECOND.splitlines()
        for old, new in (
            ("option gpus", "option gpus 2"),
            ("ranks-per-host 2", "ranks-per-host"),
            (":cores=1", ":cores=x"),
            ("machine distances", "machine distance"),
        ):
            number = 1 + next(i for i, line in enumerate(lines) if old in line)
            self.write("t", SECOND.replace(old, new))
            self.refused("eval", "g.edges", "--mapping=t", saying=f"t:{number}:")
