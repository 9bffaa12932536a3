import itertools
import json
import random
import signal
import subprocess
import time
from pathlib import Path

from harness import MAPCTL, SHARED, needs, needs_shared
from partitions import (
    PartitionCase,
    cut_of,
    edge_list,
    grid,
    lines,
    metis_graph,
    most_allowed,
    pieces_per_cluster,
    volume_of,
)

PATH_OF_TEN = edge_list((v, v + 1, 1) for v in range(9))


class KnownTraps(PartitionCase):
    def test_no_cluster_is_empty(self):
        for method in ("kway", "recursive"):
            result = self.partition(PATH_OF_TEN, "-k", 7, "--imbalance", 0, "--method", method)
            self.assertEqual(sorted(result["sizes"]), [1, 1, 1, 1, 2, 2, 2])
            self.assertEqual(result["cut"], 6)

    def test_k_at_its_limits(self):
        text = lines("0 1 1 / 1 2 1")
        words = ("partition", "--input-format", "edgelist", "-k")
        self.refused(*words, 5, stdin=text, saying="5 clusters of 3 vertices")
        self.refused(*words, 0, stdin=text, saying="'0'", status=2)
        self.assertEqual(self.partition(text, "-k", 3)["cut"], 2)
        self.assertEqual(
            self.mapctl(*words, 1, "--format", "parts", stdin=text).stdout, "0\n0\n0\n"
        )

    def test_small_graphs(self):
        cases = [
            ("metis", "4 1 / 3 / / 1 / / % end", [0, 1, 0, 1], 0),
            ("edgelist", "0 1 0.125 / 1 2 0.75 / 2 3 0.125 / 0 3 7.5e-01", [0, 1, 1, 0], 0.25),
            ("metis", "4 3 1 / 2 5 / 1 5 3 0 / 2 0 4 5 / 3 5", [0, 0, 1, 1], 0),
            ("matrix", "900 4 1 0 / 4 900 0 1 / 1 0 900 4 / 0 1 4 900", [0, 0, 1, 1], 4),
            ("edgelist", "0 2 4000000000000000001 / 1 3 1e18 / 0 1 3", [0, 1, 0, 1], 3),
            ("edgelist", "0 2 1e18 / 1 3 1e18 / 0 1 1e-9", [0, 1, 0, 1], 1e-9),
        ]
        for (kind, text, parts, cut), method in itertools.product(cases, ("kway", "recursive")):
            with self.subTest(text=text, method=method):
                result = self.partition(lines(text), "--method", method, kind=kind)
                self.assertEqual((result["parts"], result["cut"]), (parts, cut))

    def test_no_traffic_at_all(self):
        words = ("partition", "--input-format", "matrix", "--format", "json")
        done = self.mapctl(*words, stdin="0 0 0 0\n" * 4)
        self.assertEqual(json.loads(done.stdout)["sizes"], [2, 2])
        self.assertNotIn("nan", (done.stdout + done.stderr).lower())

    def test_a_disconnected_graph(self):
        text = lines("0 1 1 / 1 2 1 / 2 3 1 / 4 5 1")
        result = self.partition(text, "--imbalance", 0)
        self.assertEqual((result["sizes"], result["cut"], result["disconnected"]), ([3, 3], 1, 1))
        words = ("partition", "--input-format", "edgelist", "--connected")
        self.refused(*words, "--imbalance", 0, stdin=text, saying=["connected", "of 4", "is 3"])
        self.refused(*words, "-k", 1, stdin=text, saying="2 components")
        self.assertEqual(self.partition(text, "--connected", "-k", 3)["parts"], [0, 0, 1, 1, 2, 2])

    def test_huge_weights_cut_as_well_as_small_ones(self):
        arcs = [(u, v, 2**40 + (u == 0)) for u, v, _ in grid(32, 32)]
        self.assertLess(self.partition(edge_list(arcs), "-k", 4)["cut"], 76 * 2**40)

    def test_metis_prints_nothing(self):
        star = edge_list((0, v, 1) for v in range(1, 40))
        options = ("-k", 39, "--method", "recursive", "--format", "parts", "-q")
        done = self.mapctl("partition", "--input-format", "edgelist", *options, stdin=star)
        self.assertEqual(set(done.stdout.split()), {str(p) for p in range(39)})
        self.assertEqual(done.stderr, "")

    def test_sigterm_during_metis_ends_both_processes(self):
        self.mapctl("pattern", "stencil", "--dims", "40x40x40", "-o", "big.graph")
        words = [MAPCTL, "partition", "big.graph", "-q", "-k", "9000", "-o", "out"]
        words += ["--method", "recursive"]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE) as process:
            while not (children := children_of(process.pid)):
                self.assertIsNone(process.poll())
                time.sleep(0.002)
            process.terminate()
            self.assertEqual(process.communicate()[1], b"")
        self.assertEqual(process.returncode, -signal.SIGTERM)
        self.assertFalse((self.folder / "out").exists())
        for _ in range(2000):
            if not is_running(children[0]):
                return
            time.sleep(0.005)
        self.fail("METIS goes on")


def process_state(pid):
    """The state and the parent, or None if the process is gone."""
    try:
        state, parent = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[:2]
    except OSError:
        return None
    return state, int(parent)


def children_of(pid):
    others = (int(path.name) for path in Path("/proc").glob("[0-9]*"))
    return [other for other in others if (process_state(other) or ("", 0))[1] == pid]


def is_running(pid):
    return (process_state(pid) or ("Z",))[0] != "Z"


class Results(PartitionCase):
    def test_metrics_match_a_recount(self):
        rng = random.Random(1)
        arcs = [(u, v, rng.randint(1, 99)) for u, v, _ in grid(9, 9) if rng.random() < 0.6]
        arcs += [(rng.randrange(40), 80, 5) for _ in range(9)]
        result = self.partition(edge_list(arcs), "-k", 6)
        parts = result["parts"]
        ends = [(u, v) for a, b, _ in arcs for u, v in ((a, b), (b, a)) if parts[a] != parts[b]]
        pairs = {(parts[u], parts[v]) for u, v in ends}
        expected = {
            "cut": cut_of(arcs, parts),
            "total_weight": sum(w for _, _, w in arcs),
            "sizes": [parts.count(p) for p in range(6)],
            "volume": volume_of(arcs, parts),
            "most_neighbours": max(sum(a == p for a, _ in pairs) for p in range(6)),
            "disconnected": sum(n > 1 for n in pieces_per_cluster(arcs, parts).values()),
        }
        self.assertEqual({key: result[key] for key in expected}, expected)
        self.assertAlmostEqual(result["balance"], max(result["sizes"]) / 13.5)

    def test_neither_threads_nor_the_order_of_lines_matter(self):
        rng = random.Random(2)
        arcs = [(u, v, rng.random()) for u, v, _ in grid(24, 24)]
        for options in (["--effort", "fast"], [], ["--effort", "strong"], ["--connected"]):
            outputs = set()
            for threads in (1, 2, 8):
                rng.shuffle(arcs)
                words = ("partition", "-k", 5, "--threads", threads, *options)
                outputs.add(self.mapctl(*words, stdin=edge_list(arcs)).stdout)
            self.assertEqual(len(outputs), 1, options)

    def test_a_time_limit_still_gives_a_valid_partition(self):
        options = ("-k", 7, "--imbalance", 0, "--effort", "strong", "--time-limit", 0.001)
        self.assertEqual(self.partition(edge_list(grid(70, 70)), *options)["sizes"], [700] * 7)

    @needs("graphchk")
    def test_the_quotient_is_a_metis_graph(self):
        self.write("a.edges", lines("0 2 9 / 1 3 9 / 2 3 1 / 0 1 2"))
        self.mapctl("partition", "a.edges", "--format", "quotient", "-o", "q.graph")
        self.assertEqual((self.folder / "q.graph").read_text(), lines("2 1 001 / 2 3 / 1 3"))
        self.assertIn("is correct", self.execute("graphchk", "q.graph").stdout)

    def test_names_go_into_json_as_text(self):
        result = self.partition(lines("a\\ c 9 / b d 9 / c d 1"))
        self.assertEqual(
            (result["labels"], result["parts"]), (["a\\", "b", "c", "d"], [0, 1, 0, 1])
        )


class Constraints(PartitionCase):
    def assert_loads_fit(self, loads, parts, k, percent):
        self.assertEqual(set(parts), set(range(k)))
        for kind in zip(*loads, strict=True):
            held = [sum(w for w, q in zip(kind, parts, strict=True) if q == p) for p in range(k)]
            self.assertLessEqual(max(held), most_allowed(sum(kind), k, percent))

    def test_vertex_weights_of_several_kinds(self):
        rng = random.Random(3)
        arcs = grid(20, 20)
        for kinds, k, percent in ((1, 16, 3), (1, 40, 0), (2, 8, 1), (3, 12, 3)):
            loads = [[rng.choice((0, 1, 2, 5, 9)) for _ in range(kinds)] + [0] for _ in range(400)]
            options = ("-k", k, "--imbalance", percent)
            result = self.partition(metis_graph(arcs, loads), *options, kind="metis")
            self.assert_loads_fit(loads, result["parts"], k, percent)
            self.assertLess(result["cut"], 0.55 * len(arcs))

    def test_a_vertex_that_fits_nowhere(self):
        text = metis_graph(grid(4, 1), [[1, 1], [1, 9], [1, 1], [1, 1]])
        words = ("partition", "--input-format", "metis")
        self.refused(*words, stdin=text, saying=["imbalance of 3%", "vertex weight 2", "is 6"])
        result = self.partition(text, "--ignore-vertex-weights", kind="metis")
        self.assertEqual(result["parts"], [0, 0, 1, 1])

    def test_target_sizes(self):
        text = edge_list(grid(10, 10))
        for method in ("kway", "recursive", "kmeans"):
            options = ("--target-sizes", "0.1,0.6,0.3", "--imbalance", 0, "--method", method)
            self.assertEqual(self.partition(text, *options)["sizes"], [10, 60, 30])
        self.assertEqual(
            self.partition(PATH_OF_TEN, "--target-sizes", "999:1:1")["sizes"], [8, 1, 1]
        )
        self.refused("partition", "--target-sizes", "1,0", saying="'0'", status=2)
        self.refused("partition", "--target-sizes", "1,2,", saying="''", status=2)
        self.refused("partition", "--target-sizes", "1,2", "-k", 3, saying="2 sizes", status=2)

    def test_connected_clusters(self):
        rng = random.Random(4)
        holes = [(u, v, rng.randint(1, 9)) for u, v, _ in grid(24, 24) if u % 7 or v == u + 1]
        islands = grid(12, 12) + grid(6, 12, first=144) + grid(6, 6, first=216)
        cases = [(holes, 2, 0), (holes, 13, 0), (holes, 50, 3), (islands, 7, 0), (islands, 14, 3)]
        for (arcs, k, percent), method in itertools.product(cases, ("kway", "recursive")):
            options = ("-k", k, "--imbalance", percent, "--connected", "--method", method)
            parts = self.partition(edge_list(arcs), *options)["parts"]
            self.assertEqual(set(pieces_per_cluster(arcs, parts).values()), {1})
            self.assert_loads_fit([[1]] * len(parts), parts, k, percent)

    @needs_shared
    def test_real_graphs_with_vertex_weights(self):
        for name, k in (("metis-test.mgraph", 5), ("kahip-weighted.graph", 4)):
            done = self.mapctl("partition", SHARED / "real/graphs" / name, "-k", k)
            rows = done.stdout.partition("inside")[0].splitlines()[4:]
            rows = [[int(word) for word in row.split()] for row in rows]
            self.assert_loads_fit([row[1:] for row in rows], [row[0] for row in rows], k, 3)
