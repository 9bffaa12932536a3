"""Costs, predicted times and mappings on networks, against counts of the tests' own."""

import itertools
import math
import random
from functools import partial

from networks import (
    FAST,
    Fabric,
    NetworkCase,
    busiest,
    coordinates,
    dragonfly_route,
    fat_tree,
    lattice_route,
    seconds_for,
)

MEGA = 10**6
HOPS = "--objective", "cost", "--distances", "host=1,core=0"


def random_pairs(rng, ranks, count):
    pairs = {tuple(sorted(rng.sample(range(ranks), 2))) for _ in range(count)}
    return [(u, v, MEGA * rng.randint(1, 9)) for u, v in sorted(pairs)]


def stencil(sides, periodic, rng):
    """With its ranks in random order."""
    cells = list(itertools.product(*map(range, sides)))
    rank = dict(zip(cells, rng.sample(range(len(cells)), len(cells)), strict=True))
    return [
        (rank[cell], rank[(*cell[:a], (cell[a] + 1) % side, *cell[a + 1 :])], 1)
        for cell in cells
        for a, side in enumerate(sides)
        if periodic or cell[a] + 1 < side
    ]


def hop_bytes(pairs, point, kind, sides):
    return sum(w * len(lattice_route(kind, sides, point[u], point[v])) for u, v, w in pairs)


def machine(cores, shape):
    return "--topology", f"core:{cores} pu:1", "--network", shape


def text(sides):
    return "x".join(map(str, sides))


class Prediction(NetworkCase):
    def test_random_lattices(self):
        rng = random.Random(1)
        for _ in range(12):
            kind = rng.choice(["torus", "mesh"])
            sides = [rng.randint(2, 6), *(rng.randint(1, 4) for _ in range(rng.randint(0, 3)))]
            ranks = 2 * math.prod(sides)
            pairs, cores = random_pairs(rng, ranks, 2 * ranks), rng.sample(range(ranks), ranks)
            point = [core // 2 for core in cores]
            words = *machine(2, f"{kind}:{text(sides)}"), *HOPS[2:], "--bandwidth", "1G"
            score = self.score(cores, *self.graph(pairs, ranks), *words)
            self.assertEqual(score["cost"], hop_bytes(pairs, point, kind, sides))
            most = busiest(pairs, point, partial(lattice_route, kind, sides))
            self.assertAlmostEqual(score["seconds"] / seconds_for(most, 1e9), 1)

    def test_random_dragonflies(self):
        rng = random.Random(2)
        for _ in range(6):
            sides = rng.randint(2, 6), rng.randint(1, 4), rng.randint(1, 3)
            ranks = math.prod(sides)
            pairs = random_pairs(rng, ranks, 2 * ranks)
            words = *machine(1, f"dragonfly:{text(sides)}"), "--bandwidth", "1G"
            most = busiest(pairs, range(ranks), partial(dragonfly_route, *sides[1:]))
            score = self.score(range(ranks), *self.graph(pairs, ranks), *words)
            self.assertAlmostEqual(score["seconds"] / seconds_for(most, 1e9), 1)

    def seconds(self, pairs, ranks, *words):
        return self.score(range(ranks), *self.graph(pairs, ranks), *words)["seconds"]

    def test_spread_routes_relieve_a_global_link(self):
        shift = [(v, v + 8, 2 * MEGA) for v in range(8)]
        words = *machine(1, "dragonfly:5x4x2"), "--bandwidth", "1G"
        self.assertAlmostEqual(self.seconds(shift, 16, *words), seconds_for(8 * MEGA, 1e9))
        spread = self.seconds(shift, 16, *words, "--routing", "spread")
        self.assertAlmostEqual(spread, seconds_for(8 * MEGA, 1e9 * 16 / 7))

    def test_a_tree_s_levels(self):
        pairs = [(0, 4, 2 * MEGA), (2, 6, 2 * MEGA), (0, 1, 2 * MEGA)]
        for bandwidth, size, speed in (
            ("1G", 2 * MEGA, 1e9),
            ("host=1G,switch=4G", MEGA, 1e9),
            ("1G,core=1M", MEGA, 1e6),
        ):
            words = "--hierarchy", "2:2:2", "--nodes", 4, "--bandwidth", bandwidth
            self.assertAlmostEqual(self.seconds(pairs, 8, *words), seconds_for(size, speed))
        lone = self.network("a s/\nb t/\n", "--bandwidth", "host=1G,switch=4G")
        self.assertAlmostEqual(self.seconds([(0, 1, 2 * MEGA)], 2, *lone), seconds_for(MEGA, 1e9))

    def test_a_fabric_s_tables_and_adapters(self):
        fabric, pairs = fat_tree(2, 2, 2), [(0, 2, 2 * MEGA), (1, 3, 2 * MEGA)]
        one_spine = fabric.tables(lambda s, adapter: 100 if s < 100 else int(adapter[1]) // 2)
        spread = self.network(fabric.plain())
        self.assertAlmostEqual(self.seconds(pairs, 4, *spread), seconds_for(MEGA, 12.5e9))
        routed = *spread, "--routes", self.write("tables", one_spine)
        self.assertAlmostEqual(self.seconds(pairs, 4, *routed), seconds_for(2 * MEGA, 12.5e9))
        rails = Fabric([(0, 1), (0, "a"), (1, "a"), (1, "b"), (0, "b")], "4xNDR")
        for tables in ("", rails.tables(lambda switch, _: 1 - switch)):
            seconds = self.seconds([(0, 1, 2 * MEGA)], 2, *self.network(rails.listed() + tables))
            self.assertAlmostEqual(seconds, seconds_for(MEGA, 100e9))

    def test_directions_and_messages(self):
        words = *machine(1, "mesh:3"), "--bandwidth", "1G"
        uneven = self.seconds([(0, 2, 9 * MEGA), (2, 0, MEGA)], 3, *words)
        self.assertAlmostEqual(uneven, (9 + 0.05) * MEGA / 0.94 / 1e9)
        head = "# mapctl-recorded 1\n# wall-seconds 1\n# sends 0 2 8000 1000\n# end\n"
        recorded = self.write("recorded.edges", head + "0 2 8000\n")
        seconds = self.score(range(3), recorded, *words, "--latency", "1us")["seconds"]
        self.assertAlmostEqual(seconds, 1000 * 2 * 2e-6 + 8000 / 0.81 / 1e9)


class Mapping(NetworkCase):
    def test_stencils_that_fit_are_laid_exactly(self):
        """Every pair that is cut is one hop apart, and the hosts' boxes cut the fewest."""
        for sides, periodic, cores, kind, torus, cut in (
            ((6, 10, 8), True, 8, "torus", (4, 3, 5), 720),
            ((48,), True, 2, "mesh", (4, 3, 2), 24),
            ((12, 5), False, 1, "mesh", (3, 5, 4), 103),
            ((5, 3), False, 1, "torus", (7, 7), 22),
        ):
            with self.subTest(sides):
                pairs = stencil(sides, periodic, random.Random(3))
                graph = self.graph(pairs, math.prod(sides))
                found = self.map(*graph, *machine(cores, f"{kind}:{text(torus)}"), *HOPS, *FAST)
                self.assertEqual(hop_bytes(pairs, [c // cores for c in found], kind, torus), cut)

    def test_a_long_stencil_is_folded(self):
        """One fold of 16 x 4 on 8 x 8 stretches only the four pairs across it, to 1, 3, 3 and 1."""
        pairs = stencil((16, 4), False, random.Random(4))
        found = self.map(*self.graph(pairs, 64), *machine(1, "torus:8x8"), *HOPS, *FAST)
        self.assertLessEqual(hop_bytes(pairs, found, "torus", (8, 8)), len(pairs) + 4)

    def test_small_jobs_reach_the_optimum(self):
        rng = random.Random(5)
        for kind, sides in (("mesh", (3, 2)), ("torus", (6,))):
            pairs = random_pairs(rng, 5, 8)
            words = *self.graph(pairs, 5), *machine(1, f"{kind}:{text(sides)}")
            every = list(itertools.permutations(range(6), 5))
            hops = partial(hop_bytes, pairs, kind=kind, sides=sides)
            self.assertEqual(hops(self.map(*words, *HOPS)), min(map(hops, every)))
            load = partial(busiest, pairs, route=partial(lattice_route, kind, sides))
            self.assertLessEqual(load(self.map(*words)), 1.1 * min(map(load, every)))

    def test_scattered_and_unlike_hosts(self):
        rng = random.Random(6)
        for objective in ("cost", "time") * 4:
            sides = [rng.randint(3, 6) for _ in range(rng.randint(2, 3))]
            points = rng.sample(range(math.prod(sides)), rng.randint(2, 9))
            cores = [rng.choice([1, 4, 4]) for _ in points]
            entries = "".join(
                f"- {{names: h{p}, kind: k{count}, at: {coordinates(p, sides)}}}\n"
                for p, count in zip(points, cores, strict=True)
            )
            kinds = "kinds: {k1: {cpus: 0}, k4: {cpus: 0-3}}"
            cluster = f"version: 2\n{kinds}\nnetwork: torus:{text(sides)}\nhosts:\n{entries}"
            point = [p for p, count in zip(points, cores, strict=True) for _ in range(count)]
            ranks = rng.randint(2, len(point))
            pairs = random_pairs(rng, ranks, 2 * ranks)
            words = *self.graph(pairs, ranks), "--topology", self.write("c.yaml", cluster)
            found = self.map(*words, "--objective", objective, "--distances", "core=0", *FAST)
            self.assertEqual(len(set(found)), ranks)
            measure = partial(hop_bytes, pairs, kind="torus", sides=sides)
            if objective == "time":
                measure = partial(busiest, pairs, route=partial(lattice_route, "torus", sides))
            self.assertLessEqual(measure([point[core] for core in found]), measure(point))

    def test_time_may_raise_the_cost_on_a_dragonfly(self):
        """In order, all that the two halves exchange takes one global link."""
        pairs = [(v, w, MEGA) for v in range(16) for w in range(v)]
        words = *self.graph(pairs, 16), *machine(1, "dragonfly:4x4x2"), "--bandwidth", "1G"
        usual, found = self.score(range(16), *words), self.score(self.map(*words, *FAST), *words)
        self.assertLess(found["seconds"], usual["seconds"] / 2)
        self.assertGreater(found["cost"], usual["cost"])

    def test_time_on_a_tree(self):
        """Two even ranks on a host leave it 8 MB to send; an even and an odd one 9 MB."""
        pairs = [(v, w, MEGA * (1 + (v % 2 == w % 2))) for v in range(8) for w in range(v)]
        words = *self.graph(pairs, 8), "--hierarchy", "2:2:2", "--nodes", 4
        self.refused("map", *words, "--objective", "time", saying="bandwidth", status=2)
        words += "--bandwidth", "host=1G,switch=100G"
        found = self.map(*words, "--objective", "time")
        self.assertAlmostEqual(self.score(found, *words)["seconds"], seconds_for(8 * MEGA, 1e9))

    def test_whole_hosts_move_where_ranks_cannot(self):
        """Eight pairs form a ring, which can lie on the torus with one hop between neighbours."""
        pairs = [(2 * g, 2 * g + 1, 100) for g in range(8)]
        pairs += [(2 * g, 2 * ((g + 3) % 8) + 1, 1) for g in range(8)]
        graph, loads = self.graph(pairs, 16), self.write("loads", "1\n" * 16)
        self.mapctl("partition", *graph, "-k", 8, "--keep-inter-cluster-edges", "-o", "g.clusters")
        for cores, *words in (
            (2, "g.clusters"),
            (2, *graph, "--objective", "bottleneck"),
            (2, *graph, "--need", "0:host=+n5"),
            (1, *graph, "--oversubscribe", "--vertex-weights", loads, "--objective", "cost"),
        ):
            with self.subTest(words):
                point = [core // cores for core in self.map(*words, *machine(cores, "torus:8"))]
                self.assertEqual(hop_bytes(pairs, point, "torus", (8,)), 8)
                self.assertTrue("--need" not in words or point[0] == 5)

    def test_threads_change_nothing(self):
        graph = self.graph(random_pairs(random.Random(7), 48, 150), 48)
        fabric = self.write("fabric", fat_tree(4, 2, 4).plain())
        for network in ("torus:4x4", "dragonfly:4x2x2", fabric):
            words = *graph, *machine(3, network), *FAST
            self.assertEqual(self.map(*words, "--threads", 1), self.map(*words, "--threads", 3))
