"""Meshes, read as their dual graph."""

import itertools
import random

from harness import needs
from reading import GMSH_2, GMSH_4, Reading, lines


def metis_mesh(elements):
    return f"{len(elements)}\n" + "".join(" ".join(map(str, e)) + "\n" for e in elements)


def dual(elements, common):
    sets = [set(element) for element in elements]
    return {
        (i, j): 1
        for (i, a), (j, b) in itertools.combinations(enumerate(sets), 2)
        if len(a & b) >= max(1, min(common, len(a) - 1, len(b) - 1))
    }


class Metis(Reading):
    def test_the_dual_is_that_of_a_recount(self):
        rng = random.Random(4)
        for sizes, common in itertools.product([[3], [4], [8], [1, 2, 3, 4, 6]], [1, 2, 3, 4]):
            elements = [rng.choices(range(1, 19), k=rng.choice(sizes)) for _ in range(40)]
            elements += [rng.sample(range(1, 19), k=max(sizes)) for _ in range(20)]
            if len(sizes) == 1:
                elements = [e for e in elements if len(set(e)) > 2]
            with self.subTest(sizes=sizes, common=common):
                read = self.read(metis_mesh(elements), "--common-nodes", common, name="a.mesh")
                self.assertEqual(read, (len(elements), dual(elements, common)))

    @needs("m2gmetis")
    def test_the_dual_is_that_of_metis(self):
        rng = random.Random(5)
        text = metis_mesh([rng.sample(range(1, 60), rng.choice([3, 4, 8])) for _ in range(200)])
        for ours, theirs in ([], []), (["--common-nodes", 3], ["-ncommon=3"]):
            self.execute("m2gmetis", *theirs, self.write("a.mesh", text), "a.graph")
            wanted = self.read((self.folder / "a.graph").read_text() + "\n", name="b.graph")
            self.assertEqual(self.read(text, *ours, name="a.mesh"), wanted)

    def test_weights_comments_and_line_endings(self):
        text = lines("% a / 2 2 / 7 0 1 2 3  / % b /  8 1\t2 3 4 / ").replace("\n", "\r\n")
        done = self.mapctl("convert", self.write("a.mesh", text))
        self.assertEqual(done.stdout, "2 1 011 2\n7 0 2 1\n8 1 1 1\n")

    def test_without_a_suffix_it_never_passes_for_an_edge_list(self):
        for size in 3, 4:
            text = metis_mesh([range(v, v + size) for v in range(1, 30)])
            self.refused("convert", stdin=text, saying="--input-format mesh")
        self.assertEqual(self.read(metis_mesh([range(v, v + 8) for v in range(1, 30)]))[0], 29)

    def test_any_number_of_elements_may_meet_at_a_pole(self):
        n = 100000
        text = metis_mesh([(1, v + 2, v + 3) for v in range(n)])
        pairs = self.read(text, "--common-nodes", 2, name="a.mesh")[1]
        self.assertEqual(pairs, {(v, v + 1): 1 for v in range(n - 1)})
        self.refused("convert", "a.mesh", saying=["limit", "--common-nodes 2"])

    def test_refusals(self):
        for text, options, saying in [
            ("3 / 1 2 3 / 2 3 4", [], "ends after 2 of the header's 3"),
            ("1 / 1 2 3 / 2 3 4", [], ":3: more than"),
            ("1 / 0 1 2", [], "cannot be '0'"),
            ("1 1 / 5", [], "ends before a node"),
            ("1 / " + "1 " * 1001, [], "limit of 1000 nodes"),
            ("1 / 1 2 3", ["--ranks", 2], "cannot add to a mesh"),
        ]:
            with self.subTest(saying):
                self.refused("convert", self.write("a.mesh", lines(text)), *options, saying=saying)
        self.refused("convert", "--common-nodes", 2, stdin="0 1\n", saying="no mesh")


class NodeParts(Reading):
    def numbers(self, name):
        return [int(line) for line in (self.folder / name).read_text().split()]

    @needs("mpmetis")
    def test_the_same_elements_give_the_nodes_of_mpmetis(self):
        rng = random.Random(6)
        corners = [y * 31 + x + 1 for y in range(20) for x in range(30)]
        elements = [e for v in corners for e in ((v, v + 1, v + 31), (v + 1, v + 31, v + 32))]
        elements = [e for e in elements if 200 not in e]
        rng.shuffle(elements)
        self.write("a.mesh", metis_mesh(elements))
        for k in 2, 3, 7, 10, 31, 93:
            self.execute("mpmetis", "a.mesh", k)
            options = "-k", k, "--fixed", f"a.mesh.epart.{k}", "--imbalance", 50
            files = "--format", "parts", "-o", "epart", "--node-parts", "npart"
            self.mapctl("partition", "a.mesh", *options, *files)
            for name in "epart", "npart":
                self.assertEqual(self.numbers(name), self.numbers(f"a.mesh.{name}.{k}"), (name, k))
            self.assertEqual(self.numbers("npart")[199], -2)

    def test_gmsh_nodes_come_in_the_order_of_their_tags(self):
        options = "-k", 3, "--fixed", self.write("fixed", "0\n1\n2\n"), "--node-parts", "npart"
        for text in GMSH_2, GMSH_4:
            self.mapctl("partition", *options, "--out-dir", "out", stdin=text)
            nodes = dict(zip([1, 2, 3, 4, 9, 20, 30], self.numbers("npart"), strict=True))
            self.assertEqual([nodes[tag] for tag in (1, 9, 20, 30)], [0, -2, 2, 2])
            self.assertEqual(self.numbers("out/node_parts.txt"), self.numbers("npart"))

    def test_only_a_mesh_has_nodes(self):
        self.refused("partition", "--node-parts", "a", stdin="0 1\n", saying="no mesh")


class Gmsh(Reading):
    def test_elements_of_the_highest_dimension_across_faces(self):
        for text in GMSH_2, GMSH_4, GMSH_4.replace("\n", "\r\n"), GMSH_2 + "$NodeData\n":
            self.assertEqual(self.read(text, "--labels", "tags"), (3, {(0, 1): 1, (1, 2): 1}))
            self.assertIn("7 nodes; neighbours share 2 or more nodes; left out 2", self.said)
            self.assertEqual((self.folder / "tags").read_text(), "3\n4\n7\n")
            self.assertEqual(len(self.read(text, "--common-nodes", 1)[1]), 3)

    def test_a_file_that_is_cut_anywhere_is_refused(self):
        for text in GMSH_2, GMSH_4:
            for end in range(0, text.index("$EndElements"), 7):
                self.refused("convert", self.write("a.msh", text[:end]), saying="a.msh")

    def test_refusals(self):
        for text, saying in [
            (GMSH_4.replace("4.1 0", "4.1 1"), "binary"),
            (GMSH_4.replace("4.1", "4"), "version 4,"),
            (GMSH_2.replace("30 20", "30 21"), "node 21"),
            (GMSH_2.replace("7 3 0", "7 34 0"), "type 34"),
            (GMSH_2.replace("30 20", "30"), "ends before"),
            (GMSH_2.replace("$Elements\n5", "$Elements\n4"), "number of elements"),
            (GMSH_4.replace("4 5 1 7", "4 6 1 7"), "number of elements"),
        ]:
            with self.subTest(saying):
                self.refused("convert", stdin=text, saying=saying)
