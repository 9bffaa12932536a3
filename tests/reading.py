"""What the tests of the readers share."""

import io
import json
import struct
import zipfile

from harness import Case


def lines(text):
    return text.replace(" / ", "\n") + "\n"


# One mesh in Gmsh's two versions: a point and a line, then two triangles and a quadrangle in a
# row. Node 9 is in none of them.
GMSH_2 = lines(
    "$MeshFormat / 2.2 0 8 / $EndMeshFormat / $Nodes / 7 / 1 0 0 0 / 2 0 1 0 / 3 1 0 0 / "
    "4 1 1 0 / 9 5 5 5 / 20 2 0 0 / 30 2 1 0 / $EndNodes / $Elements / 5 / 1 15 2 0 1 1 / "
    "2 1 2 0 1 1 2 / 3 2 2 0 1 1 2 3 / 4 2 4 0 1 1 -2 2 3 4 / 7 3 0 3 4 30 20 / $EndElements"
)
GMSH_4 = lines(
    "$MeshFormat / 4.1 0 8 / $EndMeshFormat / $Entities / 0 0 0 0 / $EndEntities / $Nodes / "
    "2 7 1 30 / 0 1 0 2 / 30 / 9 / 2 1 0 / 5 5 5 / 2 1 0 5 / 1 / 2 / 3 / 4 / 20 / 0 0 0 / "
    "0 1 0 / 1 0 0 / 1 1 0 / 2 0 0 / $EndNodes / $Elements / 4 5 1 7 / 0 1 15 1 / 1 1 / "
    "2 1 2 2 / 3 1 2 3  / 4 2 3 4  / 1 1 1 1 / 2 1 2 / 2 1 3 1 / 7 3 4 30 20 / $EndElements"
)


def npy(rows, descr="<f8", code="d", by_column=False, shape=None, version=1):
    shape = (len(rows), len(rows[0])) if shape is None else shape
    head = f"{{'descr': {descr!r}, 'fortran_order': {by_column}, 'shape': {shape}, }}\n".encode()
    items = [x for row in (zip(*rows, strict=True) if by_column else rows) for x in row]
    body = struct.pack(f"{'>' if descr[0] == '>' else '<'}{len(items)}{code}", *items)
    length = struct.pack("<H" if version == 1 else "<I", len(head))
    return b"\x93NUMPY" + bytes([version, 0]) + length + head + body


def vector(items, descr="<i8", code="q"):
    return npy([items], descr, code, shape=(len(items),))


def archive(files, method=zipfile.ZIP_DEFLATED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as out:
        for name, data in files.items():
            out.writestr(name, data)
    return content.getvalue()


def npz(**arrays):
    return archive({f"{name}.npy": data for name, data in arrays.items()})


def sparse(kind, shape, **arrays):
    """As scipy.sparse.save_npz() writes it. Lists become arrays of integers."""
    arrays = {k: vector(v) if isinstance(v, list) else v for k, v in arrays.items()}
    name = npy([list(kind.encode())], "|S3", "B", shape=())
    return npz(format=name, shape=vector(shape), **arrays)


class Reading(Case):
    def read(self, content, *options, name="input"):
        """Returns the number of ranks and the pairs' weights; the rest of stderr is self.said."""
        done = self.mapctl("convert", self.write(name, content), "--format", "mtx", *options)
        self.said = done.stderr
        sizes, *rows = [line.split() for line in done.stdout.splitlines()[1:]]
        return int(sizes[0]), {(int(v) - 1, int(u) - 1): json.loads(w) for u, v, w in rows}
