import json

from harness import ROOT, SHARED, Case, needs_shared
from partitions import edge_list, grid, lines, metis_graph

SAMPLE = (ROOT / "tests/samples/version-1.clusters").read_text()
PAIRS = lines("0 2 9 / 1 3 9 / 2 3 1 / 0 1 1")


class Stream(Case):
    def test_version_1_is_written_and_read(self):
        self.write("a.edges", PAIRS)
        done = self.mapctl("partition", "a.edges", "--keep-inter-cluster-edges")
        self.assertEqual(done.stdout, SAMPLE)
        self.assertIn(SAMPLE, (ROOT / "man/mapctl-clusters.5").read_text())
        for text in (SAMPLE, "\ufeff" + SAMPLE.replace("\n", "\r\n\r\n"), SAMPLE.strip()):
            read = self.mapctl("convert", stdin=text).stdout
            self.assertEqual(read, self.mapctl("convert", "a.edges").stdout)

    def test_weights_survive(self):
        self.write("a.graph", metis_graph(grid(4, 4), [[v % 2, 2**40] for v in range(16)]))
        self.write("a.edges", edge_list((u, v, 1 / (3 + u)) for u, v, _ in grid(4, 4)))
        for name, kind in (("a.graph", "metis"), ("a.edges", "edgelist")):
            stream = self.mapctl("partition", name, "--keep-inter-cluster-edges").stdout
            read = self.mapctl("convert", "--format", kind, stdin=stream).stdout
            self.assertEqual(read, self.mapctl("convert", name, "--format", kind).stdout)

    def test_estimates_keep_the_sums_between_clusters(self):
        self.write("a.edges", edge_list((u, v, 1 + u) for u, v, _ in grid(8, 8)))
        self.mapctl("partition", "a.edges", "-k", 5, "-o", "a.clusters")
        self.mapctl("partition", "a.edges", "-k", 5, "--format", "parts", "-o", "a.parts")
        scores = [
            json.loads(self.mapctl("eval", name, "--parts", "a.parts", "--format", "json").stdout)
            for name in ("a.edges", "a.clusters")
        ]
        for key in ("cut", "total_weight", "most_neighbours"):
            self.assertEqual(scores[0][key], scores[1][key])

    def test_every_truncation_is_noticed(self):
        for length in range(len("mapctl-clusters"), len(SAMPLE) - 1):
            self.refused("convert", stdin=SAMPLE[:length], saying="cut short")

    def test_damage_is_named(self):
        cases = [
            ("mapctl-clusters 1", "mapctl-clusters 2", ["stdin:1", "version 2"]),
            ("vertices 4", "vertices 2000000000", ["stdin:4", "2000000000"]),
            ("vertices 4", "vertices 99999999", ["stdin:9", "inside"]),
            ("4\n0\n", "4\n2\n", ["stdin:5", "cluster"]),
            ("0 2 9", "0 1 9", ["stdin:10", "0 1", "inside"]),
            ("0 2 9", "0 2 -9", ["stdin:10", "negative"]),
            ("0 2 9", "0 2 nan", ["stdin:10"]),
            ("inside 2", "inside 1", ["stdin:11", "between"]),
            ("cut 2", "cut 1", ["stdin:16", "'end'"]),
            ("end\n", "end\n" + SAMPLE, ["stdin:18", "after"]),
        ]
        for old, new, saying in cases:
            with self.subTest(new):
                self.refused("convert", stdin=SAMPLE.replace(old, new), saying=saying)


class Pipeline(Case):
    def test_clusters_stay_on_their_hosts(self):
        self.write("a.edges", PAIRS)
        machine = ("--hierarchy", "2:2", "--distances", "10:1")
        stream = self.mapctl("partition", "a.edges", "-k", 2).stdout
        done = self.mapctl("map", *machine, "-o", "a.map", stdin=stream)
        self.assertIn("estimate", done.stderr)
        done = self.mapctl("eval", "a.edges", "--mapping", "a.map", *machine, "--format", "json")
        score = json.loads(done.stdout)
        self.assertEqual((score["cost"], score["default_cost"]), (38, 182))

    @needs_shared
    def test_a_real_job_on_a_real_host(self):
        stream = self.mapctl("partition", SHARED / "real/traffic/lammps-melt-64.graph").stdout
        host = SHARED / "real/machines/amd-epyc7763-2s.xml.gz"
        cores = self.mapctl("map", "--topology", host, "--format", "list", stdin=stream).stdout
        self.assertEqual(len(set(cores.split())), 64)


class PartsFile(Case):
    def score(self, text, **options):
        self.write("a.edges", PAIRS)
        self.write("a.parts", text)
        words = ("eval", "a.edges", "--parts", "a.parts", "--format", "json")
        return (self.refused if options else self.mapctl)(*words, **options)

    def test_as_people_save_it(self):
        for text in (
            "0\n1\n0\n1",
            "\ufeffpart\r\n0\r\n1\r\n\r\n 0 \r\n1\r\n",
            "# k=2\n0.0\n1e0\n0\n1\n",
        ):
            self.assertEqual(json.loads(self.score(text).stdout)["cut"], 2)

    def test_what_is_no_partition(self):
        self.score(lines("0 / 1 / 0"), saying=["3 vertices", "has 4"])
        self.score(lines("0 / 1 / 0 / 1 / 1"), saying=["a.parts:5", "more lines"])
        self.score(lines("0 / -1 / 0 / 1"), saying=["a.parts:2", "'-1'"])
        self.score(lines("0 0 / 1 1 / 2 0 / 3 1"), saying=["a.parts:1", "'0 0'"])
        self.score(lines("0 / 1 / 0 / 2000000000"), saying=["a.parts:4", "too high"])
