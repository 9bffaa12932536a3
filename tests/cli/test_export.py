import importlib.util
import random
import sys
import unittest

from harness import MAPCTL, ROOT, Case
from partitions import edge_list, grid, lines, metis_graph

BOOKKEEPING = lines("0 2 5 / 2 0 5 / 1 3 5 / 3 1 5 / 2 3 1 / 3 2 1")
KEEP = "--keep-inter-cluster-edges"
needs_numpy = unittest.skipUnless(importlib.util.find_spec("numpy"), "needs NumPy")


def random_arcs(rng, n):
    """With loops, repeats, zeros and one-way arcs."""
    values = rng.choice(([0, 1, 7, 2**53 + 1], [0.1, 1 / 3, 2.5e-9, 4]))
    return [(rng.randrange(n), rng.randrange(n), rng.choice(values)) for _ in range(2 * n)]


class ExportCase(Case):
    def export(self, text, *options, kind="edgelist"):
        words = ("partition", "--input-format", kind, "--out-dir", "out", *options)
        return self.mapctl(*words, stdin=text)

    def rows(self, name):
        text = (self.folder / f"out/{name}.txt").read_text()
        return [
            tuple(int(word) if word.lstrip("-").isdigit() else float(word) for word in row.split())
            for row in text.splitlines()
        ]

    def ids(self, name):
        return [row[0] for row in self.rows(name)]


class Contents(ExportCase):
    def test_bookkeeping(self):
        self.assertEqual(self.export(BOOKKEEPING).stdout, "")
        self.assertEqual((self.ids("node_perm"), self.ids("partptr")), ([0, 2, 1, 3], [0, 2, 4]))
        self.assertEqual(self.ids("edge_perm"), [0, 1, 4, 2, 5, 3])
        self.assertEqual(self.rows("cluster-1.edges"), [(0, 1, 5), (1, 0, 5)])
        self.assertEqual(self.export(BOOKKEEPING, KEEP, "--format", "parts").stdout, "0\n1\n0\n1\n")
        self.assertEqual(self.rows("cluster-1.edges"), [(0, 3, 5), (1, 1, 1), (1, 2, 5)])

    def test_loops_stay(self):
        self.export(lines("900 4 1 0 / 4 900 0 1 / 1 0 900 4 / 0 1 4 900"), kind="matrix")
        loops = [(0, 0, 900), (0, 1, 4), (1, 0, 4), (1, 1, 900)]
        self.assertEqual((self.rows("cluster-0.edges"), self.rows("cluster-1.edges")), (loops,) * 2)

    def test_counts_and_displacements(self):
        self.export(edge_list(grid(11, 1)), "--target-sizes", "3,3,3,2")
        self.assertEqual((self.ids("counts"), self.ids("displs")), ([3, 3, 3, 2], [0, 3, 6, 9]))

    def test_an_undirected_input_gives_both_arcs_and_its_vertex_weights(self):
        self.export(metis_graph([(0, 1, 7)], [[1, 2], [1, 2]]), "-k", 1, kind="metis")
        self.assertEqual(self.rows("cluster-0.edges"), [(0, 1, 7), (1, 0, 7)])
        self.assertEqual(self.rows("vertex_weights"), [(1, 2), (1, 2)])

    def test_labels(self):
        self.export(lines("70 10 9 / 500 30 9 / 10 30 1"), "--relabel")
        self.assertEqual(self.ids("labels"), [10, 30, 70, 500])
        self.assertEqual(self.ids("cluster-1.labels"), [30, 500])

    def test_the_clusters_rebuild_the_input(self):
        for seed in range(12):
            rng = random.Random(seed)
            n = rng.randint(1, 40)
            k, arcs = rng.randint(1, min(n, 9)), random_arcs(rng, n)
            self.export(edge_list(arcs), "-k", k, "--ranks", n, KEEP)
            node_perm, parts, rebuilt = self.ids("node_perm"), self.ids("parts"), {}
            self.assertEqual(node_perm, sorted(range(n), key=parts.__getitem__))
            moved = [(node_perm.index(u), node_perm.index(v), w) for u, v, w in arcs]
            edge_perm = sorted(range(len(arcs)), key=lambda i, moved=moved: moved[i][:2])
            self.assertEqual(self.ids("edge_perm"), edge_perm)
            self.assertEqual(self.rows("edges"), [moved[i] for i in edge_perm])
            for p in range(k):
                nodes, ids = self.ids(f"cluster-{p}.nodes"), self.ids(f"cluster-{p}.edge_ids")
                for i, (u, v, w) in zip(ids, self.rows(f"cluster-{p}.edges"), strict=True):
                    self.assertNotIn(i, rebuilt)
                    rebuilt[i] = (nodes[u], node_perm[v], w)
            self.assertEqual(rebuilt, dict(enumerate(arcs)))

    def test_a_cluster_and_its_halo_are_an_induced_graph(self):
        for seed, hops in enumerate((1, 2, 3, 1000)):
            arcs = random_arcs(random.Random(seed), 60)[:70]
            self.export(edge_list(arcs), "-k", 4, "--ranks", 60, "--halo", hops)
            for p in range(4):
                own, halo = self.ids(f"cluster-{p}.nodes"), self.ids(f"cluster-{p}.halo_nodes")
                distance = dict.fromkeys(own, 0)
                for hop in range(1, min(hops, 60) + 1):
                    near = {x for arc in arcs if distance.keys() & arc[:2] for x in arc[:2]}
                    distance |= dict.fromkeys(sorted(near - distance.keys()), hop)
                nodes = own + halo
                self.assertEqual(nodes, list(distance))
                self.assertEqual(self.ids(f"cluster-{p}.halo_hops"), [distance[v] for v in halo])
                edges = self.rows(f"cluster-{p}.edges") + self.rows(f"cluster-{p}.halo_edges")
                ids = self.ids(f"cluster-{p}.edge_ids") + self.ids(f"cluster-{p}.halo_edge_ids")
                self.assertEqual(
                    [(nodes[u], nodes[v], w) for u, v, w in edges], [arcs[i] for i in ids]
                )
                inside = [i for i, (u, v, _) in enumerate(arcs) if u in nodes and v in nodes]
                self.assertEqual(sorted(ids), inside)

    def test_the_examples_of_the_manual(self):
        page = (ROOT / "man/mapctl-partition.1").read_text().splitlines()
        for command in (line for line in page if line.startswith("mapctl ")):
            self.execute("sh", "-c", command.replace("mapctl ", '"$0" '), MAPCTL)
        self.assertEqual(len(set((self.folder / "new.parts").read_text().split())), 64)
        self.assertEqual(len(list(self.folder.glob("clusters/*.halo_nodes.txt"))), 8)

    @needs_numpy
    def test_npy_holds_what_text_holds(self):
        import numpy

        for text in (lines("1 -2 0 / 0 3 0 / 0 0 9"), lines("0.5 -2 0 / 0 3 0 / 0 0 0")):
            options = ("--method", "kmeans", "--halo", 1)
            self.export(text, *options, kind="matrix")
            arrays = {path.stem: self.rows(path.stem) for path in self.folder.glob("out/*.txt")}
            self.assertIn(-2, [w for _, _, w in arrays["edges"]])
            self.export(text, *options, "--array-format", "npy", kind="matrix")
            for name, rows in arrays.items():
                loaded = numpy.load(self.folder / f"out/{name}.npy").tolist()
                self.assertEqual([tuple(numpy.atleast_1d(row)) for row in loaded], rows, name)

    @needs_numpy
    def test_the_example_loads_an_export(self):
        self.export(BOOKKEEPING, "--array-format", "npy")
        done = self.execute(sys.executable, ROOT / "data/examples/load_clusters.py", "out")
        self.assertIn("cluster 1: 2 nodes, edge_index (2, 2), weight 10\n", done.stdout)


class Folder(ExportCase):
    def setUp(self):
        super().setUp()
        self.write("a.edges", edge_list(grid(40, 40)))

    def snapshot(self):
        return {path: path.is_file() and path.read_bytes() for path in self.folder.rglob("*")}

    def assert_refused_untouched(self, folder, saying):
        before = self.snapshot()
        self.refused("partition", "a.edges", "--out-dir", folder, saying=saying)
        self.assertEqual(self.snapshot(), before)

    def test_its_own_export_is_replaced_whole(self):
        (self.folder / "real").mkdir()
        (self.folder / "out").symlink_to("real")
        self.mapctl("partition", "a.edges", "-k", 3, "--out-dir", "out/")
        self.mapctl("partition", "a.edges", "-k", 2, "--out-dir", "out")
        self.assertEqual(len(list(self.folder.glob("real/cluster-*.nodes.txt"))), 2)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"a.edges", "out", "real"})

    def test_other_files_are_never_replaced(self):
        self.mapctl("partition", "a.edges", "--out-dir", "out")
        self.write("out/notes.txt", "mine")
        self.assert_refused_untouched("out", "did not write")
        (self.folder / "out/notes.txt").replace(self.folder / "out/counts.txt")
        self.assert_refused_untouched("out", "did not write")
        self.assert_refused_untouched("a.edges", "not a folder")
        self.assert_refused_untouched(".", "current folder")
        self.assert_refused_untouched("no/such/parent", "No such file")

    def test_a_failed_write_leaves_the_old_export(self):
        self.mapctl("partition", "a.edges", "--out-dir", "out")
        before = self.snapshot()
        script = 'trap "" XFSZ; ulimit -f 20; exec "$0" partition a.edges -k 3 --out-dir out'
        done = self.execute("sh", "-c", script, MAPCTL, status=1)
        self.assertIn("out: cannot write", done.stderr)
        self.assertEqual(self.snapshot(), before)

    def test_export_options_need_a_folder(self):
        self.refused("partition", "a.edges", "--halo", 1, saying="--out-dir", status=2)
