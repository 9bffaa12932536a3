"""Meshes that Gmsh itself writes, in both versions."""

import itertools
import re
from collections import Counter

from harness import needs
from reading import Reading

BOX = """SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Mesh.MeshSizeMax = 0.3;"""
PLATE = """Point(1) = {0, 0, 0, 0.2}; Extrude {1, 0, 0} {Point{1};} Extrude {0, 1, 0} {Curve{1};}"""
LAYERS = "Extrude {0, 0, 1} {Surface{5}; Layers{3}; Recombine;}"
MIXED = "Recombine Surface{5}; Mesh.RecombinationAlgorithm = 0;"

# The corners of a face, by the number of an element's nodes: Gmsh's manual draws them.
FACES = {
    (2, 3): "01 12 20",
    (2, 4): "01 12 23 30",
    (3, 4): "012 013 023 123",
    (3, 6): "012 345 0134 1245 0235",
    (3, 8): "0123 4567 0145 1256 2367 0347",
}


def faces_of(text, dimension):
    """The elements at each face of a first-order mesh of version 2.2."""
    types = {2: "23", 3: "456"}[dimension]
    rows = [row.split() for row in re.search(r"(?s)\$Elements\n\d+\n(.*?)\$", text)[1].splitlines()]
    elements = [row[3 + int(row[2]) :] for row in rows if row[1] in types]
    faces = {}
    for number, nodes in enumerate(elements):
        for face in FACES[dimension, len(nodes)].split():
            faces.setdefault(frozenset(nodes[int(i)] for i in face), []).append(number)
    return len(elements), {tuple(pair): 1 for pair in faces.values() if len(pair) == 2}


def degrees(pairs):
    return sorted(Counter(itertools.chain(*pairs)).values())


@needs("gmsh")
class Gmsh(Reading):
    def mesh(self, model, dimension, *options):
        self.execute(
            "gmsh", self.write("a.geo", model + "\n"), f"-{dimension}", *options, "-o", "a.msh"
        )
        return (self.folder / "a.msh").read_bytes()

    def test_neighbours_share_a_face(self):
        for model, dimension in (BOX, 3), (PLATE + MIXED, 2), (PLATE + MIXED + LAYERS, 3):
            with self.subTest(model):
                content = self.mesh(model, dimension, "-format", "msh22")
                n, pairs = faces_of(content.decode(), dimension)
                self.assertEqual(self.read(content), (n, pairs))
                for options in "-order 2 -format msh22", "-order 3", "-part 3", "-save_parametric":
                    other = self.read(self.mesh(model, dimension, *options.split()))
                    self.assertEqual((other[0], degrees(other[1])), (n, degrees(pairs)), options)

    def test_the_hint_converts_a_binary_mesh(self):
        self.mesh(PLATE, 2, "-bin")
        done = self.refused("convert", "a.msh", saying="binary")
        self.execute(*re.search(r"gmsh FILE.*", done.stderr)[0].replace("FILE", "a.msh").split())
        self.mapctl("convert", "text.msh")
