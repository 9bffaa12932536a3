"""Sizes past the limits cost little memory, and graphs of extreme shapes get right answers."""

import json
import math
import struct
from collections import Counter

from harness import MAPCTL, SANITIZED, Case
from reading import archive, npy, sparse
from shapes import SHAPES, write_edges

LINE_MEGABYTES = 150  # a buffer that doubles, of which a line fills 64 MiB
MARKET = "%%MatrixMarket matrix "
GMSH = "$MeshFormat\n"
STREAM = "mapctl-clusters 1\nclusters {0}\nweights 64\nvertices {0}\n"
CLUSTER = "version: 1\nkinds: {{k: {}}}\nhosts: [{{names: '{}'}}]\n"
EVAL = "eval pair.edges --hierarchy 4 --threads 1"


def npy_header(n):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': ({n}, {n})}}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header


class Bounded(Case):
    def setUp(self):
        super().setUp()
        self.write("pair.edges", "0 1 1\n")

    def refused_within(self, megabytes, command, saying, source=":", status=1, env=None):
        """The bound counts what is allocated, touched or not. Sanitizers need more than that."""
        bound = ":" if SANITIZED else f"ulimit -d {megabytes * 1000}"
        script = f'({source}) 2>/dev/null | ({bound} && exec "$0" {command})'
        done = self.execute("sh", "-c", script, MAPCTL, status=status, env=env)
        self.assertEqual(done.stdout, "")
        self.assertIn(saying, done.stderr)
        self.assertNotIn("out of memory", done.stderr)


class Claims(Bounded):
    def test_a_header_allocates_nothing_on_either_side_of_the_limit(self):
        for n in (2000000000, 100000000):
            for name, content in {
                "a.graph": f"{n} 1\n2\n1\n",
                "loads.graph": f"{n} 250000000 011 64\n",
                "a.grf": f"0\n{n} 2\n0 111\n",
                "a.mtx": f"{MARKET}coordinate real general\n{n} {n} 500000000\n1 {n} 1\n",
                "dense.mtx": f"{MARKET}array real symmetric\n{n} {n}\n1\n",
                "a.npy": npy_header(n),
                "a.clusters": STREAM.format(n),
                "a.col": f"p edge {n} 250000000\nn {n} 1\ne 1 {n}\n",
                "out.a": f"% bip unweighted\n% 1 {n} {n}\n1 1\n",
                "a.mesh": f"{n} 1\n1 1 2 100000000\n",
                "a.msh": f"{GMSH}2.2 0 8\n$EndMeshFormat\n$Nodes\n{n}\n1 0 0 0\n",
                "b.msh": f"{GMSH}4.1 0 8\n$EndMeshFormat\n$Elements\n{n} {n} 1 1\n3 1 4 {n}\n",
                "edges.npy": npy([[0, 1]], "<i8", "q", shape=(2, 5 * n)),
                "a.npz": sparse("csr", [n, n], indptr=[0, 1], indices=[0], data=[1]),
                "b.npz": sparse("coo", [2, 2], row=[0], col=[1], data=npy([[1]], shape=(5 * n,))),
            }.items():
                with self.subTest(name=name, n=n):
                    self.write(name, content)
                    self.refused_within(20, f"convert {name}", name)

    def test_a_graph_past_the_limits_is_sent_to_mapctl_mpi(self):
        for content in "2000000000 1 001\n", "5 3000000000 001\n", npy([[0]], shape=(2, 10**10)):
            self.write("a", content)
            self.refused_within(20, "partition a", "mapctl-mpi partition")

    def test_an_id_past_the_limit_allocates_nothing(self):
        for source, command in [
            ("echo 0 2000000000 1", "convert --input-format edgelist"),
            (r"printf ',0,2000000000\n0,0,1\n'", "convert --input-format matrix"),
            (r"printf '2 1\n2000000000\n1\n'", "convert --input-format metis"),
            ("echo 2000000000 localhost 0 0", f"{EVAL} --mapping -"),
            ("echo 0 localhost 0-2000000000 0", f"{EVAL} --mapping -"),
            ("echo rank 0=localhost slot=0-2000000000", f"{EVAL} --mapping -"),
            ("echo 0-2000000000,1", f"{EVAL} --mapping -"),
            (r"printf '0\n2000000000\n'", "eval pair.edges --parts -"),
            (r"printf '# mapctl table 1\n# ranks 2000000000\n'", f"{EVAL} --mapping -"),
        ]:
            with self.subTest(source):
                self.refused_within(20, command, "stdin:", source)

    def test_a_machine_past_a_limit_allocates_nothing_for_its_cores(self):
        for content in [
            CLUSTER.format("{cpus: 0-1}", "n[1-2000000000]"),
            CLUSTER.format("{cpus: 0-2000000000}", "n"),
            CLUSTER.format("{cpus: 0-16777215}", "n[1-2]"),
            CLUSTER.format("{cpus: 0-1023}", "n[1-1000000]"),
            CLUSTER.format("{cpus: 0-16}", "n[1-1000000]"),
            CLUSTER.format("'package:1000 core:1000 pu:1000'", "n"),
            "tleaf 2 65536 1 65536 1\n",
            "tleaf 2 8000000 1 2 1\n",
            "sub 16777216 0\n",
        ]:
            with self.subTest(content):
                self.write("machine", content)
                self.refused_within(20, "topology --topology machine", "machine:")

    def test_options_past_a_limit(self):
        huge = 2000000000
        for command, saying, status in [
            (f"convert pair.edges --ranks {huge}", "100000000", 2),
            (f"partition pair.edges -k {huge}", str(huge), 2),
            (f"map pair.edges --hierarchy 4 --cores-per-rank {huge}", str(huge), 2),
            (f"map pair.edges --hierarchy 4 --keep-free 0-{huge}", "16777216", 2),
            (f"map pair.edges --hierarchy 4 --threads {huge}", "1024", 2),
            (f"topology --hierarchy 4 --nodes {huge}", "1048576", 2),
            ("topology --hierarchy 17 --nodes 1000000", "16777216", 1),
            ("topology --topology 'core:17 pu:1' --hosts 'n[1-1000000]'", "16777216", 1),
            ("pattern stencil --dims 2000x1000x1000", "100000000", 2),
            ("pattern stencil --dims 400x400x400 --corners", "250000000", 2),
            ("pattern alltoall --ranks 100000000", "250000000", 2),
            ("pattern pencil --dims 10000x10000", "250000000", 2),
        ]:
            with self.subTest(command):
                self.refused_within(100, command, saying, status=status)

    def test_an_allocation_past_a_limit(self):
        for env in [
            {"SLURM_JOB_NODELIST": "n[1-2000000000]"},
            {"SLURM_JOB_NODELIST": "n1", "SLURM_TASKS_PER_NODE": "1(x2000000000)"},
        ]:
            with self.subTest(env):
                self.refused_within(20, "topology --hierarchy 4", "SLURM_", env=env)


class EndlessStreams(Bounded):
    def test_an_endless_line(self):
        for command in (
            "convert",
            f"{EVAL} --mapping -",
            "eval pair.edges --parts -",
            "topology --hierarchy 4 --network -",
            "topology --topology -",
        ):
            with self.subTest(command):
                self.refused_within(LINE_MEGABYTES, command, "limit", r"tr '\0' 1 < /dev/zero")

    def test_more_lines_than_were_declared(self):
        for head, line, command in [
            ("2 1 001", "2 1", "convert"),
            (MARKET + r"coordinate real general\n2 2 1", "1 2 1", "convert"),
            (r"0\n2 2\n0 000", "1 1", "convert --input-format scotch"),
            (r"mapctl-clusters 1\nclusters 1\nweights 0\nvertices 2", "0", "convert"),
            ("p edge 2 1", "e 1 2", "convert"),
            ("2", "1 2 3", "convert --input-format mesh"),
            ("0", "0", f"{EVAL} --mapping -"),
            ("0", "0", "eval pair.edges --parts -"),
        ]:
            with self.subTest(head):
                source = f"printf '%b\\n' '{head}'; yes -- '{line}'"
                self.refused_within(100, command, "stdin:", source)

    def test_a_document_that_is_held_whole(self):
        for head, line, command in [
            ('{"version": 1, "placement": [', "{},", f"{EVAL} --mapping -"),
            ("hosts:", "- a", "topology --topology -"),
            ("<topology>", "<object>", "topology --topology -"),
        ]:
            with self.subTest(head):
                self.refused_within(100, command, "limit", f"echo '{head}'; yes -- '{line}'")

    def test_a_small_gzip_file_is_refused_by_what_it_unpacks_to(self):
        pack = "head -c 70000000 /dev/zero | tr '\\0' 1 | gzip -1 > a.gz"
        self.execute("sh", "-c", pack)
        self.refused_within(LINE_MEGABYTES, "convert a.gz", "limit of 64 MiB")

    def test_an_archive_is_unpacked_no_further_than_its_arrays_say(self):
        self.write("a.npz", archive({"edge_index.npy": npy([[0], [1]]) + bytes(40 << 20)}))
        self.refused_within(20, "convert a.npz", "more data follows")


class Shapes(Case):
    RANKS = 96

    def graphs(self):
        for shape in SHAPES:
            edges = list(shape(self.RANKS))
            yield shape.__name__, write_edges(self.folder / "a.edges", edges), edges

    def test_every_strategy_places_every_shape(self):
        def cost(edges, core):
            def distance(a, b):
                return 100 if a // 16 != b // 16 else 10 if a // 8 != b // 8 else a != b

            return math.fsum(weight * distance(core[u], core[v]) for u, v, weight in edges)

        machine = ("--hierarchy", "7:2:8", "--distances", "100:10:1", "--format", "list")
        for name, path, edges in self.graphs():
            for strategy in ("auto", "multisection", "treematch", "packed", "round-robin"):
                with self.subTest(shape=name, strategy=strategy):
                    done = self.mapctl("map", path, *machine, "--strategy", strategy)
                    core = [int(line) for line in done.stdout.split()]
                    self.assertEqual(len(set(core) & set(range(112))), self.RANKS)
                    if strategy != "round-robin":
                        self.assertLessEqual(cost(edges, core), cost(edges, range(self.RANKS)))
                    self.write("list", done.stdout)
                    done = self.mapctl(
                        "eval", path, *machine[:4], "--mapping", "list", "--format", "json"
                    )
                    score = json.loads(done.stdout)
                    self.assertTrue(math.isclose(score["cost"], cost(edges, core), rel_tol=1e-11))
                    self.assertLessEqual(score["lower_bound"], score["cost"])

    def test_every_method_divides_every_shape(self):
        for name, path, edges in self.graphs():
            for method in ("kway", "recursive", "kmeans"):
                with self.subTest(shape=name, method=method):
                    options = ("-k", 6, "--imbalance", 0, "--method", method, "--format", "parts")
                    parts = self.write("parts", self.mapctl("partition", path, *options).stdout)
                    part = parts.read_text().split()
                    self.assertEqual(list(Counter(part).values()), [16] * 6)
                    done = self.mapctl("eval", path, "--parts", parts, "--format", "json")
                    cut = math.fsum(weight for u, v, weight in edges if part[u] != part[v])
                    self.assertTrue(
                        math.isclose(json.loads(done.stdout)["cut"], cut, rel_tol=1e-11)
                    )
