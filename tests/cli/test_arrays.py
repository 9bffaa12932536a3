"""Arrays as input: NumPy's edge_index, SciPy's sparse matrices, and mapctl's own exports."""

import gzip
import json
import subprocess
import zipfile

from harness import MAPCTL, SHARED, needs_shared
from reading import Reading, archive, npy, npz, sparse, vector

ENDS = [[0, 1, 2, 3, 1], [1, 2, 3, 0, 0]]
EDGES = [list(edge) for edge in zip(*ENDS, strict=True)]
PAIRS = {(0, 1): 2, (1, 2): 1, (2, 3): 1, (0, 3): 1}
CSR = {"indptr": [0, 1, 3, 4, 5], "indices": [1, 0, 2, 3, 0], "data": [1] * 5}


class EdgeIndex(Reading):
    def test_either_way_round_in_either_order(self):
        for rows in ENDS, EDGES:
            for descr, code in ("<i8", "q"), (">i4", "i"), ("|u1", "B"), ("<f8", "d"):
                for by_column in False, True:
                    with self.subTest(rows=len(rows), descr=descr, by_column=by_column):
                        self.assertEqual(self.read(npy(rows, descr, code, by_column)), (4, PAIRS))

    def test_many_blocks(self):
        ends = [list(range(40000)), list(range(1, 40001))]
        for by_column in False, True:
            pairs = self.read(npy(ends, "<i4", "i", by_column))[1]
            self.assertEqual(pairs, {(v, v + 1): 1 for v in range(40000)})

    def test_ids_are_as_in_an_edge_list(self):
        content = npy([[10, 20, 30], [20, 30, 9 * 10**9]], "<i8", "q")
        self.assertEqual(self.read(content, "--relabel")[0], 4)
        self.refused("convert", "input", saying=["past the limit", "at [1, 2]"])
        self.assertEqual(self.read(npy([[], []], "<i8", "q"), "--ranks", 3), (3, {}))
        self.refused("convert", self.write("a", npy([[0, 1], [1, 2], [-1, 2]])), saying="at [2, 0]")

    def test_two_by_two_is_a_matrix_unless_columns_are_named(self):
        content = npy([[0, 1], [1, 2]], "<i8", "q")
        self.assertEqual(self.read(content), (2, {(0, 1): 2}))
        self.assertIn("--columns 1,2", self.said)
        self.assertEqual(self.read(content, "--columns", "1,2"), (3, {(0, 1): 1, (1, 2): 1}))

    def test_a_third_column_is_a_weight_only_on_request(self):
        content = npy([[*edge, 2] for edge in EDGES], "<i8", "q")
        self.refused("convert", self.write("a", content), saying=["5 rows, 3 columns", "--columns"])
        doubled = {pair: 2 * weight for pair, weight in PAIRS.items()}
        self.assertEqual(self.read(content, "--columns", "1,2"), (4, doubled))

    def test_records_have_roles(self):
        fields = [(name, "<i8") for name in ("index", "weight", "dst", "src")]
        content = npy([[i, 1, v, u] for i, (u, v) in enumerate(EDGES)], fields, "q", shape=(5,))
        self.assertEqual(self.read(content), (4, PAIRS))
        self.assertIn("ends src and dst; weight weight; ignored index", self.said)

    def test_kmeans(self):
        def parts(content, *options):
            path = self.write("a", content)
            options = ("--method", "kmeans", "--format", "parts", *options)
            return self.mapctl("partition", path, *options).stdout.split()

        wanted = parts("".join(f"{u} {v}\n" for u, v in EDGES), "--input-format", "edgelist")
        self.assertEqual(parts(npy(ENDS, "<i8", "q")), wanted)
        self.assertEqual(parts(npy(EDGES, "<i8", "q"), "--columns", "1,2"), wanted)
        self.assertEqual(len(parts(npy(EDGES, "<i8", "q"))), 5)
        a, b, c = parts(sparse("coo", [3, 9], row=[0, 1, 2], col=[8, 0, 8], data=[-5, 1, -4]))
        self.assertTrue(a == c != b)


class Archives(Reading):
    def test_every_storage(self):
        blocks = [[0, 1, 1, 0], [0, 0, 1, 0], [0, 0, 1, 0], [0, 1, 0, 0]]
        diagonals = [[9, 1, 1, 1], [1, 0, 0, 9], [1, 9, 9, 9]]
        for content in [
            sparse("csr", [4, 4], **CSR),
            sparse("csc", [4, 4], **CSR),
            sparse("coo", [4, 4], row=ENDS[0], col=ENDS[1], data=vector([True] * 5, "|b1", "?")),
            sparse(
                "bsr",
                [4, 4],
                indptr=[0, 2, 4],
                indices=[0, 1, 0, 1],
                data=npy(blocks, shape=(4, 2, 2)),
            ),
            sparse("dia", [4, 4], offsets=[1, -1, -3], data=npy(diagonals)),
            npz(**{f"adj_{k}": vector(v) for k, v in (CSR | {"shape": [4, 4]}).items()}),
            npz(edge_index=npy(ENDS), x=npy([[1]])),
            archive({"arr_0.npy": npy(EDGES)}, zipfile.ZIP_STORED),
        ]:
            self.assertEqual(self.read(content), (4, PAIRS))
            self.assertEqual(self.read(gzip.compress(content)), (4, PAIRS))

    def test_from_a_pipe(self):
        content = sparse("csr", [4, 4], **CSR)
        done = subprocess.run([MAPCTL, "convert"], input=content, capture_output=True)
        self.assertIn(b"npz, 4 ranks, 4 pairs", done.stderr)

    def test_refusals(self):
        stored = archive({"a.npy": npy(EDGES, "<i8", "q")}, zipfile.ZIP_STORED)
        for content, saying in [
            (sparse("csr", [4, 4], **CSR)[:-30], "truncated or damaged"),
            (stored.replace(b"\3" + bytes(7), b"\2" + bytes(7), 1), "checksum"),
            (sparse("csr", [4, 5], **CSR), "4 rows, 5 columns"),
            (sparse("csr", [5, 5], **CSR), "[indptr]: the array ends"),
            (sparse("csr", [4], **CSR), "not two-dimensional"),
            (sparse("lil", [4, 4], **CSR), "'lil'"),
            (sparse("coo", [4, 4], **CSR), "'row' is missing"),
            (sparse("csr", [4, 4], **CSR | {"indptr": [0, 3, 1, 4, 5]}), "item 2 is 1"),
            (sparse("csr", [4, 4], **CSR | {"indptr": [0, 1, 3, 4, 5, 5]}), "longer than"),
            (sparse("csr", [4, 4], **CSR | {"indices": [1, 0, 4, 3, 0]}), "item 2 is 4"),
            (sparse("csr", [4, 4], **CSR | {"data": [1, -1, 1, 1, 1]}), "negative weight"),
            (npz(x=npy(ENDS), y=npy(ENDS)), "x.npy, y.npy"),
        ]:
            with self.subTest(saying):
                self.refused("convert", self.write("a.npz", content), saying=saying)


class Exports(Reading):
    def test_exported_edges_are_the_graph_in_new_ids(self):
        rows = [(v, (3 * v + 1) % 11, v + 0.5) for v in range(11)]
        self.write("g.edges", "".join(f"{u} {v} {w}\n" for u, v, w in rows))
        pairs = self.read((self.folder / "g.edges").read_text())[1]
        for kind in "text", "npy":
            self.mapctl("partition", "g.edges", "--out-dir", kind, "--array-format", kind)
        old = [int(v) for v in (self.folder / "text/node_perm.txt").read_text().split()]
        for name in "text/edges.txt", "npy/edges.npy":
            exported = self.read((self.folder / name).read_bytes())[1]
            back = {tuple(sorted((old[u], old[v]))): w for (u, v), w in exported.items()}
            self.assertEqual(back, pairs)
        self.refused("convert", "npy/parts.npy", saying="--parts")

    def test_parts_as_an_array_are_written_and_read(self):
        self.mapctl("pattern", "stencil", "--dims", "6x6", "-o", "g")
        self.mapctl("partition", "g", "-k", 4, "--out-dir", "out", "--array-format", "npy")
        self.mapctl("partition", "g", "-k", 4, "--format", "parts", "-o", "parts")
        self.mapctl("partition", "g", "-k", 4, "-o", "parts.npy")
        arrays = [(self.folder / name).read_bytes() for name in ("parts.npy", "out/parts.npy")]
        self.assertEqual(*arrays)
        scores = [self.mapctl("eval", "g", "--parts", f).stdout for f in ("parts", "parts.npy")]
        self.assertEqual(*scores)
        machine = "--hierarchy", 4, "--oversubscribe", "--format", "json"
        scores = [
            self.mapctl("eval", "g", "--mapping", f, *machine) for f in ("parts", "parts.npy")
        ]
        self.assertEqual(*[json.loads(done.stdout)["cost"] for done in scores])
        for content, saying in (vector([0] * 35), "35 vertices"), (vector([0] * 37), "up to 36"):
            self.refused("eval", "g", "--parts", self.write("a.npy", content), saying=saying)

    def test_text_never_gets_the_name_of_an_array(self):
        self.write("g.edges", "0 1\n")
        for command in [
            "convert g.edges -o a.npy",
            "convert g.edges --format edgelist -o a.NPY",
            "convert g.edges -o a.npz",
            "convert g.edges --labels a.npy",
            "partition g.edges --format json -o a.npy",
            "map g.edges --hierarchy 2 -o a.npy",
        ]:
            self.mapctl(*command.split(), status=2)
            self.assertEqual([path.name for path in self.folder.iterdir()], ["g.edges"])


@needs_shared
class Cora(Reading):
    def test_both_files_hold_one_graph(self):
        folder = SHARED / "real/gnn"
        n, pairs = self.read((folder / "cora_edge_index.npy").read_bytes(), "--unweighted")
        self.assertEqual((n, len(pairs)), (2708, 5278))
        self.assertEqual(self.read((folder / "cora.npz").read_bytes(), "--unweighted"), (n, pairs))
