import math
import random

from partitions import PartitionCase, lines, most_allowed


def market(rows):
    cells = [f"{r + 1} {c + 1} {x}\n" for r, row in enumerate(rows) for c, x in enumerate(row) if x]
    size = f"{len(rows)} {len(rows[0])} {len(cells)}\n"
    return "%%MatrixMarket matrix coordinate real general\n" + size + "".join(cells)


def blobs(rng, sizes, columns=40):
    """Each group of rows leans on three columns of its own, by either sign."""
    return [
        [
            rng.gauss((-1) ** c * 9, 1) if c // 3 == group else (rng.random() < 0.1) * rng.random()
            for c in range(columns)
        ]
        for group, size in enumerate(sizes)
        for _ in range(size)
    ]


class KMeans(PartitionCase):
    def cluster(self, rows, k, *options):
        """Checks the centres and the inertia against a dense recount."""
        result = self.partition(market(rows), "--method", "kmeans", "-k", k, *options, kind="mtx")
        inertia = 0
        for p, centre in enumerate(result["centres"]):
            own = [row for row, q in zip(rows, result["parts"], strict=True) if q == p]
            mean = [sum(column) / len(own) for column in zip(*own, strict=True)]
            self.assertLessEqual(math.dist(centre, mean), 1e-12 * math.hypot(*mean))
            inertia += sum(math.dist(row, mean) ** 2 for row in own)
        self.assertEqual(len(result["centres"]), k)
        self.assertAlmostEqual(result["inertia"], inertia, delta=1e-9 * (1 + inertia))
        return result

    def test_sparse_equals_dense(self):
        dense = self.partition(lines("2 0 / 0 2"), "--method", "kmeans", "-k", 1, kind="matrix")
        for result in (dense, self.cluster([[2, 0], [0, 2]], 1)):
            self.assertEqual((result["centres"], result["inertia"]), ([[1, 1]], 4))

    def test_groups_of_any_size_are_found(self):
        sizes = [50, 3, 20, 9, 1, 30, 7, 7, 12, 40, 5]
        self.assertEqual(self.cluster(blobs(random.Random(1), sizes), 11)["sizes"], sizes)

    def test_each_row_ends_at_its_nearest_centre(self):
        rng = random.Random(2)
        rows = [[rng.gauss(0, 1) * (rng.random() < 0.4) for _ in range(9)] for _ in range(300)]
        result = self.cluster(rows, 19)
        self.assertTrue(result["converged"])
        for row, p in zip(rows, result["parts"], strict=True):
            distances = [math.dist(row, centre) for centre in result["centres"]]
            self.assertAlmostEqual(distances[p], min(distances))

    def test_skewed_input(self):
        huge = [[1e18] * 30] + [[0] * 29 + [r % 2] for r in range(40)]
        cases = {
            "empty rows": ([[0, 0]] * 20 + [[0, 5]], 4),
            "nothing but zeros": ([[0, 0, 0]] * 6, 3),
            "one huge row": (huge, 3),
            "identical rows": ([[0.1, 0, -0.7]] * 99, 10),
            "k = n": ([[r % 7, r % 3] for r in range(50)], 50),
            "k near n": ([[r % 7, r % 3] for r in range(50)], 49),
        }
        for name, (rows, k) in cases.items():
            with self.subTest(name):
                result = self.cluster(rows, k)
                self.assertLess(result["inertia"], 1e-20)
                self.assertLessEqual(result["steps"], 3)

    def test_sizes_are_bounded_on_request(self):
        rows = blobs(random.Random(3), [70, 10, 10, 13])
        self.assertEqual(sorted(self.cluster(rows, 4, "--imbalance", 0)["sizes"]), [25, 26, 26, 26])
        sizes = self.cluster(rows, 4, "--imbalance", 50)["sizes"]
        self.assertLessEqual(max(sizes), most_allowed(103, 4, 50))
        rows = blobs(random.Random(3), [20] * 4)
        parts = self.cluster(rows, 4, "--imbalance", 0)["parts"]
        self.assertEqual(parts, [r // 20 for r in range(80)])

    def test_a_wide_matrix_keeps_its_numbers(self):
        """From 65,536 columns on, rows and columns are put in another order for the search."""
        rng = random.Random(6)
        rows = blobs(rng, [9, 5, 7], columns=12) + [[0] * 12]
        rng.shuffle(rows)
        place = rng.sample(range(70000), 12)
        cells = [(r, place[c], x) for r, row in enumerate(rows) for c, x in enumerate(row) if x]
        text = f"%%MatrixMarket matrix coordinate real general\n22 70000 {len(cells)}\n"
        text += "".join(f"{r + 1} {c + 1} {x}\n" for r, c, x in cells)
        wide = self.partition(text, "--method", "kmeans", "-k", 4, kind="mtx")
        narrow = self.cluster(rows, 4)
        self.assertEqual(wide["parts"], narrow["parts"])
        self.assertAlmostEqual(wide["inertia"], narrow["inertia"])
        for found, centre in zip(wide["centres"], narrow["centres"], strict=True):
            self.assertAlmostEqual(math.dist([found[c] for c in place], centre), 0)
            self.assertAlmostEqual(math.hypot(*found), math.hypot(*centre))

    def test_a_time_limit_gives_the_best_so_far(self):
        rows = blobs(random.Random(4), [200] * 10, columns=30)
        self.assertFalse(self.cluster(rows, 1000, "--time-limit", 0.001)["converged"])
        result = self.cluster(rows, 1000, "--time-limit", 0.001, "--imbalance", 0)
        self.assertEqual(result["sizes"], [2] * 1000)

    def test_neither_threads_nor_the_order_of_entries_matter(self):
        rng = random.Random(5)
        cells = [f"{r} {rng.randrange(50)} {rng.random()}\n" for r in range(9000) for _ in "12345"]
        results = []
        for threads in (1, 2, 8):
            rng.shuffle(cells)
            options = ("--method", "kmeans", "-k", 9, "--effort", "fast", "--threads", threads)
            results.append(self.partition("".join(cells), *options))
        self.assertEqual(results[1:], results[:2])

    def test_refusals(self):
        words = ("partition", "--method", "kmeans")
        self.refused(*words, "--connected", saying="connected", status=2)
        self.refused(*words, "-k", 3, stdin=market([[1, 2, 3]] * 2), saying="3 clusters of 2 rows")
        self.refused(*words, stdin=market([[1e200], [1]]), saying="row 0")
        wide = "%%MatrixMarket matrix coordinate real general\n99 90000000 1\n1 1 1\n"
        self.refused(*words, "-k", 99, stdin=wide, saying="99 centres of 90000000 columns")
