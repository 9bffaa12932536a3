"""Seeded properties of the default search: what it must never lose to, on jobs of many kinds."""

import itertools
import json
import math
import os
import random
import time
from collections import Counter

from placements import MapCase, printed_costs
from shapes import mesh

# MAPCTL_JOBS=1000 searches longer for a counterexample.
JOBS = int(os.environ.get("MAPCTL_JOBS", 18))


def product_of(draw, most, line):
    """A grid whose lines along each axis are joined as `line` says, with a weight per axis."""
    axes = draw.choice((2, 2, 3))
    sides = [draw.randint(2, max(2, round(1.4 * most ** (1 / axes)))) for _ in range(axes)]
    cells = {cell: i for i, cell in enumerate(itertools.product(*map(range, sides)))}
    edges = []
    for axis, side in enumerate(sides):
        weight = draw.choice((1, 1, 3, 10))
        for cell, i in cells.items():
            others = (cell[:axis] + (x,) + cell[axis + 1 :] for x in line(cell[axis], side))
            edges += [(i, cells[other], weight) for other in others]
    return len(cells), edges


def stencil(draw, most):
    return product_of(draw, most, lambda x, side: range(x + 1, min(x + 2, side)))


def torus(draw, most):
    return product_of(draw, most, lambda x, side: [(x + 1) % side])


def pencil(draw, most):
    return product_of(draw, most, lambda x, side: range(x + 1, side))


def ensemble(draw, most):
    """Cliques or rings of mixed sizes, in a loose chain."""
    edges, n, largest, rings = [], 0, draw.randint(4, 24), draw.random() < 0.5
    while n < most:
        ranks = range(n, n + draw.randint(largest // 2, largest))
        ring = zip(ranks, [*ranks[1:], n], strict=True)
        edges += [(u, v, 100) for u, v in (ring if rings else itertools.combinations(ranks, 2))]
        edges += [(n - 1, n, 1)] * (n > 0)
        n = ranks.stop
    return n, edges


def particles(draw, most):
    points = [(draw.random(), draw.random()) for _ in range(most)]
    reach = math.sqrt(3 / most)
    pairs = itertools.combinations(range(most), 2)
    near = ((u, v, 1 - math.dist(points[u], points[v]) / reach) for u, v in pairs)
    return most, [(u, v, math.ceil(40 * share)) for u, v, share in near if share > 0]


def scattered(draw, most):
    pairs = ((draw.randrange(most), draw.randrange(most)) for _ in range(3 * most))
    return most, [(u, v, draw.randint(1, 50)) for u, v in pairs if u != v]


KINDS = (stencil, torus, pencil, ensemble, particles, scattered)


def job(seed, sizes=(20, 50, 100, 200)):
    """Returns an edge list, and the options for a machine with up to twice the cores it needs."""
    draw = random.Random(seed)
    n, edges = KINDS[seed % len(KINDS)](draw, draw.choice(sizes))
    name = draw.sample(range(n), n) if draw.random() < 0.5 else range(n)
    cores = draw.choice((3, 4, 6, 8, 12))
    hosts = max(2, math.ceil(n / (2 * cores) * draw.choice((1, 1.2, 1.5, 2))))
    text = "".join(f"{name[u]} {name[v]} {weight}\n" for u, v, weight in edges)
    return text, ("--ranks", n, "--hierarchy", f"{hosts}:2:{cores}", "--distances", "100:10:1")


class BestAnswer(MapCase):
    def cost(self, edges, *options):
        return printed_costs(self.map(edges, *options))[0]

    def test_auto_never_loses_to_another_strategy_or_fill(self):
        for seed in range(JOBS):
            edges, machine = job(seed)
            is_grid = KINDS[seed % len(KINDS)] in (stencil, torus, pencil)
            others = ["auto", "multisection", "treematch", "round-robin", *["grid"] * is_grid]
            ours = self.cost(edges, *machine)
            for strategy, fill in itertools.product(others, ("pack", "spread")):
                with self.subTest(seed=seed, strategy=strategy, fill=fill):
                    done = self.mapctl(
                        "map",
                        "g.edges",
                        *machine,
                        "--strategy",
                        strategy,
                        "--fill",
                        fill,
                        status=None,
                    )
                    if "Cartesian grid" not in done.stderr:
                        self.assertLessEqual(ours, 1.01 * printed_costs(done)[0])

    def test_strong_never_loses_to_default(self):
        for seed in range(len(KINDS)):
            edges, machine = job(seed, sizes=(40,))
            for more in ((), ("--keep-hosts",)):
                options = (*machine, "--seed", seed, *more)
                strong = self.cost(edges, *options, "--effort", "strong")
                self.assertLessEqual(strong, self.cost(edges, *options), options)

    def test_strong_uses_all_of_a_time_limit(self):
        edges, machine = job(KINDS.index(scattered), sizes=(20,))
        start = time.monotonic()
        self.cost(edges, *machine, "--effort", "strong", "--time-limit", 0.5)
        self.assertGreaterEqual(time.monotonic() - start, 0.5)

    def cores(self, *words, **more):
        return [int(core) for core in self.mapctl(*words, **more).stdout.split()]

    def test_one_huge_edge_does_not_blind_the_search(self):
        _, edges = particles(random.Random(1), 256)
        light = "".join(f"{u} {v} {weight}\n" for u, v, weight in edges)
        machine = ("--hierarchy", "8:32", "--distances", "1:0", "--ranks", 256)
        u, v, _ = max(edges, key=lambda edge: edge[2])
        with_huge = self.cost(f"{light}{u} {v} {10**13}\n", *machine)
        self.assertLess(with_huge, 1.1 * self.cost(light, *machine))

    def assert_rings_stay_whole(self, draw, sizes, hosts, cores):
        names = iter(draw.sample(range(sum(sizes)), sum(sizes)))
        rings = [list(itertools.islice(names, size)) for size in sizes]
        edges = [(ring[i - 1], v, 100) for ring in rings for i, v in enumerate(ring)]
        edges += [(a[0], b[1], 1) for a, b in itertools.pairwise(rings)]
        self.write("g.edges", "".join(f"{u} {v} {weight}\n" for u, v, weight in edges))
        machine = f"{hosts}:2:{cores // 2}"
        core = self.cores("map", "g.edges", "--hierarchy", machine, "--format", "list")
        self.assertEqual({len({core[v] // cores for v in ring}) for ring in rings}, {1}, sizes)

    def test_groups_are_packed_whole(self):
        """Each host's cores are divided among groups at random, so that a packing exists."""
        for seed, spare in ((0, 0), (1, 0), (2, 15), (3, 5)):
            draw, sizes = random.Random(seed), []
            for _ in range(16):
                ends = [0, *sorted(draw.sample(range(3, 30 - spare, 3), seed % 2 + 1)), 32 - spare]
                sizes += [b - a for a, b in itertools.pairwise(ends)]
            self.assert_rings_stay_whole(draw, sizes, 16, 32)

    def test_tensor_groups_that_do_not_divide_a_host(self):
        """By hand, two hosts take whole stages of the pipeline, and the third stays empty."""
        edges = [(v, v // 6 * 6 + (v + 1) % 6, 1000) for v in range(180)]
        edges += [(v, v // 60 * 60 + (v + 6) % 60, 200) for v in range(180)]
        edges += [(v, v + 60, 30) for v in range(120)]
        graph = "".join(f"{u} {v} {weight}\n" for u, v, weight in edges)
        machine = "--hierarchy", "3:2:64"
        by_hand = self.write("hand", "".join(f"{v // 60 * 64 + v % 60}\n" for v in range(180)))
        scores = self.mapctl("eval", *machine, "--mapping", by_hand, "--format=json", stdin=graph)
        self.assertLessEqual(self.cost(graph, *machine), json.loads(scores.stdout)["cost"])

    def test_large_groups_that_fill_every_host(self):
        for hosts, cores, least, most in (64, 64, 15, 30), (24, 128, 20, 70), (20, 56, 5, 40):
            draw, sizes = random.Random(hosts), []
            while sum(sizes) < hosts * cores:
                some = [draw.randint(least, most) for _ in range(draw.randint(2, 4))]
                sizes += some if sum(some) == cores else []
            draw.shuffle(sizes)
            self.assert_rings_stay_whole(draw, sizes, hosts, cores)


class SharedCores(MapCase):
    N = 3000
    MACHINE = ("--hierarchy", "2:2:4", "--distances", "100:10:1")

    def setUp(self):
        super().setUp()
        self.edges = list(mesh(self.N))
        self.write("g.edges", "".join(f"{u} {v} {weight}\n" for u, v, weight in self.edges))

    def cores(self, *words, **more):
        return [int(core) for core in self.mapctl(*words, *self.MACHINE, **more).stdout.split()]

    def recount(self, core):
        def distance(a, b):
            return 100 if a // 8 != b // 8 else 10 if a // 4 != b // 4 else a != b

        return sum(weight * distance(core[u], core[v]) for u, v, weight in self.edges)

    def test_weighted_mesh_is_mapped_about_as_well_as_it_is_partitioned(self):
        weights = [1 + v % 5 for v in range(self.N)]
        graph = ("g.edges", "--vertex-weights", self.write("w", "\n".join(map(str, weights))))
        parted = self.cores("partition", *graph, "--format", "parts")
        mapped = self.cores("map", *graph, "--oversubscribe", "--format", "list")
        for core, most in ((parted, 1.03), (mapped, 1.012)):
            loads = [
                sum(w for w, c in zip(weights, core, strict=True) if c == p) for p in range(16)
            ]
            self.assertLessEqual(max(loads), most * sum(weights) / 16)
            self.assertGreater(min(loads), 0.8 * sum(weights) / 16)
        self.assertLess(self.recount(mapped), 1.15 * self.recount(parted))

    def test_clusters_stay_whole(self):
        for k, width in ((16, 1), (32, 1), (4, 4), (2, 8)):
            cut = ("partition", "g.edges", "-k", k)
            cluster = self.mapctl(*cut, "--format", "parts").stdout.split()
            stream = self.mapctl(*cut, "--keep-inter-cluster-edges").stdout
            core = self.cores("map", "--oversubscribe", "--format", "list", stdin=stream)
            self.assertEqual(len({(c, p // width) for c, p in zip(cluster, core, strict=True)}), k)
            self.assertLessEqual(max(Counter(core).values()), 1.1 * self.N / 16)
            if k == 16:
                quotient = self.mapctl(*cut, "--format", "quotient").stdout
                done = self.mapctl("map", *self.MACHINE, stdin=quotient)
                self.assertLessEqual(self.recount(core), 1.01 * printed_costs(done)[0])
