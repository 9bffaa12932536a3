"""What map and eval say about time."""

import json

from harness import Case

GIGABYTE = 10**9
# In the default order on two hosts, 10 GB cross each way; with ranks 0 and 2 together, 1 GB.
PAIRS = f"0 2 {10 * GIGABYTE}\n1 3 {10 * GIGABYTE}\n0 1 {GIGABYTE}\n2 3 {GIGABYTE}\n"
MACHINE = ("--hierarchy", "2:2", "--hosts", "a,b")
SPEED = ("--bandwidth", "1G")


def recording(wall, in_mpi):
    figures = {"wall-seconds": wall, "mpi-seconds": in_mpi}
    figures |= {"measured-bytes": 22 * GIGABYTE, "modelled-bytes": 0}
    lines = ["mapctl-recorded 1", *(f"{name} {value}" for name, value in figures.items()), "end"]
    return "".join(f"# {line}\n" for line in lines) + PAIRS


class Seconds(Case):
    def evaluate(self, graph, *more, cores=(0, 2, 1, 3)):
        self.write("g.edges", graph)
        self.write("m", "".join(f"{core}\n" for core in cores))
        words = ("eval", "g.edges", "--mapping", "m", "--mapping-format", "list", *more)
        return json.loads(self.mapctl(*words, "--format", "json").stdout), self.mapctl(
            *words
        ).stdout

    def test_no_seconds_without_a_bandwidth(self):
        found, text = self.evaluate(PAIRS, *MACHINE)
        self.assertEqual([key for key in found if "seconds" in key], [])
        self.assertNotIn("time", text)

    def test_each_mapping_has_a_time_and_a_limiting_link(self):
        found, text = self.evaluate(PAIRS, *MACHINE, *SPEED)
        self.assertAlmostEqual(found["seconds"], 1, delta=0.2)
        self.assertAlmostEqual(found["default_seconds"], 10, delta=2)
        self.assertEqual(found["mappings"][0]["seconds"], found["seconds"])
        self.assertRegex(found["default"]["limiting_link"], r"\b[ab]\b")
        self.assertIn(found["default"]["limiting_link"], text)
        self.assertIn("m takes 90.0% off the default order's predicted communication time", text)
        self.assertIn("a model: 'mapctl run --compare' measures", text)

    def test_a_recording_gives_the_seconds_saved(self):
        found, text = self.evaluate(recording(600, 80), *MACHINE, *SPEED)
        saved = found["default_seconds"] - found["seconds"]
        self.assertAlmostEqual(found["saved_seconds"], saved)
        self.assertIn(f"saves about {saved:.3g} s of 600 s", text)
        summary = self.mapctl("map", "g.edges", *MACHINE, *SPEED).stderr
        self.assertIn(f"saves about {saved:.3g} s of 600 s", summary)
        self.assertRegex(summary, r"predicted time [\d.]+ s, default order [\d.]+ s.*limited by")

    def test_the_saving_stays_below_the_time_in_mpi(self):
        found, _ = self.evaluate(recording(600, 2), *MACHINE, *SPEED)
        self.assertAlmostEqual(found["saved_seconds"], 0.9 * 2)
        _, text = self.evaluate(recording(600, 2), *MACHINE)
        self.assertIn("2 s of 600 s in MPI, so no mapping saves more", text)
        found, text = self.evaluate(recording(600, 2), *MACHINE, *SPEED, cores=range(4))
        self.assertEqual(found["saved_seconds"], 0)
        self.assertIn("saves no time", text)

    def test_time_outranks_cost_where_they_disagree(self):
        """On a line of hosts, the first mapping is cheaper but puts both pairs on one link."""
        machine = ("--hierarchy", "6:1", "--network", "mesh:6", "--distances", "host=1")
        self.write("far", "0\n4\n5\n3\n")
        more = ("--mapping", "far", *machine, "--ranks", 4)
        found, _ = self.evaluate("0 3 10\n1 2 1\n", *more, cores=(0, 1, 3, 2))
        near, far = found["mappings"]
        self.assertEqual((near["cost"], far["cost"]), (22, 31))
        self.assertLess(far["link_load"], near["link_load"])
        self.assertEqual(found["verdict"], "gain")
        self.assertTrue(found["summary"].startswith("far takes"), found["summary"])
