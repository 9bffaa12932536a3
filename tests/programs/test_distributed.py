"""`mapctl-mpi partition` under a real mpirun. Every result is recounted here."""

import json
import os
import random
import re
import struct
import unittest
from collections import Counter

from harness import MAPCTL, ROOT, SANITIZED, Case, needs
from partitions import cut_of, grid, lines, metis_graph, most_allowed
from tables import options as options_of

PROGRAM = MAPCTL.with_name("mapctl-mpi")
STARVE = MAPCTL.parent / "tests/starve.so"
OPEN_MPI = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "HWLOC_COMPONENTS": "-gl",
    "ASAN_OPTIONS": "detect_leaks=0",
}
# Each process notes its own status, and mpirun sees success: it would end the others otherwise.
NOTE_STATUS = ("sh", "-c", '"$@"; echo $? >> statuses', "sh")


def plain_graph(n, arcs):
    rows = [[] for _ in range(n)]
    for u, v, _ in arcs:
        rows[u].append(v + 1)
        rows[v].append(u + 1)
    return f"{n} {len(arcs)}\n" + "".join(" ".join(map(str, row)) + "\n" for row in rows)


def npy(values, shape, code="<q", by_column=False):
    descr = f"{code[0]}i{struct.calcsize(code)}"
    head = f"{{'descr': '{descr}', 'fortran_order': {by_column}, 'shape': {shape}, }}\n".encode()
    data = struct.pack(f"{code[0]}{len(values)}{code[1]}", *values)
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(head)) + head + data


def edge_index(arcs):
    return npy([arc[end] for end in (0, 1) for arc in arcs], (2, len(arcs)))


def social(rng, n):
    """Hubs, and some vertices without edges."""
    pairs = {(int(v * rng.random() ** 3), v) for v in range(1, n - 20) for _ in range(4)}
    return [(u, v, rng.randint(1, 9)) for u, v in sorted(pairs)]


@unittest.skipUnless(PROGRAM.exists(), "needs mapctl-mpi")
@needs("mpirun.openmpi")
class DistributedCase(Case):
    def mpirun(self, processes, *words, status=0, env=None):
        launcher = ("mpirun.openmpi", "--oversubscribe", "--bind-to", "none", "-np", processes)
        return self.execute(
            *launcher, *words, env=OPEN_MPI | (env or {}), status=status, timeout=120
        )

    def partition(self, processes, graph, *options):
        done = self.mpirun(processes, PROGRAM, "partition", self.write("g", graph), *options)
        self.summary = done.stderr
        return [int(word) for word in done.stdout.split()]

    def assert_valid(self, parts, arcs, loads, k, percent=3):
        held = Counter()
        for part, load in zip(parts, loads, strict=True):
            held[part] += load
        self.assertEqual(set(held), set(range(k)))
        self.assertLessEqual(max(held.values()), most_allowed(sum(loads), k, percent))
        if percent == 0:
            self.assertGreaterEqual(min(held.values()), sum(loads) // k)
        self.assertIn(f"cut: {cut_of(arcs, parts)} ", self.summary)

    def assert_all_fail(self, processes, *words, saying, status=1):
        """One message, the same status on all, and no new file."""
        before = {*self.folder.iterdir(), self.write("statuses", "")}
        done = self.mpirun(processes, *words)
        self.assertEqual((self.folder / "statuses").read_text().split(), [str(status)] * processes)
        self.assertEqual(done.stderr.count("mapctl: "), 1, done.stderr)
        self.assertIn(saying, done.stderr)
        self.assertEqual((done.stdout, set(self.folder.iterdir())), ("", before))

    def assert_refused(self, graph, *options, processes=3, **expected):
        self.write("g", graph)
        words = (*NOTE_STATUS, PROGRAM, "partition", "g", "-o", "out", *options)
        self.assert_all_fail(processes, *words, **expected)


class Clusters(DistributedCase):
    def test_any_number_of_processes_and_clusters(self):
        arcs = grid(50, 41)
        graph = plain_graph(2050, arcs)
        cases = [(1, 5, 3), (2, 2, 0), (3, 1, 3), (3, 16, 0), (5, 2, 3), (4, 5, 1), (3, 2050, 3)]
        for processes, k, percent in cases:
            with self.subTest(processes=processes, k=k):
                parts = self.partition(processes, graph, "-k", k, "--imbalance", percent)
                self.assert_valid(parts, arcs, [1] * 2050, k, percent)

    def test_more_processes_than_vertices_or_no_edges(self):
        for n, arcs in ((3, [(0, 1, 1)]), (3000, [])):
            self.assert_valid(self.partition(4, plain_graph(n, arcs), "-k", 3), arcs, [1] * n, 3)

    def test_planted_groups_are_found(self):
        rng = random.Random(1)
        name = rng.sample(range(1200), 1200)
        inside = [(u, v, 50) for g in range(12) for u, v, _ in grid(10, 10, first=100 * g)]
        between = [(v, (v + 100) % 1200, 1) for v in range(0, 1200, 7)]
        arcs = [(name[u], name[v], w) for u, v, w in inside + between]
        parts = self.partition(5, metis_graph(arcs, [[1]] * 1200), "-k", 12)
        self.assertLessEqual(cut_of(arcs, parts), 1.5 * len(between))

    def test_vertex_weights(self):
        rng = random.Random(2)
        arcs = social(rng, 1500)
        kinds = {
            "past 32 bits": [rng.randrange(2**40) for _ in range(1500)],
            "a few heavy ones side by side": [900] * 6 + [3] * 1494,
            "mostly zero": [int(v % 50 == 0) for v in range(1500)],
        }
        for name, loads in kinds.items():
            with self.subTest(name):
                parts = self.partition(4, metis_graph(arcs, [[x] for x in loads]), "-k", 10)
                self.assert_valid(parts, arcs, loads, 10)

    def test_a_machine_and_the_quotient(self):
        arcs = grid(48, 48)
        graph = plain_graph(2304, arcs)
        machine = ("--hierarchy", "2:3:2", "--distances", "100:10:1")
        parts = self.partition(5, graph, *machine, "--quotient", "q.graph")
        self.assert_valid(parts, arcs, [1] * 2304, 12)
        ends = [(parts[u], parts[v]) for u, v, _ in arcs if parts[u] != parts[v]]
        cost = sum(100 if a // 6 != b // 6 else 10 if a // 2 != b // 2 else 1 for a, b in ends)
        self.assertIn(f"cost on the machine: {cost}\n", self.summary)
        plain = self.mapctl("partition", "g", *machine, "--input-format=metis", "--format=json")
        self.assertLessEqual(cost, 1.25 * json.loads(plain.stdout)["cost"])
        rows = [row.split() for row in (self.folder / "q.graph").read_text().splitlines()[1:]]
        written = {
            (a, int(b) - 1): int(weight)
            for a, row in enumerate(rows)
            for b, weight in zip(row[::2], row[1::2], strict=True)
        }
        self.assertEqual(written, Counter(ends + [(b, a) for a, b in ends]))
        self.mapctl("map", "q.graph", *machine)

    def test_hops_count_on_a_ring_of_hosts(self):
        arcs = [(u, v, 50) for g in range(8) for u, v, _ in grid(20, 10, first=200 * g)]
        arcs += [(v, (v + 600) % 1600, 1) for v in range(0, 1600, 200)]
        machine = ("--topology", "core:1 pu:1", "--network", "torus:8", "--distances", "host=1")
        parts = self.partition(3, metis_graph(arcs, [[1]] * 1600), *machine)
        self.assert_valid(parts, arcs, [1] * 1600, 8)
        apart = [(w, abs(parts[u] - parts[v])) for u, v, w in arcs]
        cost = sum(w * min(hops, 8 - hops) for w, hops in apart)
        self.assertIn(f"cost on the machine: {cost}\n", self.summary)

    def test_a_time_limit_still_gives_valid_clusters(self):
        arcs = grid(60, 60)
        options = ("-k", 30, "--effort", "strong", "--time-limit", 0.001)
        self.assert_valid(
            self.partition(3, plain_graph(3600, arcs), *options), arcs, [1] * 3600, 30
        )


class Files(DistributedCase):
    def test_a_graph_as_users_save_it(self):
        graph = plain_graph(920, grid(30, 30))
        expected = self.partition(3, graph, "-k", 6)
        self.assertEqual(self.partition(3, graph, "-k", 6, "--threads", 2), expected)
        noted = "\ufeff% a title\n\n" + graph.replace("\n", " \n%\n") + "\n\n"
        for text in (noted.replace("\n", "\r\n"), graph.replace("\n", "\r")):
            self.assert_valid(self.partition(3, text, "-k", 6), grid(30, 30), [1] * 920, 6)

    def test_arrays_in_every_layout(self):
        rng = random.Random(3)
        arcs = [(u, v, 1) for u, v, _ in social(rng, 900)]
        arcs += [(v, u, 1) for u, v, _ in arcs[::3]] + [(5, 5, 1)]
        pairs = [arc[end] for arc in arcs for end in (0, 1)]
        layouts = [
            edge_index(arcs),
            npy(pairs, (len(arcs), 2), ">i"),
            npy(pairs, (2, len(arcs)), "<h", by_column=True),
        ]
        loads = [rng.randrange(9) for _ in range(900)]
        self.write("w.txt", "weight\r\n" + "".join(f"{load:.3e}\r\n" for load in loads))
        self.write("w.npy", npy(loads, (900,)))
        for array, weights in zip(layouts, ("w.txt", "w.npy", "w.txt"), strict=True):
            parts = self.partition(3, array, "-k", 7, "--ranks", 900, "--vertex-weights", weights)
            self.assert_valid(parts, arcs, loads, 7)

    def test_ids_past_32_bits(self):
        """They agree in their lower 32 bits, and would all be one vertex if those were cut off."""
        arcs = grid(40, 40)
        array = edge_index([(u << 32 | 7, v << 32 | 7) for u, v, _ in arcs])
        self.assert_valid(self.partition(4, array, "-k", 8, "--relabel"), arcs, [1] * 1600, 8)
        self.assert_refused(array, saying=f"the ids go up to {1599 << 32 | 7}")

    def test_counts_past_32_bits(self):
        self.assert_refused("5000000000 9000000000\n4999999999\n", saying="header's 5000000000")
        self.assert_refused(f"2 {2**32 + 1}\n2\n1\n", saying=f"promises {2**32 + 1} edges")
        self.assert_refused(edge_index([(0, 1)] * 3), "--ranks", 2**33, saying="more processes")

    def test_offsets_past_32_bits(self):
        """A file with a hole: the second ends start 8 GiB in, and the first of them is at fault."""
        with self.write("g", npy([], (2, 2**30))).open("r+b") as file:
            start = file.seek(0, os.SEEK_END)
            file.seek(start + 8 * 2**30)
            file.write(struct.pack("<q", -7))
            file.truncate(start + 16 * 2**30)
        words = (*NOTE_STATUS, PROGRAM, "partition", "g")
        self.assert_all_fail(1, *words, saying=f"cannot be -7, as item {2**30} is")


class Failures(DistributedCase):
    def test_bad_input_on_any_process(self):
        good = plain_graph(400, grid(20, 20)).splitlines()

        def changed(number, text):
            return "\n".join([*good[: number - 1], text, *good[number:]]) + "\n"

        cases = [
            (changed(390, "3 x"), "g:390: "),
            (changed(200, good[199] + " 7"), "g:200: vertex 199 lists 7, which does not list it"),
            (changed(2, "2 21 2"), "g:2: vertex 1 lists 2 twice"),
            ("\n".join([*good, "1"]), "g:402: more than the header's 400 vertices"),
            (lines("2 1 1 / 2 5 / 1 6"), "at its other end"),
            (lines("2 1 10 / 1 2 / 99 1"), "vertex 1 weighs 99"),
            (lines("3 0 10 / 2 / 2 / 2"), "found no clusters"),
            (lines("2 0 10 2 / 1 1 / 1 1"), "only one can be balanced"),
            (edge_index([(0, 1)] * 9)[:-3], "the array takes 144 bytes"),
            (b"\x1f\x8b\x08\0\0\0\0\0", "compressed"),
        ]
        for graph, saying in cases:
            with self.subTest(saying):
                self.assert_refused(graph, saying=saying)

    def test_wrong_calls(self):
        graph = lines("2 1 / 2 / 1")
        self.assert_refused(graph, "--connected", saying="--connected", status=2)
        self.assert_refused(graph, "--quotient", "g", saying="g", status=2)
        self.assert_refused(graph, "-k", 3, saying="3 clusters of 2 vertices")

    def test_a_full_disk(self):
        self.write("g", plain_graph(90000, []))
        words = (PROGRAM, "partition", "g", "--effort", "fast", "-o")
        self.assert_all_fail(3, *NOTE_STATUS, *words, "/dev/full", saying="No space left")
        # MPI itself makes large files, so the limit comes once the output is begun.
        limited = {"LD_PRELOAD": str(STARVE), "STARVE_FILES": "100000"}
        preload = ("env", *(f"{name}={value}" for name, value in limited.items()))
        if STARVE.exists() and not SANITIZED:
            self.assert_all_fail(3, *NOTE_STATUS, *preload, *words, "out", saying="cannot write")

    def starve(self, place, allocation, victims):
        """Returns whether the run got as far as that allocation."""
        self.write("g", metis_graph(grid(24, 24), [[1]] * 576))
        script = (
            f'case $OMPI_COMM_WORLD_RANK in {victims}) export LD_PRELOAD="$0";; esac; exec "$@"'
        )
        words = (PROGRAM, "partition", "g", "-k", 9, "--effort", "fast", "-o", "out")
        env = {"STARVE_IN": place, "STARVE_AT": str(allocation)}
        done = self.mpirun(3, "sh", "-c", script, STARVE, *words, env=env, status=None)
        made = {path.name for path in self.folder.iterdir()} - {"g"}
        for name in made:
            (self.folder / name).unlink()
        if "starved" in made and done.returncode != 0:
            self.assertEqual((done.returncode, made), (1, {"starved"}), done.stderr)
            self.assertEqual(re.findall("mapctl: .*", done.stderr), ["mapctl: out of memory"])
        else:
            self.assertEqual((done.returncode, "out" in made), (0, True), done.stderr)
        return "starved" in made

    @unittest.skipIf(SANITIZED or not STARVE.exists(), "needs starve.so, and no sanitizer")
    def test_one_process_out_of_memory(self):
        self.assertTrue(self.starve("scotch", 30, "1"))
        self.assertTrue(self.starve("scotch", 30, "*"))
        every = os.environ.get("MAPCTL_EVERY_ALLOCATION")
        allocation = 5
        while self.starve("mapctl-mpi", allocation, "1"):
            allocation = allocation + 1 if every else allocation * 5 // 2
        self.assertGreater(allocation, 100)


class Building(Case):
    def test_without_pt_scotch_make_says_so(self):
        words = ("make", "-C", ROOT, f"BUILD={self.folder}", "PTSCOTCH_INCLUDE=/nonexistent")
        self.assertIn(
            "needs MPI and PT-Scotch", self.execute(*words, "mapctl-mpi", status=2).stderr
        )
        self.assertNotIn("mpi/partition", self.execute(*words, "-n", "all").stdout)


class Manual(DistributedCase):
    def test_every_option_is_named(self):
        """Or it is one of the machine's, which `topology` has too."""
        page = (ROOT / "man/mapctl-mpi.1").read_text()
        text = self.mpirun(2, PROGRAM, "partition", "--help").stdout
        self.assertEqual(text.count("usage: mapctl-mpi partition"), 1)
        names = set(re.findall(r"^ .{5}--([\w-]+)", text, re.M)) - {"help"}
        self.assertGreater(len(names), 15)
        self.assertEqual(
            {name for name in names if f"Fl -{name}" not in page} - {*options_of("topology")}, set()
        )
