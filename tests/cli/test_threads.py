"""Every kind of work that runs on threads gives the same bytes on any number of them.

CI also runs these under ThreadSanitizer, so the inputs are large enough to start the threads.
"""

import random

from harness import Case

MACHINE = "--hierarchy 6:2:4:6"


class Threads(Case):
    def setUp(self):
        super().setUp()
        rng = random.Random(1)
        pairs = [(v, rng.randrange(280)) for v in range(280) for _ in range(3)]
        self.write("g.edges", "".join(f"{u} {v} {rng.random():.3f}\n" for u, v in pairs))

    def assert_same(self, *runs):
        for run in runs:
            results = {self.mapctl(*run.split(), "--threads", n).stdout for n in (1, 2, 8)}
            self.assertEqual(len(results), 1, run)
            self.assertGreater(len(results.pop().split()), 50, run)

    def test_map(self):
        self.mapctl("partition", "g.edges", "-k", 12, "-o", "g.clusters")
        self.assert_same(
            f"map g.edges {MACHINE} --format json",
            f"map g.edges {MACHINE} --strategy treematch",
            f"map g.edges {MACHINE} --objective bottleneck --effort fast",
            f"map g.clusters {MACHINE} --effort fast",
        )

    def test_partition(self):
        self.assert_same(
            "partition g.edges -k 7",
            "partition g.edges -k 7 --method recursive --effort fast",
            "partition g.edges -k 7 --method kmeans",
        )

    def test_large_inputs(self):
        self.mapctl("pattern", "stencil", "--dims", "32x32x32", "-o", "big.graph")
        self.mapctl("convert", "big.graph", "-o", "big.edges")
        self.mapctl("map", "big.graph", "--hierarchy", "512:64", "-o", "job.map")
        self.assert_same(
            "map big.edges --hierarchy 512:64 --format json",
            "eval big.graph --hierarchy 512:64 --mapping job.map --format json",
            "partition big.graph -k 16 --effort fast --format parts",
        )
