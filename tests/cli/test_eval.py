"""eval's figures, verdicts and refusals."""

import itertools
import json
import random
from collections import Counter

from harness import Case

PAIRS = "0 2 9\n1 3 9\n2 3 1\n0 1 1\n"


def lines(items):
    return "".join(f"{item}\n" for item in items)


def edge_list(pairs):
    return lines(f"{a} {b} {weight}" for a, b, weight in pairs)


class Eval(Case):
    def call(self, edges, *mappings, machine=("2:2", "10:1")):
        words = ["eval", self.write("g.edges", edges)]
        for index, cores in enumerate(mappings):
            words += ["--mapping", self.write(f"m{index}", lines(cores)).name]
        words += ["--mapping-format", "list"]
        return [*words, "--hierarchy", machine[0], "--distances", machine[1]]

    def scores(self, *given, more=(), **options):
        return json.loads(
            self.mapctl(*self.call(*given, **options), *more, "--format", "json").stdout
        )


class Mappings(Eval):
    def test_text(self):
        self.assertEqual(
            self.mapctl(*self.call(PAIRS, [0, 2, 1, 3], [0, 2, 3, 1])).stdout,
            "                                    traffic that leaves its\n"
            "mapping           cost  vs default    host  busiest host\n"
            "m0                  38      -79.1%   10.0%   2 +n0\n"
            "m1                 200       +9.9%  100.0%  20 +n0\n"
            "packed (default)   182        same   90.0%  18 +n0\n"
            "round-robin         38      -79.1%   10.0%   2 +n0\n"
            "\n"
            "m0 costs 79.1% less than the default order.\n"
            "No mapping costs less than m0.\n",
        )

    def test_every_figure_against_a_recount(self):
        rng = random.Random(7)
        sizes, distances = (12, 4, 2, 1), (50, 20, 3, 1)
        for n in (5, 17, 24):
            pairs = [(*rng.sample(range(n), 2), rng.randrange(1, 1 << 40)) for _ in range(3 * n)]
            pairs.append((0, n - 1, 1))
            given = [rng.sample(range(24), n), rng.choices(range(24), k=n)]
            found = self.scores(
                edge_list(pairs),
                *given,
                machine=("2:3:2:2", "50:20:3:1"),
                more=("--hosts", "n[0-5]"),
            )
            dealt = [v % 6 * 4 + v // 6 for v in range(n)]
            scores = [*found["mappings"], found["default"], found["round_robin"]]
            for cores, score in zip([*given, range(n), dealt], scores, strict=True):
                crossing = [
                    sum(w for a, b, w in pairs if cores[a] // size != cores[b] // size)
                    for size in sizes
                ]
                parting = [b - a for a, b in itertools.pairwise([0, *crossing])]
                hosts = Counter()
                for a, b, w in pairs:
                    if cores[a] // 4 != cores[b] // 4:
                        hosts.update({f"n{cores[a] // 4}": w, f"n{cores[b] // 4}": w})
                self.assertEqual([level["crossing"] for level in score["levels"]], crossing)
                self.assertEqual([level["traffic"] for level in score["levels"]], parting)
                self.assertEqual(score["cost"], sum(map(int.__mul__, parting, distances)))
                self.assertEqual(score["busiest_host_traffic"], max(hosts.values()))
                self.assertEqual(hosts[score["busiest_host"]], max(hosts.values()))
                self.assertLessEqual(found["lower_bound"], score["cost"])
            self.assertEqual(found["ranks"], n)
            self.assertEqual(found["cost"], scores[0]["cost"])
            self.assertEqual(found["default_cost"], found["default"]["cost"])

    def test_fractions_and_costs_above_64_bits(self):
        self.assertEqual(self.scores("0 1 0.125\n1 2 0.75\n", [0, 1, 2])["cost"], 7.625)
        weight = 2**62 + 1
        found = self.scores(f"0 1 {weight}\n1 2 1\n", [0, 2, 3])
        self.assertEqual((found["cost"], found["default_cost"]), (10 * weight + 1, weight + 10))

    def test_the_default_order_follows_the_constraints(self):
        path = "0 1 1\n1 2 1\n2 3 1\n"
        for more, cost in (((), 3), (("--fill", "spread"), 12), (("--cores-per-rank", 2), 12)):
            found = self.scores(path, [0, 2, 4, 6], machine=("2:4", "10:1"), more=more)
            self.assertEqual((found["cost"], found["default_cost"]), (12, cost))
            self.assertEqual(found["lower_bound"] > 3, cost > 3)

    def test_a_mapping_from_stdin_and_scores_into_a_file(self):
        machine = ["--hierarchy", "2:2", "--distances", "10:1"]
        graph = self.write("g.edges", PAIRS)
        table = self.mapctl("map", graph, *machine, "--strategy", "round-robin").stdout
        done = self.mapctl(
            "eval", graph, "--mapping", "-", *machine, "-o", "out", "-q", stdin=table
        )
        self.assertEqual(done.stdout + done.stderr, "")
        self.assertIn("stdin costs 79.1% less", (self.folder / "out").read_text())


class Verdicts(Eval):
    def test_each(self):
        uniform = edge_list((a, b, 5) for a, b in itertools.combinations(range(4), 2))
        star = edge_list((0, v, 1) for v in range(1, 4))
        cases = [
            ("gain", PAIRS, [0, 2, 1, 3], "m0 costs 79.1% less"),
            ("worse", PAIRS, [0, 2, 3, 1], "will not help: the default order costs 9.0% less"),
            ("no-gain", PAIRS, [3, 2, 1, 0], "will not help: the default order is already as good"),
            ("uniform", uniform, [2, 0, 3, 1], "will not help: the traffic is uniform all-to-all"),
            ("near-bound", "0 1 9\n2 3 9\n", [3, 2, 1, 0], "will not help: the default order is"),
            ("near-bound", star, [3, 2, 1, 0], "within 1% of the lowest possible cost"),
            ("no-traffic", "0 3 0\n", [3, 2, 1, 0], "will not help: there is no traffic"),
        ]
        for verdict, edges, cores, saying in cases:
            with self.subTest(verdict, edges=edges):
                found = self.scores(edges, cores)
                self.assertEqual(found["verdict"], verdict)
                self.assertIn(saying, found["summary"])
                text = self.mapctl(*self.call(edges, cores)).stdout
                self.assertIn(found["summary"], text)
                self.assertNotIn("nan", text)

    def test_will_not_help_must_hold_against_the_cyclic_order_too(self):
        path = edge_list((v, v + 1, 1) for v in range(7))
        call = {"machine": ("2:2:2", "100:10:1")}
        found = self.scores(path, range(8), **call)
        self.assertEqual((found["cost"], found["default_cost"]), (124, 124))
        self.assertEqual((found["cyclic"]["cost"], found["verdict"]), (160, "gain"))
        self.assertIn("22.5% less than the cyclic order", found["summary"])
        self.assertIn("cyclic (srun)", self.mapctl(*self.call(path, range(8), **call)).stdout)
        found = self.scores("0 2 5\n1 3 5\n4 6 1\n5 7 1\n", [0, 2, 1, 3, 4, 5, 6, 7], **call)
        self.assertIn("The cyclic order costs 60.0% less still", found["summary"])

    def test_a_lighter_busiest_host_is_a_gain_of_its_own(self):
        found = self.scores("0 2 1\n1 4 1\n3 5 0\n", [0, 4, 2, 3, 6, 5], machine=("4:2", "10:1"))
        self.assertEqual((found["cost"], found["default_cost"]), (20, 20))
        self.assertEqual(found["verdict"], "less-busy")
        self.assertIn("takes 50.0% off the busiest host", found["summary"])


class Parts(Case):
    def test_text_and_json(self):
        words = ["eval", self.write("g.edges", PAIRS), "--parts", self.write("p", "0\n1\n0\n0\n")]
        found = json.loads(self.mapctl(*words, "--format", "json").stdout)
        self.assertEqual((found["cut"], found["sizes"], found["volume"]), (10, [3, 1], 3))
        self.assertIn("cut: 10 (50.0%", self.mapctl(*words).stdout)


class Refusals(Eval):
    def test_wrong_calls(self):
        for words, saying in (
            (["g"], "either --mapping FILE or --parts FILE"),
            (["g", "--mapping", "m", "--parts", "p"], "either"),
            (["g", "--parts", "p", "--nodes", "2"], "--nodes has no effect"),
            (["--mapping", "-"], "only one input"),
            (["g", "--mapping", "m", "--report", "-"], "would both go to"),
            (["g", "--mapping", "m", "--report", "x", "-o", "x"], "would both go to"),
        ):
            with self.subTest(words):
                self.refused("eval", *words, saying=saying, status=2)

    def test_bad_input_leaves_the_outputs_alone(self):
        kept = [self.write(name, "old") for name in ("out", "page.html")]
        outputs = ["-o", "out", "--report", "page.html"]
        self.refused(*self.call(PAIRS, [0, 1, 2, 3], [0, 1, 2]), *outputs, saying="m1")
        self.refused("eval", "g.edges", "--parts", "missing", *outputs, saying="missing")
        good = self.call(PAIRS, [0, 1, 2, 3])
        self.refused(*good, "--report", "no/page.html", saying="no/page.html")
        self.refused(*good, "--report", "/dev/full", "-o", "out", saying="No space")
        self.refused(*good, "--report", "page.html", "-o", "no/out", saying="no/out")
        self.assertEqual([path.read_text() for path in kept], ["old", "old"])

    def test_names_that_cannot_be_printed(self):
        words = self.call(PAIRS)
        self.refused(*words, "--mapping", self.write("a\033[2J", "0\n1\n2\n3\n"), saying="control")
        latin = self.write("caf\udce9", "0\n1\n2\n3\n")
        self.refused(*words, "--mapping", latin, "--format", "json", saying="UTF-8")
