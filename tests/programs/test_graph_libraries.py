"""Files that NetworkX and SciPy write, and clusters that PyTorch Geometric loads."""

import json
import os
from pathlib import Path

from harness import MAPCTL, ROOT, SHARED, needs, needs_shared
from reading import Reading

HERE = Path(__file__).parent
PYTHON = str(Path(os.environ.get("MAPCTL_TOOLS", "/opt/mapctl-ci"), "torch/bin/python"))


@needs(PYTHON)
class Libraries(Reading):
    def test_what_networkx_and_scipy_write(self):
        edges = json.loads(self.execute(PYTHON, HERE / "write_graphs.py").stdout)
        files = sorted(self.folder.iterdir())
        self.assertGreater(len(files), 25)
        for path in files:
            with self.subTest(path.name):
                if "." not in path.name:
                    self.refused(
                        "convert", self.write("input", path.read_bytes()), saying=path.name
                    )
                    continue
                pairs = {(u, v): w if "weighted" in path.name else 1 for u, v, w in edges}
                self.assertEqual(self.read(path.read_bytes()), (34, pairs))
                self.assertNotIn("warning", self.said)

    @needs_shared
    def test_the_recipe_for_pyg(self):
        edges = SHARED / "real/gnn/cora_edge_index.npy"
        for options in ["without"], ["with", "--keep-inter-cluster-edges"]:
            self.mapctl(
                "partition", edges, "-k", 16, "--array-format", "npy", "--out-dir", *options
            )
        path = {"PATH": f"{MAPCTL.parent}:{os.environ['PATH']}"}
        script = HERE / "pyg_recipe.py", ROOT / "docs/pyg.md"
        done = self.execute(PYTHON, *script, edges, "without", "with", env=path)
        self.assertEqual(done.stdout, "2708\n")
