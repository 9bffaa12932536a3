"""The strategies as a user calls them."""

import json
import re
import shlex
import sys

from harness import MAPCTL, ROOT, SHARED, Case, needs_shared

MACHINE = ("--hierarchy", "8:27", "--distances", "10:1")


class Strategies(Case):
    def cost(self, *options):
        self.mapctl("map", "g.graph", "-o", "job.map", *MACHINE, *options)
        done = self.mapctl("eval", "g.graph", "--mapping", "job.map", "--format", "json", *MACHINE)
        return json.loads(done.stdout)["cost"]

    def test_grid_cuts_a_cube_into_cubes(self):
        n = 216
        rows = [
            [v + s * d + 1 for s in (1, 6, 36) for d in (-1, 1) if 0 <= v // s % 6 + d < 6]
            for v in range(n)
        ]
        self.write("g.graph", f"{n} 540\n" + "".join(" ".join(map(str, r)) + "\n" for r in rows))
        self.assertEqual(self.cost("--strategy", "grid"), 540 + 9 * 108)

    def test_grid_maps_hosts_whose_ranks_are_no_grid(self):
        self.mapctl("pattern", "stencil", "--dims", "6x6x6", "-o", "g.graph")
        machine = ("--hierarchy", "5:2:22", "--format", "list")
        done = self.mapctl("map", "g.graph", *machine, "--strategy", "grid", "--keep-hosts")
        hosts = [int(core) // 44 for core in done.stdout.split()]
        self.assertEqual(hosts, [rank // 44 for rank in range(216)])

    def test_grid_refuses_a_star(self):
        self.write("g.edges", "".join(f"0 {v} 1\n" for v in range(1, 12)))
        self.refused("map", "g.edges", "--strategy", "grid", *MACHINE, saying="Cartesian grid")

    def test_clusters_that_do_not_fit_spill_with_a_warning(self):
        self.write("g.edges", "".join(f"{v} {v + 1} 1\n" for v in range(11)))
        options = ("-k", 3, "--imbalance", 0, "--keep-inter-cluster-edges")
        clusters = self.mapctl("partition", "g.edges", *options).stdout
        for strategy in ("auto", "grid", "treematch"):
            done = self.mapctl("map", "--hierarchy", "2:6", "--strategy", strategy, stdin=clusters)
            self.assertIn("1 of 3 clusters whole: 2 of their ranks spill", done.stderr)
        done = self.mapctl("map", "--hierarchy", "4:3", stdin=clusters)
        self.assertIn("has 4 ranks, and no host takes more than 3", done.stderr)

    @needs_shared
    def test_treematch_is_as_good_as_the_original(self):
        score = SHARED / "bench/score.py"
        options = ("--only=-1024", "--strategy", "treematch", "--require", "mean:treematch:1")
        self.execute(sys.executable, score, MAPCTL, *options)

    def test_commands_of_the_mesh_guide(self):
        blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/meshes.md").read_text(), re.S)
        (self.folder / "data").symlink_to(ROOT / "data")
        define = f'mapctl() {{ {shlex.quote(str(MAPCTL))} "$@"; }}\n'
        self.execute("sh", "-ec", define + "".join(blocks))
        old, new = ((self.folder / f).read_text().split() for f in ("cut/parts.txt", "new.parts"))
        self.assertEqual((len(old), len(set(old))), (10000, 64))
        self.assertLess(sum(a != b for a, b in zip(old, new, strict=True)), 2500)
        self.assertEqual(len((self.folder / "cut/node_parts.txt").read_text().split()), 101**2)
        self.assertEqual((self.folder / "job.rf").read_text().count("rank "), 64)
