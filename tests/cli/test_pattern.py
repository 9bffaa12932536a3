"""Patterns against cell-by-cell and step-by-step simulations. tests/collectives.py has real MPI."""

import itertools
import math
import random

from collectives import FORCED
from harness import MAPCTL, ROOT, SANITIZED, Case
from traffic import pair_up, read_metis


def shape(sizes):
    return "x".join(map(str, sizes))


def owners(items, parts):
    """The part of each item, the first parts being the longer ones."""
    return sorted(item % parts for item in range(items))


def rank_at(place, dims):
    return sum(at * math.prod(dims[d + 1 :]) for d, at in enumerate(place))


def ghost_cells(dims, domain, periodic, halo, corners):
    """Yields a send of 1 for every cell in every rank's halo."""
    owner = [owners(cells, size) for cells, size in zip(domain, dims, strict=True)]
    for place in itertools.product(*map(range, dims)):
        axes = []  # for each: the owners of the cells in reach, and whether they are in the halo
        for along, at, wraps in zip(owner, place, periodic, strict=True):
            first, end = along.index(at), along.index(at) + along.count(at)
            reach = [c for c in range(first - halo, end + halo) if wraps or 0 <= c < len(along)]
            axes.append([(along[c % len(along)], not first <= c < end) for c in reach])
        for cell in itertools.product(*axes):
            if corners or sum(outside for _, outside in cell) == 1:
                yield rank_at([at for at, _ in cell], dims), rank_at(place, dims), 1


class Patterns(Case):
    def pattern(self, *words):
        return read_metis(self.mapctl("pattern", *words).stdout)

    def test_stencils(self):
        rng = random.Random(1)
        for _ in range(60):
            halo, corners = rng.randint(1, 2), rng.random() < 0.5
            dims = [rng.randint(1, 3) for _ in range(rng.randint(1, 4))]
            domain = [size * halo + rng.randint(0, 3) for size in dims]
            periodic = [rng.random() < 0.5 for _ in dims]
            words = ["--dims", shape(dims), "--domain", shape(domain), "--halo", halo]
            words += ["--corners"] * corners
            if all(periodic):
                words += ["--periodic"]
            elif any(periodic):
                words += ["--periodic-dims", ",".join(str(d) for d, p in enumerate(periodic) if p)]
            expected = pair_up(ghost_cells(dims, domain, periodic, halo, corners))
            self.assertEqual(self.pattern("stencil", *words), (math.prod(dims), expected), words)

    def test_stencil_defaults_and_spellings(self):
        square = (4, dict.fromkeys([(0, 1), (0, 2), (1, 3), (2, 3)], 16))
        for dims in "2x2", "2X2", "2,2", " 2 x 2 ", "2 2", "1x2x1x2":
            self.assertEqual(self.pattern("Stencil", "--dims", dims, "--bytes", 8), square)
        self.assertEqual(len(self.pattern("stencil", "--dims", shape([2] * 10))[1]), 5120)

    def test_pencils(self):
        for p, q, domain in (2, 3, (4, 6, 6)), (3, 4, (5, 7, 3)), (5, 1, (7, 4, 2)):
            x_p, y_p = owners(domain[0], p), owners(domain[1], p)
            y_q, z_q = owners(domain[1], q), owners(domain[2], q)
            moves = []
            for x, y, z in itertools.product(*map(range, domain)):
                stops = y_p[y] * q + z_q[z], x_p[x] * q + z_q[z], x_p[x] * q + y_q[y]
                moves += [(a, b, 16) for a, b in itertools.pairwise(stops)]
            words = ["--dims", f"{p}x{q}" if q > 1 else p, "--domain", shape(domain), "--bytes", 16]
            self.assertEqual(self.pattern("pencil", *words), (p * q, pair_up(moves)))
        _, pairs = self.pattern("pencil", "--dims", "2x3")
        self.assertEqual((len(pairs), pairs[0, 3], pairs[0, 1]), (9, 6, 4))

    def test_training(self):
        tensor, data, stages = 4, 3, 2
        sends = []
        for s, d, t in itertools.product(range(stages), range(data), range(tensor)):
            places = (s, d, t), (s, d, (t + 1) % tensor), (s, (d + 1) % data, t), (1 - s, d, t)
            own, *peers = [rank_at(place, (stages, data, tensor)) for place in places]
            sends += zip([own] * 3, peers, [2 * 3 * 1000, 2 * 2 * 100, 7], strict=True)
        words = f"--tensor {tensor} --data {data} --pipeline {stages} --pipeline-bytes 7"
        words += " --tensor-bytes 4000 --data-bytes 300"
        self.assertEqual(self.pattern("training", *words.split()), (24, pair_up(sends)))

    def test_training_with_context_and_experts(self):
        """Groups are the ranks that agree on all other axes, in ascending order."""

        def groups(order, sizes, *varying):
            axes, found = order.split("-")[::-1], {}
            for rank, place in enumerate(itertools.product(*(range(sizes[a]) for a in axes))):
                rest = tuple(at for a, at in zip(axes, place, strict=True) if a not in varying)
                found.setdefault(rest, []).append(rank)
            return found.values()

        def rings(found, size):
            return [(a, b, size) for g in found for a, b in zip(g, g[1:] + g[:1], strict=True)]

        dense = {"tp": 2, "cp": 3, "ep": 1, "dp": 4, "pp": 3}
        sparse = dense | {"cp": 1, "ep": 4, "dp": 3}
        words = "training --tensor 2 --context 3 --expert 4 --data 4 --pipeline 3 --tensor-bytes 2"
        words += " --context-bytes 30 --expert-bytes 400 --data-bytes 12000 --pipeline-bytes 5"
        words += " --expert-data-bytes 300000"
        for order in "tp-cp-ep-dp-pp", "dp-tp-ep-cp-pp", "pp-ep-cp-tp-dp":
            sends = rings(groups(order, dense, "tp"), 2) + rings(groups(order, dense, "cp"), 30)
            sends += rings(groups(order, dense, "cp", "dp"), 22000)
            sends += rings(groups(order, sparse, "dp"), 400000)
            for group in groups(order, sparse, "ep"):
                sends += [(a, b, 400) for a, b in itertools.permutations(group, 2)]
            for group in groups(order, dense, "pp"):
                sends += [(a, b, 10) for a, b in itertools.pairwise(group)]
            given = ["--order", order] * (order != "tp-cp-ep-dp-pp")
            self.assertEqual(self.pattern(*words.split(), *given), (72, pair_up(sends)))

    def test_ring(self):
        for ranks in 1, 2, 5:
            expected = pair_up((rank, (rank + 1) % ranks, 2**40) for rank in range(ranks))
            self.assertEqual(self.pattern("ring", "--ranks", ranks, "--bytes", 2**40)[1], expected)

    def test_uneven_chunks(self):
        for items, chunks, pairs in [
            (11, "counts 3 3 3 2, displs 0 3 6 9", {(0, 1): 3, (0, 2): 3, (0, 3): 2}),
            (2, "counts 1 1 0 0, displs 0 1 2 2", {(0, 1): 1}),
        ]:
            for kind in "scatter", "gather":
                done = self.mapctl("pattern", kind, "--ranks", 4, "--items", items)
                self.assertIn(chunks, done.stderr)
                self.assertEqual(read_metis(done.stdout), (4, pairs))

    def test_uneven_counts_on_routes_that_open_mpi_has_only_for_even_ones(self):
        """Each block takes the route that it takes alone, one bit of its position at a time."""
        counts, root = [5, 0, 70, 900, 0, 3, 11], 4
        hops = []
        for rank, count in enumerate(counts):
            at = (rank - root) % 7
            while at:
                hops.append(((at + root) % 7, ((at & (at - 1)) + root) % 7, count))
                at &= at - 1
        words = ["--counts", ",".join(map(str, counts)), "--algorithm", "binomial", "--root", root]
        self.assertEqual(self.pattern("scatter", *words), (7, pair_up(hops)))
        words = ["--counts", "1 20 300 0", "--algorithm", "recursive-doubling"]
        expected = {(0, 1): 21, (2, 3): 300, (0, 2): 321, (1, 3): 321}
        self.assertEqual(self.pattern("allgather", *words), (4, expected))

    def test_collectives_join_all_ranks_with_the_bytes_of_the_textbook(self):
        ranks, rounds, size = 32, 5, 64
        totals = {
            ("barrier", "ring"): 2 * ranks,
            ("barrier", "bruck"): ranks * rounds,
            ("barrier", "recursive-doubling"): ranks * rounds,
            ("scatter", "binomial"): ranks * rounds // 2,
            ("gather", "binomial"): ranks * rounds // 2,
            ("allgather", "linear"): (ranks - 1) * (1 + ranks),
            ("allgather", "binomial"): ranks * rounds // 2 + (ranks - 1) * ranks,
            ("alltoall", "bruck"): ranks * rounds * ranks // 2,
            ("allreduce", "recursive-doubling"): ranks * rounds,
        }
        usual = {"barrier": 2, "allreduce": 2, "allgather": ranks, "alltoall": ranks}
        for algorithm, functions in FORCED.items():
            for function in functions.keys() - {"allgatherv"}:
                kind = function.replace("bcast", "broadcast")
                words = [kind, "--ranks", ranks, "--algorithm", algorithm, "--bytes", size]
                _, pairs = self.pattern(*words)
                total = totals.get((kind, algorithm), usual.get(kind, 1) * (ranks - 1))
                self.assertEqual(sum(pairs.values()), total * size, words)
                self.assertEqual(len({rank for pair in pairs for rank in pair}), ranks, words)

    def test_a_change_of_algorithm_is_told(self):
        for words, other in [
            ("allgather --ranks 6 --algorithm recursive-doubling", "bruck"),
            ("allreduce --ranks 6 --items 5 --algorithm ring", "recursive-doubling"),
            ("allreduce --ranks 6 --items 3 --algorithm rabenseifner", "linear"),
        ]:
            done = self.mapctl("pattern", *words.split())
            self.assertIn(f"using {other}", done.stderr)
            self.assertEqual(read_metis(done.stdout), self.pattern(*words.split()[:-1], other))
        _, pairs = self.pattern("allreduce", "--ranks", 3, "--algorithm", "ring")
        self.assertEqual(pairs, {(0, 1): 4, (1, 2): 4, (0, 2): 4})

    def test_output_is_recognised_in_a_pipe_at_any_size(self):
        patterns = [f"stencil --dims {dims}" for dims in (1, 2, 3, 4, "2x2", "3x3", "16x16x8")]
        for ranks, size in itertools.product(range(1, 5), (0, 1, 2)):
            patterns.append(f"ring --ranks {ranks} --bytes {size}")
            patterns.append(f"scatter --ranks {ranks} --items {size}")
        for words in patterns:
            text = self.mapctl("pattern", *words.split()).stdout
            self.assertEqual(
                read_metis(self.mapctl("convert", stdin=text).stdout), read_metis(text)
            )

    def test_examples_of_the_manual(self):
        page = (ROOT / "man/mapctl-pattern.1").read_text().splitlines()
        scripts = [line.replace("mapctl ", '"$0" ') for line in page if line.startswith("mapctl ")]
        table, scatter = (self.execute("sh", "-c", script, MAPCTL).stdout for script in scripts)
        places = {tuple(line.split()[1:3]) for line in table.splitlines() if line[0] != "#"}
        self.assertEqual(len(places), 2048)
        self.assertEqual(read_metis(scatter), (4, {(0, 1): 24, (0, 2): 24, (0, 3): 16}))

    def test_suffix_chooses_the_format(self):
        words = "scatter", "--counts", "0,4,2,0,0"
        for name, format in [
            ("x.graph", "metis"),
            ("x.edges", "edgelist"),
            ("x.mat", "matrix"),
            ("x.mtx", "mtx"),
            ("x.grf", "scotch"),
        ]:
            self.mapctl("pattern", *words, "-o", name)
            text = self.mapctl("convert", name, "--input-format", format).stdout
            self.assertEqual(read_metis(text), (5, {(0, 1): 4, (0, 2): 2}), name)

    def test_a_million_ranks_are_streamed(self):
        script = 'ulimit -d 16000 && "$0" pattern stencil --dims 100x100x100 | wc -l'
        if SANITIZED:
            script = script.removeprefix("ulimit -d 16000 && ")  # a sanitizer needs more
        done = self.execute("sh", "-c", script, MAPCTL)
        self.assertIn("1000000 ranks, 2970000 pairs", done.stderr)
        self.assertGreater(int(done.stdout), 1000000)

    def test_wrong_calls(self):
        for words, saying in [
            ("stencl", "did you mean 'stencil'"),
            ("stencil", "needs --dims"),
            ("stencil --dims 4x", "'4x'"),
            ("stencil --dims 4x0", "'4x0'"),
            ("stencil --dims 4.5", "'4.5'"),
            ("stencil --dims 99999999999999999999", "--dims"),
            (f"stencil --dims {shape([1] * 33)}", "more than 32"),
            ("stencil --dims 100000x100000", "more than 100000000 ranks"),
            (f"stencil --dims {shape([2] * 26)} --corners", "pairs"),
            ("stencil --dims 4x4 --domain 8", "1 dimensions"),
            ("stencil --dims 4x4 --domain 8x7 --halo 2", "7 cells on 4 ranks"),
            ("stencil --dims 4x4 --periodic-dims 2", "from 0 to 1"),
            ("stencil --dims 4 --root 1", "--root does not apply to stencil"),
            (f"stencil --dims 2x1x1 --domain {shape([10**10] * 3)}", "2^63"),
            ("pencil --dims 2x2x2", "3 dimensions"),
            ("pencil --dims 2x2 --domain 8x8", "not 2"),
            ("pencil --dims 1000x1000", "pairs"),
            ("training", "--tensor"),
            ("training --data 6 --expert 4", "do not divide 6"),
            ("training --data 2 --pipeline 2 --order tp-dp", "lacks pp"),
            ("training --data 2 --order dp-dp", "'dp-dp'"),
            ("training --data 2 --expert 2 --pipeline 2 --order ep-pp-dp", "another pipeline"),
            ("ring", "needs --ranks"),
            (f"ring --ranks 10000 --bytes {10**15}", "2^63"),
            ("alltoall --ranks 1000000", "pairs"),
            ("barrier --ranks 100000000", "pairs"),
            ("alltoall --ranks 20000000 --algorithm bruck", "pairs"),
            ("stencil --dims 400x500x500", "pairs"),
            ("training --tensor 400 --data 500 --pipeline 500", "pairs"),
            ("broadcast --ranks 4 --root 4", "--root 4"),
            ("scatter --ranks 4 --algorithm bruck", "default, linear, binomial"),
            ("scatter --ranks 4 --counts 1,2", "2 numbers for 4 ranks"),
            ("scatter --counts 1,-2", "'1,-2'"),
            ("scatter --counts 1,,2", "'1,,2'"),
            (f"scatter --counts {10**15},1", "add up"),
            ("scatter --counts 1,2 --items 3", "both"),
        ]:
            with self.subTest(words):
                self.refused("pattern", *words.split(), saying=saying, status=2)
