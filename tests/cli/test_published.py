"""Matrix Market and DIMACS files as they are published, and formats that mapctl only names."""

import bz2
import gzip
import io
import lzma
import pickle
import tarfile

from reading import Reading, archive, lines, npy

RING = {(0, 1): 1, (1, 2): 1, (2, 3): 1, (0, 3): 1}
BANNER = "%%MatrixMarket matrix "


class MatrixMarket(Reading):
    def test_every_storage_field_and_symmetry(self):
        lower = {(1, 0): 5, (2, 1): 10}
        spellings = {
            "integer": str,
            "real": "{:.3e}".format,
            "complex": lambda w: f"{0.6 * w} {-0.8 * w}",
            "pattern": lambda w: "",
        }
        for symmetry in "general", "symmetric", "skew-symmetric", "hermitian":
            first = {"general": -3, "skew-symmetric": 1}.get(symmetry, 0)
            places = [(i, j) for j in range(3) for i in range(max(j + first, 0), 3)]
            for field, spell in spellings.items():
                pairs = {(j, i): 1 if field == "pattern" else w for (i, j), w in lower.items()}
                bodies = {
                    "coordinate": ["3 3 2"]
                    + [f"{i + 1} {j + 1} {spell(w)}" for (i, j), w in lower.items()],
                    "array": ["3 3"] + [spell(lower.get(place, 0)) for place in places],
                }
                for storage, body in bodies.items():
                    text = "\n".join([f"{BANNER}{storage} {field} {symmetry}", *body, ""])
                    if (storage, field) != ("array", "pattern"):
                        with self.subTest(text):
                            self.assertEqual(self.read(text), (3, pairs))

    def test_a_skew_symmetric_value_may_have_either_sign(self):
        text = lines(BANNER + "coordinate real skew-symmetric / 3 3 2 / 2 1 -5 / 3 2 0.5")
        self.assertEqual(self.read(text)[1], {(0, 1): 5, (1, 2): 0.5})

    def test_what_collections_get_wrong(self):
        banner, ring = "MatrixMarket matrix coordinate pattern symmetric", "2 1 / 3 2 / 4 3 / 4 1"
        for text in [
            f"%{banner}  / 4 4 4 / {ring}",
            f"% {banner} / %% a remark / 4 4 4 / {ring}",
            f"%%{banner} / 4 4 4 / 1 2 / 2 3 / 3 4 / 4 1",
            f"%%{banner} / 4 4 4 / 2 1 7 / 3 2 7 / 4 3 7 / 4 1 7",
            f"4 4 4 / {ring}",
        ]:
            with self.subTest(text):
                self.assertEqual(self.read(lines(text), name="a.mtx"), (4, RING))
                self.assertEqual("values are ignored" in self.said, "7" in text)
        text = lines(f"%%{banner} / % 4 4 4 / {ring}")
        self.refused("convert", stdin=text, saying="--input-format edgelist --relabel")
        self.assertEqual(self.read(text, "--input-format", "edgelist", "--relabel"), (4, RING))

    def test_a_comment_that_is_left_of_another_format(self):
        for comment in "% MatrixMarket matrix coordinate pattern symmetric", "% sym unweighted":
            text = lines(f"{comment} / 4 4 / 2 4 / 1 3 / 2 4 / 1 3")
            self.assertEqual(self.read(text, name="a.graph"), (4, RING))


class Dimacs(Reading):
    RING = "e 1 2 / e 2 3 / e 3 4 / e 4 1"
    BACK = "e 2 1 / e 3 2 / e 4 3 / e 1 4"

    def test_undirected(self):
        for text in [
            f"c ring / p edge 4 4 / {self.RING}",
            f"c / c 1 2 /  / p col   4   4 / c more / {self.RING}",
            f"p edge 4 8 / {self.RING} / {self.BACK}",
            f"p edge 4 4 / {self.RING} / {self.BACK}",
            f"p edge 4 8 / {self.RING}",
            "p tw 4 4 / 1 2 / 2 3 / 3 4 / 4 1",
        ]:
            for name in "input", "a.col", "a.graph", "a.edges":
                with self.subTest(text=text, name=name):
                    self.assertEqual(self.read(lines(text), name=name), (4, RING))

    def test_weights(self):
        text = lines("p edge 5 3 / n 2 7 / e 1 2 0.5 / e 2 1 0.5 / e 2 3 4")
        self.assertEqual(self.read(text), (5, {(0, 1): 0.5, (1, 2): 4}))
        metis = self.mapctl("convert", stdin=text).stdout.splitlines()
        self.assertEqual([row.split()[0] for row in metis[1:]], list("17111"))

    def test_arcs_add_up(self):
        for text in [
            "p sp 3 3 / a 1 2 5 / a 2 1 5 / a 2 3 4",
            "p max 3 3 / n 1 s / n 3 t / a 1 2 5 / a 2 1 5 / a 2 3 4",
            "p min 3 2 / n 1 9 / n 3 -9 / a 1 2 0 10 -3 / a 2 3 1 4 8",
        ]:
            self.assertEqual(self.read(lines(text)), (3, {(0, 1): 10, (1, 2): 4}))

    def test_refusals(self):
        for text, saying in [
            ("p edge 4 4 / e 1 2", "promises 4 edges"),
            (f"p edge 4 2 / {self.RING}", "promises 2 edges"),
            (f"p edge 4 1 / {self.RING}", ":4: more than"),
            ("p edge 4 1 / e 0 1", "cannot be '0'"),
            ("p edge 4 2 / e 1 2 5 / e 2 1 6", "two weights"),
            ("p edge 4 2 / e 1 2 / a 2 3 1", "both edges"),
            ("p edge 4 1 / q 1 2", "'q'"),
            ("p cnf 3 1 / 1 -2 0", "'cnf' is no graph"),
        ]:
            with self.subTest(text):
                done = self.refused("convert", stdin=lines(text), saying=saying)
                self.assertNotIn("--relabel", done.stderr)


def tar_of(name, text):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as out:
        member = tarfile.TarInfo(name)
        member.size = len(text)
        out.addfile(member, io.BytesIO(text))
    return content.getvalue()


class OtherFormats(Reading):
    def test_they_are_named_whatever_the_suffix_and_the_options(self):
        for content, name in [
            ("<?xml version='1.0'?>\n<graphml xmlns=''>\n", "GraphML"),
            ("<gexf version='1.2'>\n", "GEXF"),
            ("graph [\n  node [\n    id 0\n  ]\n]\n", "GML"),
            ('Creator "a b"\ngraph\n[\n  node\n', "GML"),
            ("// a\ndigraph G {\n  0 -> 1\n}\n", "DOT"),
            (self.mapctl("convert", "--format", "dot", stdin="0 1\n").stdout, "DOT"),
            ('% a\n*Vertices 2\n1 "a"\n2 "b"\n*Edges\n1 2\n', "Pajek"),
            ("DL N=2\nFORMAT = edgelist1\nDATA:\n1 2\n", "UCINET"),
            ("#write.py\n# GMT Thu Jan  1 00:00:00 2026\n# \n0 1 2\n1 2\n2\n", "adjacency list"),
            ('{\n  "nodes": [],\n  "links": []\n}\n', "JSON"),
            ("[[0, 1],\n [1, 2]]\n", "JSON"),
            ("Title\n 3 1 1 1\nrsa 2 2 1 0\n(26I3) (40I2) (3E25.16)\n", "Rutherford-Boeing"),
            ("MeshVersionFormatted 2\nDimension 3\n", "Medit"),
            ("# vtk DataFile Version 3.0\nmesh\n", "VTK"),
            ("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n", "Git LFS"),
            (b"MATLAB 5.0 MAT-file, Platform: GLNXA64\0\1", "MATLAB"),
            (b"\x89HDF\r\n\x1a\n\0", "HDF5"),
            (pickle.dumps([0, 1]), "pickle"),
            (bz2.compress(b"0 1\n"), "bzip2"),
            (lzma.compress(b"0 1\n"), "xz"),
            (gzip.compress(tar_of("a/a.mtx", b"1 1 0\n")), "tar archive"),
            (archive({"readme.html": "", "a.mtx": ""}), "readme.html, a.mtx"),
            (archive({"a/data.pkl": ""}), "PyTorch"),
            (archive({"[Content_Types].xml": ""}), "spreadsheet"),
        ]:
            for file, options in ("input", ["--relabel"]), ("a.mat", []), ("a.mesh", []):
                with self.subTest(name=name, file=file):
                    self.refused("convert", self.write(file, content), *options, saying=name)

    def test_tables_that_start_with_their_words_are_tables(self):
        for text in (
            "graph tree {}",
            "graph,digraph",
            "dl n",
            "off on",
            "PAR1 PAR2",
            "c d 1 / p q 1",
        ):
            with self.subTest(text):
                self.assertTrue(self.read(lines(text))[1])

    def test_a_wrong_suffix_or_option_gets_the_right_format(self):
        edges = lines("source,target / 0,1 / 1,2 / 2,3 / 3,0")
        for content, file, options, name in [
            (edges, "a.graph", [], "edgelist"),
            (edges, "a.npy", [], "edgelist"),
            (lines("# ring / 0 1 / 1 2 / 2 3 / 3 0"), "a.graph", [], "edgelist"),
            (lines("4 4 001 / 2 1 4 1 / 1 1 3 1 / 2 1 4 1 / 1 1 3 1"), "a.edges", [], "metis"),
            (lines(f"p edge 4 4 / {Dimacs.RING}"), "a", ["--input-format", "metis"], "dimacs"),
            (npy([[0, 1, 2, 3], [1, 2, 3, 0]]), "a", ["--input-format", "edgelist"], "npy"),
        ]:
            with self.subTest(file=file, name=name):
                path = self.write(file, content)
                self.refused("convert", path, *options, saying=f"give --input-format {name}")
                self.assertEqual(self.read(content, "--input-format", name, name=file), (4, RING))
