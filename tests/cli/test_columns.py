"""Edge tables as they are published: which columns are the ends and the weight."""

import csv
import io
import random

from reading import Reading, lines, npy

RING = {(0, 1): 1, (1, 2): 1, (2, 3): 1, (0, 3): 1}
WEIGHTED = {(0, 1): 5, (1, 2): 1, (2, 3): 5, (0, 3): 2}


def table(header, row):
    """The four edges of WEIGHTED under a header; `row` has the fields u, v, w and i."""
    edges = enumerate([(0, 1, 5), (1, 2, 1), (2, 3, 5), (3, 0, 2)])
    rows = [row.format(i=i, u=u, v=v, w=w, a="abcd"[u], b="abcd"[v]) for i, (u, v, w) in edges]
    return " / ".join([header] * bool(header) + rows)


# The header, a row, the pairs, and what the summary must say.
TABLES = [
    ("u,v,key,length", "{u},{v},0,{w}", RING, "1 for each row; ignored key, length"),
    ("edge_id,u,v", "{i},{u},{v}", RING, "ends u and v; weight 1 for each row; ignored edge_id"),
    ("edge_id,a,b", "{i},{u},{v}", RING, "ends a and b"),
    ("id,u,v,cost", "{i},{u},{v},{w}", WEIGHTED, "weight cost; ignored id"),
    ("t,i,j", "9{i},{u},{v}", RING, "ends i and j"),
    ("time,node1,node2", "9{i},{u},{v}", RING, "ends node1 and node2"),
    ("row,src,dst,bytes", "{i},{u},{v},{w}", WEIGHTED, "ignored row"),
    ("u v", "{a} {b}", RING, "ends u and v"),
    ("node1,node2,kind", "{a},{b},road", RING, "ignored kind"),
    ("row,col,data", "{u},{v},{w}", WEIGHTED, "weight data"),
    ("id,neighbour,weight", "{u},{v},{w}", WEIGHTED, "ends id and neighbour"),
    ("user_id,friend_id", "{u},{v}", RING, "ends user_id and friend_id"),
    ("link_id,from_node_id,to_node_id", "{i},{u},{v}", RING, "ignored link_id"),
    ("no,from_stop,to_stop,trips", "{i},{u},{v},{w}", WEIGHTED, "weight trips"),
    ("rank,peer,bytes,src_host,dst_host", "{u},{v},{w},n1,n2", WEIGHTED, "ends rank and peer"),
    ("src,dst,messages,total_bytes", "{u},{v},7,{w}", WEIGHTED, "total_bytes; ignored messages"),
    ("src,dst,volume,max_bytes", "{u},{v},{w},7", WEIGHTED, "weight volume; ignored max_bytes"),
    ("source,target,timestamp", "{u},{v},160000000{i}", RING, "ignored timestamp"),
    ("source,target,created", "{a},{b},2020-01-0{w} 10:00", RING, "ignored created"),
    ("", "{a} {b} 2020-01-0{w}", RING, "ignored column 3"),
    ("SOURCE_SUB,TARGET_SUB,POST_ID", "{a},{b},1u4nrp{i}", RING, "ignored POST_ID"),
    ("source,target,PostID", "{a},{b},{i}", RING, "ignored PostID"),
    ("source,target,relation", "{a},{b},likes", RING, "ignored relation"),
    ("source,target,key,weight", "{u},{v},0,{w}", WEIGHTED, "ignored key"),
    (
        "Source,Target,Type,Id,Label,timeset,Weight",
        "{u},{v},Undirected,{i},,,{w}.0",
        WEIGHTED,
        "weight Weight; ignored Type, Id, Label, timeset",
    ),
    ("Source;Target;Label", '{a};{b};"from {a}; to {b}"', RING, "ignored Label"),
    ("Unnamed: 0,a,b,w", "{i},{u},{v},{w}", WEIGHTED, "ignored Unnamed: 0"),
    (",0,1", "{i},{u},{v}", RING, "ends column 2 and column 3"),
    (",0,1,2", "{i},{u},{v},{w}", WEIGHTED, "weight column 4"),
    (",a,b,w", "{i},{u},{v},{w}", WEIGHTED, "ignored column 1"),
    (",parent,child", "{i},{a},{b}", RING, "ends parent and child"),
    (",0,1", "{i},{a},{b}", RING, "ends column 2 and column 3"),
    ("rank,peer,kind,bytes", "{a},{b},halo,{w}", WEIGHTED, "weight bytes; ignored kind"),
    ("# FromNodeId\tToNodeId\tSign", "{u}\t{v}\t-1", RING, "ignored Sign"),
    ("# sorted by time", "{u} {v} {w}", WEIGHTED, ""),
    ("", "{u} {v} red", RING, "ignored column 3"),
    ("", "{u} {v} {w} red 7", WEIGHTED, "ignored column 4, column 5"),
    ("", "{u} {v} {{'weight': {w}}}", WEIGHTED, "weight 'weight' in column 3"),
    ("", "{a} {b} {{}}", RING, "else 1"),
    ("", "{u},{v},{{'a': 'x, \\'weight\\': 9', 'weight': np.float64({w}.0)}}", WEIGHTED, ""),
    ("", "{a} {b} {{'k': {{'weight': 9}}, 'edge_weight': 9, 'weight': {w}}}", WEIGHTED, ""),
    ("", "(0, {u}) (0, {v}) {{'weight': {w}, 'n': 1}}", WEIGHTED, ""),
]

IN_DOUBT = [
    ("id,a,b", "{i},{u},{v}", "id, a, b"),
    ("time,a,b", "9{i},{u},{v}", "time, a, b"),
    ("bytes,a,b", "{w},{u},{v}", "bytes, a, b"),
    ("trip_id,start_id,end_id", "{i},{u},{v}", "trip_id, start_id, end_id"),
    ("ACTIONID,USERID,TARGETID", "{i},{u},{v}", "ACTIONID, USERID, TARGETID"),
    ("node1,node2,node3", "{u},{v},{w}", "node1, node2, node3"),
    ("source,from,to", "{w},{u},{v}", "source, from, to"),
    ("", "{a} likes {b}", "column 1, column 2, column 3"),
    ("head,relation,tail,weight", "{a},likes,{b},{w}", "head, relation, tail, weight"),
    ("", "{u} likes {v}", "column 1, column 2, column 3"),
    ("", "e {u} {v}", "column 1, column 2, column 3"),
]


class Roles(Reading):
    def test_labels_that_could_be_edges_get_a_warning(self):
        for text, saying in (
            ("0,1,2\n0,1,5\n1,2,7\n2,3,1\n", "pandas' header"),
            ("0 5 1 2\n1 2 6 3\n2 1 3 7\n", "matrix with an index column"),
        ):
            self.assertIn(saying, self.mapctl("convert", stdin=text).stderr)
        self.assertNotIn("warning", self.mapctl("convert", stdin="0,1,3\n1,2,7\n").stderr)

    def test_names_and_content_decide(self):
        for header, row, pairs, summary in TABLES:
            with self.subTest(header=header, row=row):
                text = lines(table(header, row))
                self.assertEqual(self.read(text), (4, pairs))
                self.assertIn(summary, self.said)
                self.assertNotIn("warning", self.said)
                self.assertEqual(self.read("\ufeff" + text.replace("\n", "\r\n")), (4, pairs))

    def test_doubt_is_refused_with_the_columns(self):
        for header, row, columns in IN_DOUBT:
            with self.subTest(header=header, row=row):
                done = self.refused(
                    "convert", stdin=lines(table(header, row)), saying=[columns, "--columns"]
                )
                self.assertNotIn("--relabel", done.stderr)

    def test_options_name_the_columns(self):
        text = lines(table("id,a,n,b", "{i},{u},{w},{v}"))
        for columns, weight in ("a,b", "n"), ("2,4", "3"), (" A , 4", "N"):
            self.assertEqual(self.read(text, "--columns", columns, "--weight", weight)[1], WEIGHTED)
        self.assertEqual(self.read(text, "--columns", "a,b")[1], RING)
        for columns in "a", "a,a", "a,z", "0,1", "1,5", "a,b,n":
            self.refused("convert", "--columns", columns, stdin=text, saying="id, a, n, b")
        triples = lines(table("", "{a} likes {b}"))
        self.assertEqual(self.read(triples, "--columns", "1,3")[1], RING)
        self.refused("convert", "--columns", "1,2", stdin="2 1 001\n2 5\n1 5\n", saying="--input")

    def test_weight_does_not_turn_a_matrix_into_edges(self):
        rows = [[1, 2, 3, 4]] * 4
        for content in "1 2 3 4\n" * 4, npy(rows):
            self.refused(
                "convert", self.write("a", content), "--weight", "none", saying="no columns"
            )

    def test_gaps_in_an_ignored_column_make_no_matrix(self):
        rows = "".join(f"{v},{v + 1},5,{'3' * (v % 2 == 0)}\n" for v in range(6))
        pairs = self.read("rank,peer,volume,calls\n" + rows)[1]
        self.assertEqual(pairs, {(v, v + 1): 5 for v in range(6)})

    def test_a_multigraph_adds_its_rows(self):
        text = table("u,v,key,length", "{u},{v},0,{w}") + " / 3,0,1,2"
        self.assertEqual(self.read(lines(text))[1], RING | {(0, 3): 2})
        self.assertEqual(self.read(lines(text), "--weight", "length")[1], WEIGHTED | {(0, 3): 4})

    def test_attributes(self):
        self.assertEqual(self.read("0 1 {'weight': 5}\n1 2 {}\n")[1], {(0, 1): 5, (1, 2): 1})
        text = lines(table("", "{u} {v} {{'weight': 9, 'load': {w}}}"))
        self.assertEqual(self.read(text, "--weight", "load")[1], WEIGHTED)
        self.refused("convert", "--weight", "lod", stdin=text, saying="attribute 'lod'")
        self.refused("convert", stdin=text + "0 2 {'weight': 'x'}\n", saying="not a number")
        self.refused("convert", stdin=text + "0 2 {'weight': 1", saying="no dictionary")

    def test_weights_in_a_wrong_form_are_not_passed_over(self):
        for cell in "{w} kB", '"$1,20{w}"', '"1,234,56{w}"':
            text = lines(table("from,to,size", "{u},{v}," + cell))
            self.refused("convert", stdin=text, saying="not a number")
        text = lines(table("from,to,weight", "{u},{v},heavy"))
        self.refused("convert", stdin=text, saying="'heavy' is not a number")

    def test_a_table_that_cannot_be_square_is_an_edge_list(self):
        rng = random.Random(1)
        for header in "", "rank peer volume calls\n":
            for count in 2, 3, 5, 6, 9:
                rows = [(2 * v, v + 9, rng.randint(1, 9), 7) for v in range(count)]
                text = header + "".join("{} {} {} {}\n".format(*row) for row in rows)
                self.assertEqual(self.read(text)[1], {(u, v): w for u, v, w, _ in rows})

    def test_a_matrix_that_lost_a_row_or_a_column_is_refused(self):
        for n in 3, 4, 5, 9:
            cells = [[str((i != j) * (1 + (i + j) % 4)) for j in range(n)] for i in range(n)]
            for labels in list("abcdefghi"[:n]), [str(i) for i in range(n)], None:
                rows = cells
                if labels:
                    rows = [["", *labels]] + [[a, *r] for a, r in zip(labels, cells, strict=True)]
                elif n < 5:
                    continue  # three columns of numbers are an edge list
                for cut in rows[:-1], [row[:-1] for row in rows]:
                    text = "".join(",".join(row) + "\n" for row in cut)
                    with self.subTest(text):
                        self.refused("convert", stdin=text, saying=[])

    def test_vertices_may_have_the_names_of_roles(self):
        for text, n in [
            (",source,target / source,0,1 / target,1,0", 2),
            ("node1 node2 5 / node2 node3 1", 3),
            ("node1 node2 / node3 node4", 4),
            ("src_0,dst_0,src_1,dst_1 / 0,1,0,0 / 1,0,1,0 / 0,1,0,1 / 0,0,1,0", 4),
            ("u v / v w / w u", 3),
            ("source,target,weight / source,a,1 / a,target,1", 3),
            ("u,v,w,x / 0,1,0,0 / 1,0,1,0 / 0,1,0,1 / 0,0,1,0", 4),
        ]:
            with self.subTest(text):
                self.assertEqual(self.read(lines(text))[0], n)


class Names(Reading):
    def labels(self, text, *options):
        self.pairs = self.read(text, "--labels", "labels", *options)[1]
        return (self.folder / "labels").read_text().splitlines()

    def test_names_may_look_like_numbers(self):
        text = lines("Source,Target,weight / Ada,Bo,3 / Bo,Nan,1 / Inf,Ada,2")
        self.assertEqual(self.labels(text), ["Ada", "Bo", "Inf", "Nan"])
        self.assertEqual(self.pairs, {(0, 1): 3, (1, 3): 1, (0, 2): 2})
        text = lines("Nan Ada / Ada 007 / Bo 7 / Bo 1e3 / Ada Bo / Bo Cy")
        self.assertEqual(self.labels(text), ["007", "1e3", "7", "Ada", "Bo", "Cy", "Nan"])
        text = lines(",Nan,Bo,Inf / Nan,0,1,0 / Bo,1,0,2 / Inf,0,2,0")
        self.assertEqual(self.labels(text), ["Nan", "Bo", "Inf"])

    def test_ids_that_cannot_be_ranks_are_labels(self):
        for ids in [42421728, 53017091, 53018397], [5, 107724, 9876543210], [7, 10**20, 10**20 + 1]:
            text = "u,v,key\n{2},{1},0\n{1},{0},0\n".format(*ids)
            self.assertEqual(self.labels(text), [str(i) for i in ids])
            self.assertEqual(self.pairs, {(0, 1): 1, (1, 2): 1})
            self.assertIn("too large for ranks", self.said)
        self.refused("convert", stdin="1 2000000000\n1 2\n1 0\n", saying=[":1:", "past the limit"])

    def test_a_quoted_cell_may_hold_line_breaks(self):
        text = lines('source,target,bytes / "ocean / x",ice,15 / ice,land,25')
        for ending in "\n", "\r\n":
            self.assertEqual(self.labels(text.replace("\n", ending)), ["ice", "land", "ocean x"])
            self.assertEqual(self.pairs, {(0, 2): 15, (0, 1): 25})
        out = io.StringIO()
        rows = [(v, v + 1, 'a "b"\n\n# c\n1,2,' * (v % 3)) for v in range(9000)]
        csv.writer(out).writerows([("u", "v", "name"), *rows])
        self.assertEqual(self.read(out.getvalue())[1], {(u, v): 1 for u, v, _ in rows})
        self.refused("convert", stdin='u,v,name\n0,1,a\n1,2,"b\n2,3,c\n', saying=[":3:", "quote"])

    def test_a_header_of_unknown_names_above_names(self):
        text = lines("person,friend / a,b / b,c")
        self.read(text)
        self.assertIn("--columns 'person,friend'", self.said)
        self.assertEqual(self.labels(text, "--columns", "person,friend"), ["a", "b", "c"])


class Konect(Reading):
    def test_ids_count_from_1(self):
        for text, pairs in [
            ("% sym unweighted / % 4 4 4 / 1 2 / 2 3 / 3 4 / 4 1", RING),
            ("% asym positive / 1\t2 5 900 / 2 3 / 3 4 5 901 / 4 1 2 902", WEIGHTED),
            ("% sym posweighted / 1,2,5 / 2,3,1 / 3,4,5 / 4,1,2", WEIGHTED),
            ("% asym signed / 1 2 -1 / 2 3 +1 / 3 4 -1 / 4 1 1", RING),
            ("% sym unweighted / 0 1 / 1 2 / 2 3 / 3 0", RING),
        ]:
            for options in [], ["--relabel"], ["--input-format", "edgelist"]:
                with self.subTest(text=text, options=options):
                    self.assertEqual(self.read(lines(text), *options), (4, pairs))
                    self.assertNotIn("warning", self.said)

    def test_the_two_kinds_of_a_bipartite_graph_stay_apart(self):
        text = lines("% bip unweighted / % 3 3 2 / 1 1 / 1 2 / 2 2")
        for options in [], ["--relabel"]:
            self.assertEqual(self.read(text, *options), (5, {(0, 3): 1, (0, 4): 1, (1, 4): 1}))
        done = self.mapctl("partition", "--method", "kmeans", "--format", "parts", stdin=text)
        self.assertIn("3 rows, 2 columns", done.stderr)
        self.refused("convert", stdin=text + "0 1\n", saying="count from 1")
