"""Reading graphs: every format, as people save them, and what is refused."""

import gzip
import os
import pty
import random
import re
import resource
import subprocess

from harness import MAPCTL, SHARED, Case, needs_shared
from reading import Reading, lines, npy

# Four ranks; each layout below holds these pairs.
PAIRS = {(0, 1): 5, (1, 2): 2.5, (2, 3): 7000, (0, 3): 1}
ROWS = [[0, 5, 0, 1], [0, 0, 2.5, 0], [0, 0, 0, 7000], [0, 0, 0, 0]]
BANNER = "%%MatrixMarket matrix "

LAYOUTS = {
    "metis": "4 4 001 / 2 5 4 1 / 1 5 3 2.5 / 2 2.5 4 7000 / 1 1 3 7000",
    "metis, unsorted, with comments": "% a / 4 4 1 / 4 1 2 5 / % b / 3 2.5\t1 5 / 2 2.5 4 7e3 / "
    "  3 7000 1 1  /  / % end",
    "metis with sizes and loads": "4 4 111 2 / 9 1 2 2 5 4 1 / 9 1 2 1 5 3 2.5 / "
    "9 1 2 2 2.5 4 7000 / 9 1 2 1 1 3 7000",
    "metis with a loop": "4 5 1 / 1 9 2 5 4 1 / 1 5 3 2.5 / 2 2.5 4 7000 / 1 1 3 7000",
    "scotch": "0 / 4 8 / 1 010 / 2 5 2 1 4 / 2 5 1 2.5 3 / 2 2.5 2 / 7000 4 2 1 1 7000 3",
    "scotch with labels": "0 / 4 8 / 0 111 / 30 1 2 2.5 20 7000 40 / 10 2 2 5 20 1 40 / "
    "40 3 2 1 10 7000 30 / 20 4 2 5 10 2.5 30",
    "mtx general": BANNER + "coordinate real general / % c / 4 4 6 / 1 2 2 / 2 1 3 / 2 3 2.5 / "
    "4 3 7000 / 1 4 1 / 2 2 9",
    "mtx symmetric": BANNER.upper() + "coordinate real symmetric / 4 4 4 / 2 1 5 / 3 2 2.5 / "
    "4 3 7000 / 4 1 1",
    "mtx array": BANNER + "array real symmetric / 4 4 / 0 / 5 / 0 / 1 / 0 / 2.5 / 0 / 9 / 7000 / 0",
    "edges": "0 1 5 / 1 2 2.5 / 2 3 7000 / 3 0 1",
    "edges, typed": "# mine / 0\t1 2 /  / 1  0\t3 # back / 1 2 25e-1 / 2\t3\t7000 / 3 0 1 / 2 2 8",
    "edges from savetxt": "0.0e+00 1.0e+00 5.0e+00 / 1.0 2.0 2.5 / 2.0 3.0 7e3 / 3.0 0.0 1.0",
    "edges under a title": "Run 7 of the new job /  / a b w / 0 1 5 / 1 2 2.5 / 2 3 7000 / 3 0 1",
    "edges with more columns": "rank,peer,volume,kind / 0,1,5,p2p / 1,2,2.5,a;b / "
    "2,3,7000,p2p / 3,0,1,a;b",
    "edges in another order": "count,bytes,Dst Rank,Src Rank / 9,5,1,0 / 9,2.5,2,1 / 9,7000,3,2 / "
    "9,1,0,3",
    "edges from pandas": ",source,target,weight / 0,0,1,5 / 1,1,2,2.5 / 2,2,3,7000 / 3,3,0,1",
    "edges from a spreadsheet": "Traffic;;; / ;;; / From;To;Size; / rank;rank;kB; / 0;1;5; / "
    "1;2;2,5; / ;;; / 2;3;7000; / 3;0;1;",
    "edges with quoted names": '"from","to","w" / "a, 1","b","5" / "b","c ""x""","2.5" / '
    '"c ""x""","d",7000 / d,"a, 1",1',
    "edges with names": "c d 7000 / a b 5 / b c 2.5 / d a 1",
    "matrix": "0 2 0 1  / 3 9 2.5 0  / 0 0 0 7000  / 0 0 0 0 ",
    "matrix from savetxt": "# bytes / "
    + " / ".join(" ".join(f"{x:.18e}" for x in r) for r in ROWS),
    "matrix under a title": "Bytes from sender to receiver / 0 5 0 1 / 0 0 2.5 0 / 0 0 0 7000 / "
    "0 0 0 0",
    "matrix under a comment": "# from row to column / 0 5 0 1 / 0 0 2.5 0 / 0 0 0 7000 / 0 0 0 0",
    "matrix under its size": "4 / 0 5 0 1 / 0 0 2.5 0 / 0 0 0 7000 / 0 0 0 0",
    "matrix from pandas": ",0,1,2,3 / 0,0,5,0,1 / 1,0,0,2.5,0 / 2,0,0,0,7000 / 3,0,0,0,0",
    "matrix without index": "0,1,2,3 / 0,5,0,1 / 0,0,2.5,0 / 0,0,0,7000 / 0,0,0,0",
    "matrix without header": "0,0,5,0,1 / 1,0,0,2.5,0 / 2,0,0,0,7000 / 3,0,0,0,0",
    "matrix labelled from 1": "rank;1;2;3;4 / 1;;5;;1 / 2;;;2,5; / 3;;;;7000 / 4;;;;",
    "matrix from R": '"V1" "V2" "V3" "V4" / "1" 0 5 0 1 / "2" 0 0 2.5 0 / "3" 0 0 0 7000 / '
    '"4" 0 0 0 0',
    "matrix with names": "\tz\tw\ty\tx / z\t\t1\t5\t / y\t\t\t\t2.5 / x\t\t7000\t\t / w\t\t\t\t",
    "matrix with empty cells": ",5,,1 / ,,2.5, / ,,,7000 / ,,,",
    "matrix with an empty diagonal": ",5,0,1 / 0,,2.5,0 / 0,0,,7000 / 0,0,0,",
    "matrix with padding": "0,5,0,1, / ,,,, / 0,0,2.5,0, / 0,0,0,7000, / 0,0,0,0, / ,,,,",
    "pivot table": "src,1,2,3 / 0,5,,1 / 1,,2.5, / 2,,,7000",
    "pivot table with a missing row": ",0,1,3 / 0,,5,1 / 2,,2.5,7000",
}

# Format or None, text, and what the error must say.
REFUSALS = [
    ("metis", "4 2 / 2 / 1 4 / 4 / ", [":3:", "vertex 2 lists 4", "does not list 2"]),
    ("metis", "2 1 1 / 2 5 / 1 6", [":2:", "weighs 5 here, but 6 on line 3"]),
    ("metis", "2 2 / 2 2 / 1 1", [":2:", "lists 2 twice"]),
    ("metis", "2 5 / 2 / 1", [":1:", "promises 5 edges", "lists 1"]),
    ("metis", "2 1 / 1 / 0", [":3:", "neighbour cannot be '0'", "1 to 2"]),
    ("metis", "2 1 1 / 2 -5 / 1 -5", [":2:", "negative weight -5", "--unweighted"]),
    ("metis", "2 1 1 / 2 / 1", [":2:", "before a weight"]),
    ("metis", "2 1 7 / 2 / 1", [":1:", "flags"]),
    ("metis", "3 1 / 2 / 1", ["after 2 of the header's 3"]),
    ("metis", "2 1 / 2 / 1 /  / 1", [":5:", "more than the header's 2"]),
    ("metis", "2 1 1 / 2 1e300 / 1 1e300", ["1e290"]),
    ("metis", "2 0 10 / 9000000000000000000 / 9000000000000000000", ["vertex weights"]),
    ("scotch", "0 / 2 2 / 0 000 / 1 1 / 1 2", [":5:", "neighbour cannot be '2'"]),
    ("scotch", "0 / 2 2 / 0 100 / 7 1 8 / 8 1 9", [":5:", "label 9"]),
    ("scotch", "0 / 2 2 / 0 100 / 7 1 8 / 7 1 7", [":5:", "label 7 comes twice"]),
    ("scotch", "0 / 3 2 / 0 100 / 7 1 8 / 8 1 9 / 9 0", [":4:", "vertex 7 lists 8"]),
    ("scotch", "0 / 1 0 / 0 000 / 0 / 0", [":5:", "more than"]),
    (None, BANNER + "coordinate boolean general / 1 1 0", [":1:", "'boolean'"]),
    (None, BANNER + "coordinate real general / 2 3 0", [":2:", "2 rows, 3 columns"]),
    (None, BANNER + "coordinate real general / 2 2 1 / 1 2 nan", [":3:", "nan"]),
    (None, BANNER + "coordinate pattern general / 2 2 1 / 1 2 / 2 1", [":4:", "more than"]),
    (None, BANNER + "coordinate pattern symmetric / 2 2 2 / 1 2 / 2 1", [":4:", "both sides"]),
    (None, "0 1 1 / 1 2 1 / 2 0 1", ["matrix", "edgelist", "--input-format"]),
    (None, "3 3 / 2 3 / 1 3 / 1 2", ["metis", "edgelist", "--input-format"]),
    (None, "0 1 5 / 1 2 -1", [":2:", "negative weight -1", "--unweighted"]),
    (None, "0 1 NaN / 1 2 1", [":1:", "NaN"]),
    (None, "a b inf / b c 1", [":1:", "infinite"]),
    (None, "0 1 1e999 / 1 2 1", [":1:", "infinite"]),
    (None, "0 1 5 / 1 2", [":2:", "2 fields where 3"]),
    (None, "0 1 / 1 2 5", [":2:", "3 fields where 2"]),
    (None, "0 1 5 / 1 -2 5", [":2:", "id cannot be '-2'"]),
    (None, "0 1 5 / 1 x 5", [":2:", "'x' is a name"]),
    (None, "x 1 2 / 1 2 5 / 2 3 5 / 3 4 5 / 4 5 5", [":1:", "neither an edge nor a header"]),
    (None, "from,to,w / a,b,n/a / b,c,1", [":2:", "'n/a' is not a number"]),
    (None, "src,dst,n,bytes / n/a,1,5,64 / 1,2,5,64 / 2,3,5,64", [":2:", "'n/a' is a name"]),
    (None, "from,to,w / 0,1, / 1,2,5", [":2:", "weight is empty"]),
    (None, "from,to,w,n / 0,1,,1", [":2:", "weight is empty"]),
    (None, "from,to,w / 0,1,5 / 1,2,3 / End table", [":4:", "fields"]),
    (None, "from,to,w / 0,1,1,500", [":2:", "4 fields where 3"]),
    (None, 'from,to,w / 0,1,"1,500"', [":2:", "decimals or thousands"]),
    (None, "from;to;w / 0;1;1.500", [":2:", "decimals or thousands"]),
    (None, "from;to;w / 0;1;1.500 / 1;2;0,5", [":3:", "line 2 holds a point"]),
    (None, '"from" "to" "w" / "1" 0 1 5 / "2" 1 2 5', [":2:", "4 fields where 3"]),
    (None, "from,to", ["no ranks"]),
    (None, "n/a,5,0,1 / 5,0,2,0 / 0,2,0,7 / 1,0,7,0", [":1:", "'n/a' is not a number"]),
    (None, ",2,5,9 / 2,,1,1 / 5,1,,1 / 9,1,1,", [":1:", "ids or traffic"]),
    (None, "0 1 0 1 / 1 0 1 0 / 0 1 0 / 1 0 1 0", [":3:", "3 cells"]),
    (None, "0 1 0 1 / 1 0 1 0 1 / 0 1 0 1 / 1 0 1 0", [":2:", "more than"]),
    (None, "0 1 0 1 / 1 0 1 0", ["2 rows, 4 columns"]),
    (None, " / ".join(["0 1 5 1 1"] * 19), [":7:", "add a header", "--columns"]),
    (None, ",a,b,Total / a,0,1,1 / b,1,0,1 / Total,1,1,2", ["totals"]),
    (None, ",a,b,x / a,0,1,1 / b,1,0,1 / c,1,1,2", ["'x' has no row"]),
    ("edgelist", " / ".join(["from to"] * 50 + ["0 1"]), [":41:", "start it with #"]),
    (None, "u,v / 0,1 / #N/A,2 / 2,3 / 3,4", [":3:", "'#N/A' is a name"]),
    (None, ",a,b,c,note / a,0,1,0,x / b,1,0,1,y / c,0,1,0,z", [":2:", "'x' is not a number"]),
    (None, "V1,V2,V3,V4,V5,V6 / 4,1,2,0,0,1 / 1,7,3,0,2,0 / 2,3,9,1,0,0", ["3 rows, 6 columns"]),
    (None, "hello", [":1:", "known format"]),
]


class Formats(Reading):
    def test_every_layout_gives_the_same_pairs(self):
        for name, text in LAYOUTS.items():
            text = lines(text)
            forms = {
                "plain": text,
                "Windows": "\ufeff" + text.replace("\n", "\r\n"),
                "gzip": gzip.compress(text.rstrip("\n").encode()),
            }
            for form, content in forms.items():
                with self.subTest(f"{name}, {form}"):
                    self.assertEqual(self.read(content), (4, PAIRS))

    def test_refusals_name_line_and_cause(self):
        for name, text, saying in REFUSALS:
            with self.subTest(text):
                options = ["--input-format", name] if name else []
                self.refused("convert", *options, stdin=lines(text), saying=saying)

    def test_npy_of_every_type_and_order(self):
        rows = [[0, 100, 0], [3, 0, 0], [0, 7, 9]]
        kinds = zip("i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8".split(), "bBhHiIqQefd", strict=True)
        for descr, code in kinds:
            for order, by_column, version in ("<", False, 1), (">", True, 2):
                with self.subTest(order + descr):
                    content = npy(rows, order + descr, code, by_column, version=version)
                    self.assertEqual(self.read(content), (3, {(0, 1): 103, (1, 2): 7}))
        self.assertEqual(self.read(npy(ROWS, "<f2", "e")), (4, PAIRS))
        self.assertEqual(self.read(npy(rows, "|b1", "?")), (3, {(0, 1): 2, (1, 2): 1}))
        self.assertEqual(self.read(npy([[0, 2**63], [0, 0]], "<u8", "Q"))[1], {(0, 1): 2.0**63})

    def test_bad_binary_files(self):
        packed = gzip.compress(lines(LAYOUTS["edges"]).encode())
        for content, saying in [
            (npy(ROWS)[:-1], "truncated"),
            (npy(ROWS) + npy(ROWS), "more data"),
            (npy(ROWS, shape=(16,)), "two-dimensional"),
            (npy(ROWS, shape=(2, 8)), "2 rows, 8 columns"),
            (npy(ROWS, "<c8"), "neither integers nor floats"),
            (npy(ROWS, version=9), "version"),
            (npy([[0, -3], [0, 0]], "<i2", "h", True), "negative weight -3 at [0, 1]"),
            (npy([[0, 0], [float("nan"), 0]], "<f2", "e"), "NaN at [1, 0]"),
            (packed[:-3], "truncated"),
            (packed[:-8] + bytes(8), "damaged"),
            ("0 1 5\n".encode("utf-16"), "UTF-16"),
            (b",a,a\0b\na,0,1\nb,1,0\n", ":1: not plain text"),
            (b"", "empty"),
        ]:
            with self.subTest(saying):
                self.refused("convert", self.write("input", content), saying=saying)
        self.refused("convert", "absent", saying=["absent", "cannot open"])

    def test_suffix_and_option_settle_the_format(self):
        text = lines("0 1 1 / 1 2 1 / 2 0 1")
        edges = {(0, 1): 1, (1, 2): 1, (0, 2): 1}
        self.assertEqual(self.read(text, name="a.edges")[1], edges)
        self.assertIn("edgelist, 3 ranks, 3 pairs", self.said)
        self.assertEqual(self.read(text, "--input-format", "edgelist", name="a.mat")[1], edges)
        self.assertEqual(self.read(text, name="a.MAT.gz")[1], {(0, 1): 2, (1, 2): 1, (0, 2): 3})

    def test_long_input_that_starts_like_two_formats(self):
        n = 40000
        ring = f"{n} {n}\n" + "".join(f"{(v - 1) % n + 1} {(v + 1) % n + 1}\n" for v in range(n))
        self.refused("convert", stdin=ring, saying=["metis", "edgelist"])
        self.assertEqual(self.read(ring + "0 1\n")[0], n + 1)

    def test_empty_lines_are_metis_vertices_and_zeros_no_edges(self):
        self.assertEqual(self.read("4 1\n3\n\n1\n\n% end\n"), (4, {(0, 2): 1}))
        zeros = lines("4 3 1 / 2 5 / 1 5 3 0 / 2 0 4 5 / 3 5")
        self.assertEqual(self.read(zeros), (4, {(0, 1): 5, (2, 3): 5}))
        self.assertEqual(self.read("0 0 0 0\n" * 4), (4, {}))

    def test_large_weights_keep_their_meaning(self):
        big = 2**53 + 1
        self.assertEqual(self.read(f"0 1 {big}\n1 0 2\n")[1], {(0, 1): big + 2})
        self.assertEqual(self.read(f"2 1 1\n2 {big}\n1 {big}\n")[1], {(0, 1): big})
        big = 2**62
        pairs = self.read(f"3 2 1\n2 {big}\n1 {big} 3 {big}\n2 {big}\n")[1]
        self.assertEqual(pairs, {(0, 1): float(big), (1, 2): float(big)})
        self.assertEqual(self.read("0 1 1e-9\n1 2 1e18\n")[1], {(0, 1): 1e-9, (1, 2): 1e18})

    def test_a_large_metis_file_on_threads(self):
        n, weight = 60000, {30000: 0.5}
        pairs = {(v, v + 1): weight.get(v, 7) for v in range(n - 1)}
        rows = [
            " ".join(f"{u + 1} {pairs[min(u, v), max(u, v)]}" for u in (v - 1, v + 1) if 0 <= u < n)
            for v in range(n)
        ]
        text = f"{n} {n - 1} 1\n" + "\n% row\n".join(rows) + "\n\n\n"
        self.assertEqual(self.read(text), (n, pairs))
        for content, saying in [
            (gzip.compress(text.encode())[:-9], "truncated"),
            (text + "1" * (65 << 20), f":{2 * n + 3}: the line is longer"),
            (text.replace("\n50000 7", "\n50000 8"), ":100000: the edge from 50000 to 50001"),
        ]:
            for threads in 1, 4:
                path = self.write("a.graph", content)
                self.refused("partition", path, "--threads", threads, saying=saying)

    def test_a_long_unsorted_row(self):
        leaves = random.Random(1).sample(range(2, 202), 200)
        hub = " ".join(f"{v} {v}" for v in leaves)
        text = f"201 200 1\n{hub}\n" + "".join(f"1 {v}\n" for v in range(2, 202))
        self.assertEqual(self.read(text)[1], {(0, v - 1): v for v in leaves})

    def test_a_terminal_gets_the_usage(self):
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)
        done = subprocess.run([MAPCTL, "convert"], stdin=terminal, capture_output=True, timeout=60)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"usage: mapctl convert", done.stderr)


class Ids(Reading):
    def test_ids_are_ranks_unless_relabelled(self):
        text = "100 20 5\n20 3 1\n"
        self.assertEqual(self.read(text), (101, {(20, 100): 5, (3, 20): 1}))
        self.assertRegex(self.said, "warning.* 98 of the ids .*--relabel")
        relabelled = self.read(text, "--relabel", "--ranks", 4, "--labels", "ids")
        self.assertEqual(relabelled, (4, {(1, 2): 5, (0, 1): 1}))
        self.assertNotIn("warning", self.said)
        self.assertEqual((self.folder / "ids").read_text(), "3\n20\n100\n\n")

    def test_a_list_from_1_gets_a_warning(self):
        self.assertEqual(self.read("1 2 5\n2 3 1\n")[0], 4)
        self.assertRegex(self.said, "warning.* id 0 .*--relabel")

    def test_other_warnings(self):
        for text, warning in [
            ("Traffic\n0 1 5\n1 2 1\n1 3 1\n2 3 1\n", ":1: skipped as a title"),
            ("0 1 1082040961\n1 2 1082155839\n", "looks like dates"),
            ("source,target\nhpc,#mpi\n#mpi,slurm\n", "rows that start with # are comments"),
            ("0 1 5\n1 2 1", ":2: no line ending"),
            ("0 1 2 3\n" + "0 0 0 0\n" * 3, "first row counts up"),
        ]:
            self.read(text)
            self.assertIn(warning, self.said)

    def test_the_order_of_lines_changes_nothing(self):
        rng = random.Random(3)
        for spell in str, "host{}".format:
            ends = [(spell(rng.randrange(9)), spell(rng.randrange(9))) for _ in range(200)]
            rows = [f"{u} {v} {rng.random()}\n" for u, v in ends]
            expected = self.read("".join(rows))
            rng.shuffle(rows)
            self.assertEqual(self.read("".join(rows)), expected)

    def test_ranks_only_adds(self):
        for text in "0 1 5\n", "2 1 011\n4 2 5\n4 1 5\n":
            self.assertEqual(self.read(text, "--ranks", 5), (5, {(0, 1): 5}))
            self.refused("convert", "--ranks", 1, stdin=text, saying=["2 ranks", "--ranks 1"])

    def test_weight_options(self):
        text = "src,dst,bytes,calls\n0,1,-8,2\n1,0,8,1\n1,2,0,4\n"
        for column in "Calls", 4:
            self.assertEqual(self.read(text, "--weight", column)[1], {(0, 1): 3, (1, 2): 4})
        self.assertEqual(self.read(text, "--unweighted")[1], {(0, 1): 1})
        self.assertEqual(self.read("0 1 {}\n1 0 {}\n", "--weight", "none")[1], {(0, 1): 2})
        self.refused("convert", "--weight", "time", stdin=text, saying="no column 'time'")
        self.refused("convert", "--weight", "2", stdin=text, saying="holds ids")
        self.refused("convert", "--weight", "3", stdin="2 1 001\n2 5\n1 5\n", saying="no columns")
        self.refused("convert", "--unweighted", stdin="0 1 nan\n", saying="NaN")


class Limits(Case):
    def test_claimed_sizes_are_refused_before_memory_is_spent(self):
        for name, content, saying in [
            ("a.graph", "2000000000 1\n2\n1\n", "100000000"),
            ("a.txt", "2000000000 1 001\n", "number of vertices"),
            ("a.graph", "99999999 249999999\n2\n1\n", "ends after 2"),
            ("a.graph", "2 1 10 2000000000\n", "64"),
            ("a.grf", "0\n99999999 499999999\n0 000\n400000000 1\n", "ends before"),
            ("a.edges", "0 2000000000 1\n", "--relabel"),
            ("a.mtx", BANNER + "array real general\n99999999 99999999\n1\n", "ends after 1"),
            ("a.mtx", BANNER + "coordinate real general\n2 2 2000000000\n", "500000000"),
            ("a.npy", npy(ROWS, shape=(99999999, 99999999)), "truncated"),
            ("a.npy", npy(ROWS, shape=(2**31, 2**31)), "limit"),
            ("a.npy", b"\x93NUMPY\2\0\xff\xff\xff\x7f", "longer than"),
        ]:
            with self.subTest(content):
                command = [MAPCTL, "convert", self.write(name, content)]
                with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
                    self.assertIn(saying, process.stderr.read())
                    _, status, usage = os.wait4(process.pid, 0)
                self.assertEqual(os.waitstatus_to_exitcode(status), 1)
                # A child's peak starts at that of the process it was forked from.
                own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
                self.assertLess(usage.ru_maxrss, max(own + 1024, 100 * 1024))


@needs_shared
class RealGraphs(Case):
    def test_counts_match_the_collection(self):
        folder = SHARED / "real/graphs"
        table = (folder / "README.md").read_text()
        rows = re.findall(r"^\| (\S+) \| (\d+) \| (\d+) \|.*\|(.*)\|$", table, re.MULTILINE)
        self.assertGreater(len(rows), 20)
        for name, n, pairs, notes in rows:
            options = ["--relabel"] * ("gaps" in notes) + ["--unweighted"] * ("negative" in notes)
            for path in folder / name, self.write("plain", (folder / name).read_bytes()):
                with self.subTest(name):
                    done = self.mapctl("convert", path, "--format", "mtx", *options)
                    self.assertIn(f" {n} ranks, {pairs} pairs", done.stderr)
                    self.assertNotIn("warning", done.stderr)
            if total := re.search(r"sum to (\d+)", notes):
                weights = [int(line.split()[2]) for line in done.stdout.splitlines()[2:]]
                self.assertEqual(sum(weights), int(total[1]))
