"""Ranks that differ, by example. tests/unit/test_needs.c draws them at random."""

import json
from collections import Counter

from placements import GPU_NODE, MapCase, groups, path, printed_costs, read_table

FOUR = "--topology", "pack:2 l3:2 core:8 pu:1", "--hosts", "a,b,c,d"
COUPLED = "--need", "0-15:cores=4", "--need", "0:memory=200GB"
CLUSTER = """version: 1
kinds:
  thin: "pack:2 [numa(memory=64000000000)] l3:2 core:8 pu:1"
  fat: "pack:2 [numa(memory=128000000000)] l3:2 core:8 pu:1"
hosts:
  - {names: "a,b", kind: thin}
  - {names: c, kind: fat}
  - {names: d, kind: thin}
"""


def grid(side, first=0, weight=1):
    ranks = range(side * side)
    pairs = [(v, v + 1) for v in ranks if (v + 1) % side] + [(v, v + side) for v in ranks[:-side]]
    return "".join(f"{first + a} {first + b} {weight}\n" for a, b in pairs)


def quartets():
    """Rank v < 16 works with three ranks of its own, and all of them lie on a weak ring."""
    own = "".join(f"{v} {16 * k + v} 100\n" for v in range(16) for k in (1, 2, 3))
    return own + "".join(f"{v} {(v + 1) % 64} 1\n" for v in range(64))


class Needs(MapCase):
    def setUp(self):
        super().setUp()
        self.cluster_file = "--topology", self.write("cluster.yaml", CLUSTER)

    def assert_apart(self, table):
        taken = [(row.host, core) for row in table for core in row.cores]
        self.assertEqual(len(taken), len(set(taken)))

    def test_a_coupled_model(self):
        done = self.map(quartets(), *self.cluster_file, *COUPLED)
        table = read_table(done.stdout)
        self.assert_apart(table)
        self.assertEqual([len(row.cores) for row in table], [4] * 16 + [1] * 48)
        self.assertEqual(table[0].host, "c")
        for v in range(16):
            self.assertEqual(len({core // 8 for core in table[v].cores}), 1)
            self.assertEqual({table[v + 16 * k].host for k in range(4)}, {table[v].host})
        cost, default = printed_costs(done)
        self.assertLess(cost, default / 10)

    def test_packings_with_next_to_no_room(self):
        needs = "--need=0-102:cores=3", "--need=103-185:cores=6", "--need=186-291:cores=2"
        table = read_table(self.map(path(292), "--hierarchy", "16:2:32", *needs).stdout)
        self.assert_apart(table)
        self.assertEqual([len(row.cores) for row in table], [3] * 103 + [6] * 83 + [2] * 106)

        host = "pack:2 [numa(memory=64000000000)] core:16 pu:1"
        needs = "0-50:memory=30GB", "51-153:memory=1GB", "154-251:cores=3,memory=4GB"
        options = [f"--need={need}" for need in needs]
        table = read_table(self.map(path(252), "--topology", host, "--nodes=16", *options).stdout)
        self.assert_apart(table)
        memory = Counter()
        for row, gigabytes in zip(table, [30] * 51 + [1] * 103 + [4] * 98, strict=True):
            memory[row.host] += gigabytes
        self.assertLessEqual(max(memory.values()), 128)

    def test_the_rest_is_mapped_as_well_as_without_needs(self):
        machine = "--hierarchy", "2:2:4:16", "--hosts", "a,b,c,d"
        free = printed_costs(self.map(grid(16), *machine))[0]
        for need in ("0:host=d", "100:host=a", "0-1,16:host=c"):
            cost = printed_costs(self.map(grid(16), *machine, "--need", need))[0]
            self.assertLess(cost, 1.05 * free, need)

    def test_the_default_order(self):
        def hosts(*needs):
            options = [f"--need={need}" for need in needs]
            table = self.table(
                path(6), "--hierarchy=4:4", "--hosts=a,b,c,d", "--strategy=packed", *options
            )
            return "".join(row.host for row in table)

        self.assertEqual(hosts("4-5:cores=3"), "aaaabc")
        self.assertEqual(hosts("1:cores=4"), "abcccc")
        self.assertEqual(hosts("0:alone"), "abbbbc")
        self.assertEqual(hosts("2:host=d", "0:cores=2"), "aadabb")

    def test_alone_and_named(self):
        table = self.table(grid(6), *FOUR, "--need", "0,7:alone", "--need", "7:host=a.site")
        counts = Counter(row.host for row in table)
        self.assertEqual((counts[table[0].host], counts["a"], table[7].host), (1, 1, "a"))
        self.assertEqual(self.table(path(2), "--hierarchy=2:2", "--need=0:host=+n1")[0].host, "+n1")

    def test_memory_adds_up_on_a_host(self):
        table = self.table(grid(4), *self.cluster_file, "--need", "0-9:memory=60GB")
        self.assertEqual(Counter(row.host for row in table[:10]), {"a": 2, "b": 2, "c": 4, "d": 2})

    def test_memory_is_what_slurm_grants(self):
        job = {"SLURM_JOB_NODELIST": "c", "SLURM_JOB_CPUS_PER_NODE": "32"}
        for grant in (
            {"SLURM_MEM_PER_NODE": "65536"},
            {"SLURM_MEM_PER_CPU": "2048"},
            {"SLURM_MEM_PER_CPU": "2G"},
        ):
            options = *self.cluster_file, "--need", "0:memory=65G"
            self.map_refused(path(2), *options, env=job | grant, saying=("65 GiB", "64 GiB"))

    def test_gpus(self):
        machine = "--topology", GPU_NODE, "--nodes", 2
        done = self.map(path(6), *machine, "--need", "0,5:gpus=2,cores=3", "--need", "2:gpus=1")
        table = read_table(done.stdout)
        self.assertEqual([row.gpu is not None for row in table], [1, 0, 1, 0, 0, 1])
        for row in (table[0], table[5]):
            self.assertEqual(row.gpu, "nvidia:2,3" if row.cores[0] < 4 else "nvidia:0,1")
        done = self.map(path(2), *machine, "--need", "0:gpus=4", "--format", "json")
        self.assertEqual(json.loads(done.stdout)["placement"][0]["gpus"], [0, 1, 2, 3])

    def test_shared_gpus_leave_out_those_that_are_needed(self):
        needs = "--need", "0:gpus=1", "--need", "7:gpus=0"
        table = self.table(path(8), "--topology", GPU_NODE, "--gpus", *needs)
        counts = Counter(row.gpu for row in table)
        self.assertEqual((counts[table[0].gpu], table[7].gpu), (1, None))
        self.assertEqual([counts[row.gpu] for row in table[1:7]], [2] * 6)

    def test_no_host_has_an_idle_gpu_while_another_shares(self):
        options = "--topology", GPU_NODE, "--hosts", "a,b,c", "--gpus", "--need", "0:cores=3,host=c"
        counts = Counter((row.host, row.gpu) for row in self.table(grid(4), *options))
        self.assertEqual(sorted(counts.values()), [1] * 8 + [2] * 4)

    def test_on_a_torus(self):
        machine = "--hierarchy", 4, "--network", "torus:5x4"
        done = self.map(grid(8), *machine, "--need", "9:host=+n7,cores=2", "--need", "63:alone")
        table = read_table(done.stdout)
        self.assert_apart(table)
        self.assertEqual(
            (table[9].host, [row.host for row in table].count(table[63].host)), ("+n7", 1)
        )
        self.assertLess(*printed_costs(done))

    def test_ranks_keep_their_own_cores_while_others_share(self):
        table = self.table(path(9), "--hierarchy=2:3", "--oversubscribe", "--need=0:cores=2")
        sharing = groups((row.host, *row.cores) for row in table)
        self.assertEqual(sorted(map(len, sharing)), [1, 2, 2, 2, 2])
        self.assert_apart([table[ranks[0]] for ranks in sharing])

    def test_a_packing_that_no_greedy_order_finds(self):
        sizes = (5, 5, 4, 4, 3, 3, 3, 3)  # 5+5, 4+3+3 and 4+3+3
        needs = [f"--need={v}:cores={cores}" for v, cores in enumerate(sizes)]
        self.assert_apart(self.table(path(8), "--hierarchy", "3:10", *needs))

    def test_as_typed(self):
        for need in ("0-6:2:cores=2", "0, 2,4 ,6: CORES = 2", "0-7:2:cores=2,cores=2"):
            table = self.table(path(8), *FOUR, "--need", need)
            self.assertEqual([len(row.cores) for row in table], [2, 1] * 4, need)

    def test_refusals_name_the_numbers(self):
        gpus = "--topology", GPU_NODE, "--nodes", 2
        for machine, needs, saying in (
            (FOUR, "8:alone", ("rank 8", "8 ranks")),
            (FOUR, "0:cores=33", ("rank 0", "33 cores", "32 cores")),
            (FOUR, "0-7:cores=17", ("136 cores", "128 cores")),
            (FOUR, "0-4:cores=17", ("5 ranks", "17 cores each", "only 4")),
            (FOUR, "0-3:cores=20 4:cores=13", ("96 cores", "128 cores", "however")),
            (FOUR, "0:host=x", ("'x'", "4 host")),
            (FOUR, "0-2:host=a,cores=11", ("3 ranks", "33 cores", "'a'", "32 cores")),
            (FOUR, "0-1:host=a 1:alone", ("rank 1", "2 ranks")),
            (FOUR, "0-3:alone", ("4 rank", "4 host")),
            (FOUR, "0:alone 1-7:cores=14", ("98 cores", "96 cores")),
            (FOUR, "0-3:cores=2 3:cores=4", ("rank 3", "cores=2", "cores=4")),
            (FOUR, "0:host=a 0:host=b", ("host=a", "host=b")),
            (FOUR, "0:memory=1G", ("1 GiB", "description")),
            (FOUR, "0:gpus=1", ("1 GPU", "0 GPUs")),
            ((*FOUR, "--ranks-per-host=2"), "0:alone", ("7 ranks", "only 6")),
            ((*FOUR, "--ranks-per-host=2"), "0-2:host=a", ("3 ranks", "2 ranks")),
            ((*FOUR, "--keep-hosts"), "0:host=b", ("rank 0 on 'b'", "rank 1 on 'a'")),
            ((*FOUR, "--format=cray"), "0:cores=2", "needs"),
            (self.cluster_file, "0:memory=300GB", ("300 GB", "256 GB")),
            (self.cluster_file, "0-1:memory=200GB", ("2 ranks", "200 GB", "only 1")),
            (gpus, "0-7:gpus=2", ("16 GPUs", "8 GPUs")),
        ):
            options = [f"--need={need}" for need in needs.split()]
            self.map_refused(path(8), *machine, *options, saying=saying)

    def test_what_cannot_be_read(self):
        for need, saying in {
            "cores=2": "no ':'",
            ":cores=2": "no rank",
            "3-1:cores=2": "'3-1'",
            "0-9:0:cores=2": "'0-9:0'",
            "0:": "unknown key",
            "0:core=2": "did you mean 'cores'",
            "0:cores": "needs a value",
            "0:cores=0": "from 1",
            "0:gpus=-1": "from 0",
            "0:alone=no": "no value",
            "0:memory=64000": "unit",
            "0:memory=2X": "'2X'",
            "0:host=n[1-2]": "one host",
            "0:host=$(id)": "$(id)",
        }.items():
            self.map_refused(path(2), *FOUR, "--need", need, saying=("--need", saying), status=2)
