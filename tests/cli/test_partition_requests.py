"""What simulations ask of `partition`: a machine, a start, fixed vertices, weights, the volume."""

import itertools
import json
import random
from collections import Counter

from harness import needs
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

GRID = grid(24, 24)
MACHINE = ("--hierarchy", "3:2:2", "--distances", "100:10:1")
WORDS = ("partition", "--input-format", "edgelist")


def rows(values):
    return "".join(f"{value}\n" for value in values)


def distance(a, b):
    return 100 if a // 4 != b // 4 else 10 if a // 2 != b // 2 else int(a != b)


def cost_of(arcs, parts):
    return sum(w * distance(parts[u], parts[v]) for u, v, w in arcs)


def loads_of(weights, parts):
    loads = Counter()
    for weight, part in zip(weights, parts, strict=True):
        loads[part] += weight
    return loads


class Machine(PartitionCase):
    def test_one_cluster_for_each_core_at_a_low_cost(self):
        result = self.partition(edge_list(GRID), *MACHINE)
        self.assertEqual(result["cost"], cost_of(GRID, result["parts"]))
        self.assertEqual(len(result["sizes"]), 12)
        self.assertLessEqual(max(result["sizes"]), most_allowed(576, 12, 3))
        # Three strips of 8 columns, each cut into four pieces of 6 rows.
        strips = [v % 24 // 8 * 4 + v // 24 // 6 for v in range(576)]
        self.assertLessEqual(result["cost"], 1.02 * cost_of(GRID, strips))

    def test_a_region_too_heavy_to_divide_by_itself(self):
        """Eight of its vertices leave room in a cluster that only far, light ones can fill."""
        arcs, weights = grid(80, 80), [12] * 920 + [1] * 5480
        loads = "--vertex-weights", self.write("weights", rows(weights))
        for request in ("-k", 160), ("--hierarchy", "10:2:8"):
            parts = self.partition(edge_list(arcs), *request, *loads)["parts"]
            most = max(loads_of(weights, parts).values())
            self.assertLessEqual(most, most_allowed(sum(weights), 160, 3))
            self.assertLess(cut_of(arcs, parts), len(arcs) / 3)

    def test_all_constraints_at_once(self):
        weights = [(1 + v % 3, 1 + v // 288) for v in range(576)]
        self.write("w", rows(f"{a} {b}" for a, b in weights))
        self.write("fixed", rows(11 if v == 0 else 0 if v == 575 else -1 for v in range(576)))
        options = ("--vertex-weights", "w", "--imbalance", "5,20", "--fixed", "fixed")
        parts = self.partition(edge_list(GRID), *MACHINE, *options, "--connected")["parts"]
        self.assertEqual((parts[0], parts[575]), (11, 0))
        self.assertEqual(pieces_per_cluster(GRID, parts), dict.fromkeys(range(12), 1))
        for kind, percent in zip(zip(*weights, strict=True), (5, 20), strict=True):
            fullest = max(loads_of(kind, parts).values())
            self.assertLessEqual(fullest, most_allowed(sum(kind), 12, percent))

    def test_a_ring_follows_a_torus(self):
        ring = edge_list((v, (v + 1) % 64, 1) for v in range(64))
        machine = ("--topology", "core:1 pu:1", "--network", "torus:8", "--distances", "host=1")
        result = self.partition(ring, *machine)
        apart = (abs(a - b) for a, b in itertools.pairwise([*result["parts"], result["parts"][0]]))
        self.assertEqual(result["cost"], sum(min(d, 8 - d) for d in apart))
        # Eight arcs of the ring, on hosts that follow each other, are the optimum.
        self.assertEqual((result["cost"], result["sizes"]), (8, [8] * 8))

    def test_the_export_has_the_cores_numbers(self):
        result = self.partition(edge_list(GRID), *MACHINE, "--out-dir", "out", "--halo", 1)
        nodes = (self.folder / "out/cluster-7.nodes.txt").read_text()
        self.assertEqual(nodes, rows(v for v, p in enumerate(result["parts"]) if p == 7))


class Start(PartitionCase):
    BLOCKS = tuple(v % 24 // 6 * 4 + v // 24 // 6 for v in range(576))

    def test_a_good_start_stays(self):
        self.write("old", rows(self.BLOCKS))
        for effort in ("fast", "default", "strong"):
            result = self.partition(edge_list(GRID), "--from", "old", "--effort", effort)
            self.assertEqual((result["parts"], result["moved"]), (list(self.BLOCKS), 0))

    def test_moves_are_traded_for_the_cut(self):
        weights = [2 if block == 5 else 1 for block in self.BLOCKS]
        self.write("old", rows(self.BLOCKS))
        self.write("w", rows(weights))
        moved = []
        for price in (0.5, 1000):
            options = ("--from", "old", "--vertex-weights", "w", "--move-cost", price)
            result = self.partition(edge_list(GRID), *options)
            self.assertLessEqual(max(loads_of(weights, result["parts"]).values()), 39)
            moved.append(sum(a != b for a, b in zip(self.BLOCKS, result["parts"], strict=True)))
            self.assertEqual(result["moved"], moved[-1])
        # Cluster 5 has 36 vertices of weight 2, and may keep 19. Each other has room for one.
        self.assertIn(moved[1], range(17, 25))
        self.assertLess(moved[0], 576 // 4)

    def test_more_clusters_from_a_stream(self):
        self.mapctl(*WORDS, "-k", 4, "-o", "old", stdin=edge_list(GRID))
        result = self.partition(edge_list(GRID), "--from", "old", "-k", 5)
        self.assertLessEqual(max(result["sizes"]), most_allowed(576, 5, 3))
        self.assertLess(result["moved"], 576 * 0.4)


class Fixed(PartitionCase):
    def test_fixed_vertices_stay_under_any_objective(self):
        rng = random.Random(1)
        fixed = [rng.randrange(5) if rng.random() < 0.05 else -1 for _ in range(576)]
        self.write("fixed", rows(fixed))
        self.write("old", rows(v % 5 for v in range(576)))
        for more in ((), ("--objective", "volume"), ("--from", "old"), ("--imbalance", 0)):
            result = self.partition(edge_list(GRID), "-k", 5, "--fixed", "fixed", *more)
            for wanted, got in zip(fixed, result["parts"], strict=True):
                self.assertIn(wanted, (-1, got))
            self.assertLessEqual(max(result["sizes"]), most_allowed(576, 5, 3))

    def test_connected_clusters_join_their_fixed_vertices(self):
        self.write("fixed", rows({0: 1, 23: 1, 552: 0, 575: 0}.get(v, -1) for v in range(576)))
        result = self.partition(edge_list(GRID), "--fixed", "fixed", "--connected")
        self.assertEqual((result["disconnected"], result["parts"][23]), (0, 1))
        self.assertLess(result["cut"], 30)


class Objective(PartitionCase):
    def test_each_objective_finds_its_optimum(self):
        rng = random.Random(2)
        for _ in range(4):
            pairs = [pair for pair in itertools.combinations(range(12), 2) if rng.random() < 0.3]
            arcs = [(u, v, rng.randint(1, 30)) for u, v in [*pairs, (0, 11)]]
            chosen = itertools.combinations(range(12), 6)
            halves = [[int(v in half) for v in range(12)] for half in chosen]
            for name, count in (("cut", cut_of), ("volume", volume_of)):
                result = self.partition(edge_list(arcs), "--objective", name)
                self.assertEqual(result[name], min(count(arcs, half) for half in halves))

    @needs("gpmetis")
    def test_the_volume_is_no_higher_than_that_of_gpmetis(self):
        rng = random.Random(3)
        ends, arcs = [0], set()
        for v in range(1, 1500):
            arcs |= {(u, v, 1) for u in rng.choices(ends, k=2)}
            ends += (v, rng.choice(ends))
        self.write("g.graph", metis_graph(arcs, [[1]] * 1500))
        self.execute("gpmetis", "-objtype=vol", "g.graph", 8)
        theirs = [int(word) for word in (self.folder / "g.graph.part.8").read_text().split()]
        ours = self.partition(edge_list(arcs), "-k", 8, "--objective", "volume")["parts"]
        self.assertLessEqual(volume_of(arcs, ours), volume_of(arcs, theirs))

    def test_strong_is_never_worse(self):
        for seed, more in enumerate(((), ("--connected",), MACHINE)):
            rng = random.Random(seed)
            text = edge_list((u, v, rng.random()) for u, v, _ in grid(12, 12))
            figure = "cost" if more == MACHINE else "cut"
            default, strong = (
                self.partition(text, "-k", 12, "--seed", seed, "--effort", effort, *more)[figure]
                for effort in ("default", "strong")
            )
            self.assertLessEqual(strong, default)

    def test_one_huge_edge_leaves_the_rest_its_weights(self):
        # A ladder of heavy rails and light rungs is best cut lengthwise.
        rails = [(v, v + 2, 100) for v in range(98)]
        rungs = [(v, v + 1, 1) for v in range(0, 100, 2)]
        self.assertEqual(self.partition(edge_list([*rails, *rungs, (0, 2, 10**14)]))["cut"], 50)


class WeightFiles(PartitionCase):
    PATH = edge_list(grid(4, 1))

    def test_as_users_save_them(self):
        for text in (
            "3\n1\n1\n1\n",
            "\ufeffload\r\n3\r\n1\r\n\r\n1\r\n1\r\n",
            ",0\n0,3\n1,1\n2,1\n3,1\n",
            "id;seconds\n1;0,3\n2;0,1\n3;0,1\n4;0,1\n",
            "3.0e-04\n1.0e-04\n1.0e-04\n1.0e-04\n",
        ):
            with self.subTest(text=text):
                self.write("w", text)
                done = self.mapctl(*WORDS, "--vertex-weights", "w", stdin=self.PATH)
                self.assertIn("vertices 4\n0 3\n1 1\n1 1\n1 1\n", done.stdout)

    def test_they_replace_those_of_the_graph_in_other_commands_too(self):
        self.write("g.graph", metis_graph(grid(4, 1), [[1, 1]] * 4))
        self.write("w", lines("5 / 1 / 1 / 1"))
        self.write("p", lines("0 / 0 / 1 / 1"))
        words = ("eval", "g.graph", "--parts", "p", "--vertex-weights", "w", "--format", "json")
        self.assertEqual(json.loads(self.mapctl(*words).stdout)["balance"], 1.5)

    def test_faults_are_named(self):
        for text, saying in (
            ("1 / 1 / 1", "weights for 3 vertices"),
            ("1 / 1 / 1 / 1 / 1", "more lines"),
            ("1 / -1 / 1 / 1", "w:2"),
            ("1 / nan / 1 / 1", "'nan'"),
            ("1 / 1,5 / 1 / 1", "2 weights, where the lines above have 1"),
        ):
            self.write("w", lines(text))
            self.refused(*WORDS, "--vertex-weights", "w", stdin=self.PATH, saying=saying)


class Contradictions(PartitionCase):
    def test_in_the_files(self):
        two_paths = lines("0 1 1 / 1 2 1 / 3 4 1 / 4 5 1")
        for option, text, more, saying in (
            ("--fixed", "0 / 2 / -1 / -1 / -1 / -1", (), "vertex 1 is fixed to cluster 2"),
            ("--fixed", "1 / 1 / 1 / 1 / -1 / -1", (), "cluster 1 have a size of 4"),
            ("--fixed", "0 / 0 / 1 / 1 / 2 / -1", ("-k", 5), "2 clusters have no fixed vertex"),
            ("--fixed", "0 / -1 / -1 / -1 / -1 / 0", ("--connected",), "vertices 0 and 5"),
            ("--fixed", "0 / -2 / -1 / -1 / -1 / 0", (), "'-2'"),
            ("--from", "0 / 0 / 1 / 1 / 2 / 2", ("-k", 2), "vertex 4 starts in cluster 2"),
            ("--from", "0 / 0 / 1", (), "for 3 vertices"),
            ("--vertex-weights", "1 / 1 / 9 / 1 / 1 / 1", (), "vertex 2 fits in no cluster"),
            ("--vertex-weights", "1 / 1 / 1 / 1 / 1 / 1", ("--imbalance", "1,2"), "2 numbers"),
        ):
            with self.subTest(saying):
                self.write("file", lines(text))
                self.refused(*WORDS, option, "file", *more, stdin=two_paths, saying=saying)

    def test_in_the_call(self):
        for words, saying in (
            ("-k 3 --hierarchy 2:2", "-k is 3, but the machine has 4 cores"),
            ("--target-sizes 1,2 --hierarchy 2:2", "2 sizes"),
            ("--objective volume --hierarchy 2:2", "--hierarchy does not go with"),
            ("--method kmeans --from x", "--from does not go with --method kmeans"),
            ("--method recursive --fixed x", "--fixed does not go with"),
            ("--vertex-weights x --ignore-vertex-weights", "does not go with"),
            ("--move-cost 1", "--from"),
            ("--imbalance -1", "'-1'"),
        ):
            self.refused(*WORDS, *words.split(), saying=saying, status=2)
