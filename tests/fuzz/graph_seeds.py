"""Valid graphs for seeds.py: each is its content, and perhaps a variant and flags."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1]))

from reading import GMSH_2, GMSH_4, archive, lines, npy, vector

METIS, MATRIX, EDGELIST, MTX, SCOTCH, DIMACS = range(1, 7)
GMSH, AS_LINES, WHOLE_ARCHIVE = 1, 1, 1
RELABEL, UNWEIGHTED, ANY_MATRIX, FOURTH_COLUMN = 1, 2, 8, 128
MARKET = "%%MatrixMarket matrix "
ENDS = [[0, 1, 2], [1, 2, 0]]

GRAPHS = [
    ["% a path\n4 2 001\n2 5\n1 5 3 0.25\n2 0.25\n\n"],
    ["3 2 111 2\n1 4 5 2 9007199254740993\n1 0 7 3 1 1 9007199254740993\n1 1 1 2 1\n", METIS],
    ["3 3\n2 3\n1 3\n1 2\n", METIS],
    [f"50 49\n{' '.join(map(str, range(50, 1, -1)))}\n" + "1\n" * 49, METIS],
    ["0 1 2 3\n1 0 0 1e18\n2 0 0 1e-9\n3 4 5 0\n"],
    ['Traffic\n,a,b,c\na,0,1,\n"b",2,0,3\nc,,4.5,0\n', MATRIX],
    ["\ufeffrank;0;2;5\r\n0;0;1,5;2\r\n5;1;0;3\r\n", MATRIX],
    ["1\t-2\t3\n4\t5\t6\n", MATRIX, ANY_MATRIX],
    ["0 1 4611686018427387904\n1 2 7\n2 0 1\n5 5 2\n"],
    ['# note\nbytes,dst,source rank\n10,"n ""1""",n2\n2.5,n2,n10\n'],
    ["u|v|calls|size\r7|900|1|64\r900|-3|2|8\r", EDGELIST, RELABEL | FOURTH_COLUMN],
    [MARKET + "coordinate real general\n% c\n3 3 3\n1 2 1.5\n2 1 2e3\n3 3 1\n"],
    [MARKET + "coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n", MTX],
    [MARKET + "array integer skew-symmetric\n3 3\n1\n-2\n3\n", MTX, UNWEIGHTED],
    ["0\n3 4\n0 000\n1 1\n2 0 2\n1 1\n", SCOTCH],
    ["0\n3 4\n1 111\n30 2 1 5 10\n10 1 2 5 30 6 20\n20 4 1 6 10\n", SCOTCH],
    [lines('u,v,key,name / 9000000000,5,0,"a / b" / 5,7,1,c')],
    [lines("edge_id,from_stop,to_stop,total_bytes / 0,Nan,a,1 / 1,a,b,2")],
    [lines("(0, 1) (0, 2) {'weight': np.float64(0.5), 'a': {'b': '\\''}} / (0, 2) x {}")],
    [lines("% bip positive / % 3 2 3 / 1 1 2 900 / 2 1 / 2 3 5")],
    [lines("%MatrixMarket matrix coordinate complex hermitian / 3 3 2 / 2 1 3 4 / 2 3 0 1")],
    [lines("c ring / p edge 3 3 / n 1 4 / e 1 2 5 / e 2 1 5 / 2 3")],
    [lines("p min 3 2 / n 1 4 / a 1 2 0 5 1 / a 2 3 0 0.5 -1"), DIMACS],
]

ARRAYS = [
    [npy([[0, 1.5], [1e18, 0]])],
    [npy([[0, 1], [2, 3]], ">f4", "f", by_column=True, version=2)],
    [npy([[0, 1e-7], [2, 3]], "<f2", "e", version=3)],
    [npy([[0, 2**64 - 1], [2, 3]], ">u8", "Q")],
    [npy([[0, -1, 2]], "<i2", "h", shape="(1L, 3L)"), 0, ANY_MATRIX],
    [npy([[0, 1], [1, 0]], "|b1", "?")],
    [npy(ENDS, "<i4", "i")],
    [npy(ENDS, [("source", "|i1"), ("target", "|i1"), ("weight", "|i1")], "b", shape=(2,))],
    [npy(ENDS), AS_LINES],
]


def files(kind, **arrays):
    """As fuzz_npz() of graphs.c takes them."""
    arrays = {"shape": [2, 2]} | arrays
    arrays = {k: vector(v, "|i1", "b") if isinstance(v, list) else v for k, v in arrays.items()}
    arrays["format"] = npy([list(kind)], "|S3", "B", shape=())
    return b"\n\n\n".join(f"{name}.npy\n".encode() + data for name, data in arrays.items())


ARCHIVES = [
    [files(b"csr", indptr=[0, 1, 2], indices=[1, 0], data=[3, 4])],
    [files(b"coo", row=[0], col=[1], data=[5])],
    [files(b"bsr", indptr=[0, 1, 1], indices=[0], data=npy([[0, 1]], shape=(1, 1, 2)))],
    [files(b"dia", offsets=[1], data=npy([[0, 1]]))],
    [archive({"edge_index.npy": npy(ENDS), "x.npy": b""}), WHOLE_ARCHIVE],
]

MESHES = [
    [lines("% a / 3 / 1 2 3 / 2 3 4 5 / 5 5 7")],
    [lines("2 2 / 1 5 1 2 3 / 2 0 2 3 4"), 4],
    [GMSH_2, GMSH],
    [GMSH_4, GMSH],
]

SEEDS = {"graphs": GRAPHS, "npy": ARRAYS, "npz": ARCHIVES, "meshes": MESHES}
