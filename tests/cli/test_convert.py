"""mapctl convert: what it writes, judged by each format's own tools."""

import json
import random

from harness import Case, needs

FORMATS = ["metis", "edgelist", "matrix", "mtx", "scotch"]


def edge_list(weight, n=24):
    rng = random.Random(7)
    pairs = rng.sample([(u, v) for u in range(n) for v in range(u)], 3 * n)
    return "from to w\n" + "".join(f"{u} {v} {weight(rng)}\n" for u, v in pairs)


SAMPLES = {
    "small": edge_list(lambda rng: rng.randint(1, 99)),
    "bytes": edge_list(lambda rng: rng.randint(1, 2**45)),
    "heavy in sum": edge_list(lambda rng: rng.randint(2**29, 2**30)),
    "fractions": edge_list(lambda rng: 10 ** rng.uniform(-9, 18)),
    "loads": "3 1 011 2\n4 5 2 7\n1 2 1 7\n3 3\n",
}


class Convert(Case):
    def convert(self, text, *options):
        return self.mapctl("convert", *options, stdin=text)

    def test_each_format_exactly(self):
        for name, expected in {
            "metis": "3 1 001\n2 7\n1 7\n\n",
            "edgelist": "# from to weight\n0 1 7\n2 2 0\n",
            "matrix": "0 7 0\n0 0 0\n0 0 0\n",
            "mtx": "%%MatrixMarket matrix coordinate integer symmetric\n3 3 1\n2 1 7\n",
            "scotch": "0\n3\t2\n0\t010\n1\t7 1\n1\t7 0\n0\n",
            "dot": 'graph traffic {\n  0;\n  1;\n  0 -- 1 [weight=7, label="7"];\n  2;\n}\n',
        }.items():
            done = self.convert("0 1 3\n1 0 4\n", "--ranks", 3, "--format", name)
            self.assertEqual(done.stdout, expected)

    def test_the_suffix_chooses_the_format(self):
        self.convert("0 1 3\n", "-o", "a.mtx")
        self.assertIn("MatrixMarket", (self.folder / "a.mtx").read_text())
        for name in "a.npy", "a.mtx.gz":
            self.refused("convert", "-o", name, stdin="0 1 3\n", status=2, saying="not written")

    def test_bad_input_leaves_the_old_output(self):
        old = self.write("a.graph", "old")
        self.refused("convert", "-o", old, stdin="0 1 -3\n", saying="negative")
        self.assertEqual(old.read_text(), "old")

    def test_vertex_weights_are_kept(self):
        self.assertEqual(self.convert(SAMPLES["loads"]).stdout, SAMPLES["loads"])
        scotch = self.convert(SAMPLES["loads"], "--format", "scotch")
        self.assertIn("only the first", scotch.stderr)
        self.assertEqual(self.convert(scotch.stdout).stdout, "3 1 011\n4 2 7\n1 1 7\n3\n")
        labelled = "0\n2 0\n0 101\n9 5 0\n3 6 0\n"
        self.assertEqual(self.convert(labelled, "--ranks", 3).stdout, "3 0 011\n6\n5\n1\n")

    def test_scaling_is_told(self):
        for text, options, row, saying in [
            ("0 1 0.125\n1 2 0.75\n", [], "1 125 3 750", "by 1e3 to 32-bit integers, without loss"),
            (
                "0 1 1\n1 2 50000000000\n",
                [],
                "1 1 3 500000000",
                "by 1e-2 to 32-bit integers, round",
            ),
            ("0 1 1\n1 2 50000000000\n", ["--wide"], "1 1 3 50000000000", ""),
        ]:
            done = self.convert(text, *options)
            self.assertEqual(done.stdout.splitlines()[2], row)
            self.assertIn(saying, done.stderr)
            self.assertEqual("scaled" in done.stderr, bool(saying))

    def test_sums(self):
        self.write("a.edges", f"0 1 {2**53 + 1}\n1 2 4\n")
        self.write("b.graph", "4 2 011\n7\n8 3 2\n9 2 2 4 3\n6 3 3\n")
        self.write("c.edges", "x y 1\n")
        done = self.convert("", "a.edges", "b.graph", "--factor", 3, "--factor", 10, "--wide")
        big = 3 * (2**53 + 1)
        self.assertEqual(done.stdout, f"4 3 011\n7 2 {big}\n8 1 {big} 3 32\n9 2 32 4 30\n6 3 30\n")
        done = self.convert("", "b.graph", "--factor", 0.25, "--format", "edgelist")
        self.assertIn("1 2 0.5\n2 3 0.75\n", done.stdout)
        done = self.convert("", "c.edges", "c.edges", "--format", "dot")
        self.assertIn('1 [label="y"];\n  0 -- 1 [weight=2', done.stdout)
        self.refused("convert", "a.edges", "c.edges", saying="labels")
        self.refused("convert", "a.edges", "b.graph", "--factor", 2, status=2, saying="--factor")

    def test_every_format_gives_the_same_partition_and_cost(self):
        results = set()
        for name in FORMATS:
            path = self.write(name, self.convert(SAMPLES["small"], "--format", name).stdout)
            parts = self.mapctl("partition", path, "-k", 3, "--format", "parts").stdout
            machine = ["--hierarchy", "2:3:4"]
            self.mapctl("map", path, *machine, "-o", "job.map")
            score = self.mapctl("eval", path, *machine, "--mapping", "job.map", "--format", "json")
            results.add((parts, json.loads(score.stdout)["cost"]))
        self.assertEqual(len(results), 1)

    @needs("graphchk")
    def test_graphchk_accepts_metis(self):
        for text in SAMPLES.values():
            self.convert(text, "-o", "a.graph")
            self.assertIn("graph is correct", self.execute("graphchk", "a.graph").stdout)

    @needs("gtst")
    def test_gtst_accepts_scotch(self):
        for text in SAMPLES.values():
            self.convert(text, "-o", "a.grf")
            done = self.execute("gtst", "a.grf")
            self.assertEqual(done.stderr, "")
            self.assertNotIn("sum=-", done.stdout)

    @needs("dot")
    def test_graphviz_accepts_dot_and_names_stay_text(self):
        for text in SAMPLES.values():
            self.convert(text, "-o", "a.dot")
            self.assertEqual(self.execute("dot", "-Tsvg", "a.dot").stderr, "")
        self.convert('from,to\n"a""];x",\\N&lt;\\\n', "-o", "a.dot")
        drawing = self.execute("dot", "-Tsvg", "a.dot").stdout
        self.assertIn(">a&quot;];x<", drawing)
        self.assertIn(">\\N&amp;lt;\\<", drawing)
