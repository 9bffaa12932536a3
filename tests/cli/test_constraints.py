"""The constraints of the map command, by example. tests/unit/test_plan.c draws them at random."""

import json
import random
from collections import Counter

from harness import SHARED, needs_shared
from placements import (
    CROSSED,
    GPU_NODE,
    SCRAMBLED,
    TWO_HOSTS,
    MapCase,
    groups,
    path,
    printed_costs,
    read_table,
)


def loaded_ring(loads):
    """In METIS's format, with vertex weights."""
    n = len(loads)
    rows = (f"{load} {(v - 1) % n + 1} {(v + 1) % n + 1}\n" for v, load in enumerate(loads))
    return f"{n} {n} 010\n{''.join(rows)}"


class Constraints(MapCase):
    def cores(self, ranks, *options):
        return sorted(row.cores for row in self.table(path(ranks), *options))

    def test_fewer_ranks_than_cores(self):
        for fill, hosts, cost in (("pack", [[0, 1, 2, 3]], 3), ("spread", [[0, 1], [2, 3]], 12)):
            done = self.map(path(4), "--hierarchy", "2:4", "--distances", "10:1", "--fill", fill)
            self.assertEqual(groups(row.host for row in read_table(done.stdout)), hosts)
            self.assertEqual(printed_costs(done), (cost, cost))

    def test_hybrid_cores(self):
        machine = self.cluster(a="cpus: '0-6', threads: '2,2,1,1,1', speeds: '0,0,1,1,1'")
        done = self.map(path(2), *machine)
        self.assertEqual([row.cpus for row in read_table(done.stdout)], [[0, 5], [1, 6]])
        self.assertNotIn("slower", done.stderr)
        self.assertIn("3 of the 5 ranks run on slower cores", self.map(path(5), *machine).stderr)
        machine = self.cluster(a="cpus: '0-5', speeds: '1,1,1,0,1,0'")
        self.assertEqual(self.cores(3, *machine), [[0], [3], [5]])
        self.assertEqual(self.cores(2, *machine, "--cores-per-rank", 2), [[0, 1], [3, 5]])

    def test_a_rank_stays_in_one_cache_where_it_fits(self):
        options = ("--topology", "l3:3 core:4 pu:1", "--cores-per-rank", 3)
        whole = [[0, 1, 2], [4, 5, 6], [8, 9, 10]]
        self.assertEqual(self.cores(3, *options), whole)
        self.assertEqual(self.cores(4, *options), sorted([*whole, [3, 7, 11]]))

    def test_kept_free_cores_keep_their_numbers(self):
        options = ("--topology", SCRAMBLED, "--keep-free", "8,1-2")
        self.assertEqual(self.cores(5, *options), [[2], [3], [5], [6], [7]])
        self.assertIn("only 1 of these 2", self.map(path(2), *TWO_HOSTS, "--keep-free=1-2").stderr)

    def test_a_rank_per_thread(self):
        table = self.table(CROSSED, "--topology", "core:2 pu:2", "--rank-per-thread")
        self.assertEqual(groups(row.cores[0] for row in table), [[0, 2], [1, 3]])
        self.assertEqual(sorted(row.cpus for row in table), [[0], [1], [2], [3]])

    def test_the_allocation_limits_the_ranks_on_a_host(self):
        job = {"SLURM_JOB_NODELIST": "n[1-2]", "SLURM_TASKS_PER_NODE": "1,3"}
        table = self.table(path(4), "--hierarchy", 8, env=job)
        self.assertEqual(Counter(row.host for row in table), {"n1": 1, "n2": 3})
        self.map_refused(path(5), "--hierarchy", 8, env=job, saying=("5 ranks", "only 4"))
        self.assertEqual(len(self.table(path(5), "--hierarchy", 8, "--oversubscribe", env=job)), 5)

    def test_a_job_for_threads_is_warned(self):
        job = {"SLURM_CPUS_PER_TASK": "2"}
        self.assertIn("--cores-per-rank", self.map(path(2), *TWO_HOSTS, env=job).stderr)
        done = self.map(path(2), *TWO_HOSTS, "--cores-per-rank", 2, env=job)
        self.assertNotIn("warning", done.stderr)

    @needs_shared
    def test_real_hosts_filled_with_threaded_ranks(self):
        for host in (SHARED / "real/machines").glob("*.xml*"):
            if "hwloc3" in host.name:
                continue
            cores = json.loads(self.mapctl("topology", "--topology", host, "--format=json").stdout)[
                "cores"
            ]
            table = self.table(path(cores // 3), "--topology", host, "--cores-per-rank", 3)
            cpus = [cpu for row in table for cpu in row.cpus]
            self.assertEqual([len(row.cores) for row in table], [3] * (cores // 3), host.name)
            self.assertEqual(len(cpus), len(set(cpus)), host.name)

    def test_keep_hosts(self):
        edges = "0 2 9\n1 3 9\n4 6 9\n0 4 99\n"
        for options, hosts in (
            ((), "aaaabbb"),
            (("--ranks-per-host", 3), "aaabbbc"),
            (("--fill", "spread"), "aaabbcc"),
        ):
            machine = ("--hierarchy", "3:2:2", "--hosts", "a,b,c", "--keep-hosts")
            table = self.table(edges, *machine, *options)
            self.assertEqual("".join(row.host for row in table), hosts)
            self.assertEqual(table[0].cores[0] // 2, table[2].cores[0] // 2)

    def test_oversubscription_is_even_over_unlike_hosts(self):
        machine = self.cluster(a="cpus: '0-1'", b="cpus: '0-4'")
        table = self.table(path(24), *machine, "--oversubscribe")
        counts = Counter((row.host, *row.cores) for row in table)
        self.assertEqual(sorted(counts.values()), [3, 3, 3, 3, 4, 4, 4])

    def busiest(self, loads, *options):
        done = self.mapctl("map", self.write("g.graph", loaded_ring(loads)), *options)
        cores = groups((row.host, *row.cores) for row in read_table(done.stdout))
        return max(sum(loads[v] for v in ranks) for ranks in cores), printed_costs(done)[0]

    def test_oversubscription_by_load(self):
        options = ("--hierarchy", 2, "--oversubscribe")
        for loads, best in (([5, 1, 1, 1, 1, 1], 5), ([3, 3, 2, 2, 2], 6), ([0, 0, 0], 0)):
            self.assertEqual(self.busiest(loads, *options)[0], best)

    def test_even_loads_keep_neighbours_together(self):
        draw = random.Random(1)
        loads = [draw.randint(1, 100) * (1 + v // 500) for v in range(2000)]
        options = ("--hierarchy", "8:16", "--distances", "100:1", "--oversubscribe")
        busiest, cost = self.busiest(loads, *options)
        self.assertLess(busiest, 1.02 * sum(loads) / 128)
        # With no regard for traffic, 7 in 8 of the 2,000 pairs would be between hosts.
        self.assertLess(cost, 100 * 100)

    def test_ranks_sit_beside_their_gpus(self):
        table = self.table(path(8), "--topology", GPU_NODE, "--nodes", 2, "--gpus")
        self.assertEqual(len({(row.host, row.gpu) for row in table}), 8)
        table += self.table(path(8), "--topology", GPU_NODE, "--gpus")
        table += self.table(path(4), "--topology", GPU_NODE, "--gpus", "--cores-per-rank", 2)
        for row in table:
            self.assertEqual({core < 4 for core in row.cores}, {row.gpu > "nvidia:1"})

    @needs_shared
    def test_gpus_out_of_the_order_of_the_cores(self):
        host = SHARED / "real/machines/amd-tioga-mi250x.xml.gz"
        table = self.table(path(8), "--topology", host, "--gpus", "--cores-per-rank", 7)
        gpus = [row.gpu for row in sorted(table)]
        self.assertEqual(gpus, [f"amd:{index}" for index in (4, 5, 2, 3, 6, 7, 0, 1)])

    def test_refusals_name_the_numbers(self):
        mixed = self.cluster(a="cpus: '0-3'", b="cpus: '0-2', gpus: {amd: ['0']}")
        for options, saying in (
            ((*TWO_HOSTS, "--keep-free", 0), ("4 ranks", "2 usable cores")),
            ((*TWO_HOSTS, "--keep-free=0-1", "--oversubscribe"), ("4 ranks", "0 usable cores")),
            (("--hierarchy", "3:3", "--cores-per-rank", 2), ("8 cores", "9 usable", "only 3")),
            ((*TWO_HOSTS, "--ranks-per-host", 1), ("4 ranks", "1 per host", "only 2")),
            (("--topology", "core:1 pu:3", "--rank-per-thread"), "3 usable hardware threads"),
            ((*TWO_HOSTS, "--gpus"), "has 0"),
            ((*mixed, "--gpus"), "3 usable cores on hosts with GPUs"),
        ):
            self.map_refused(CROSSED, *options, saying=saying)
        self.map_refused(CROSSED, "--rank-per-thread", "--cores-per-rank=2", saying="2", status=2)
        self.map_refused(CROSSED, "--keep-free", "first", saying="'first'", status=2)
