"""What a batch job grants, what is assumed of it, and whether a graph is the job's own."""

import json
import os
from collections import Counter

from placements import MapCase, path, printed_costs, read_table

SMT = "--topology", "package:2 core:8 pu:2"
EIGHT = "--topology", "core:8 pu:1"
# Hosts a to d, whose switches are not in the allocation's order.
INTERLEAVED = "SwitchName=l Nodes=a,c\nSwitchName=r Nodes=b,d\nSwitchName=top Switches=l,r\n"


class JobCase(MapCase):
    def slurm(self, hosts, tasks="", cpus="", **more):
        return {
            "SLURM_JOB_NODELIST": hosts,
            "SLURM_TASKS_PER_NODE": tasks,
            "SLURM_JOB_CPUS_PER_NODE": cpus,
            "SLURM_CONF": str(self.folder / "slurm.conf"),
        } | more

    def seen(self, *options, env):
        """The machine, and the warnings."""
        done = self.mapctl("topology", "--format", "json", *options, env=env)
        return json.loads(done.stdout), done.stderr

    def hosts(self, *options, env):
        rows = self.seen(*options, env=env)[0]["host_list"]
        return [(row["name"], row["cores"], row["max_ranks"]) for row in rows]

    def counts(self, ranks, *options, env):
        return Counter(row.host for row in self.table(path(ranks), *options, env=env))


class DefaultOrder(JobCase):
    def setUp(self):
        super().setUp()
        self.write("topology.conf", INTERLEAVED)
        self.mapctl("pattern", "stencil", "--dims", 8, "-o", "line.graph")
        self.job = self.slurm("a,b,c,d")
        self.machine = "--topology", "core:2 pu:1"

    def order(self, ranks, *options):
        table = self.table(path(ranks), *self.machine, *options, env=self.job)
        return "".join(row.host for row in table)

    def test_it_is_the_allocations_whatever_the_switches(self):
        done = self.mapctl("map", "line.graph", *self.machine, "-o", "job.map", env=self.job)
        self.assertEqual(printed_costs(done), (808, 1208))
        done = self.mapctl("eval", "line.graph", "--mapping=job.map", *self.machine, env=self.job)
        self.assertNotIn("will not help", done.stdout)

    def test_baselines(self):
        packed, dealt = ("--strategy", "packed"), ("--strategy", "round-robin")
        self.assertEqual(self.order(8, *packed), "aabbccdd")
        self.assertEqual(self.order(5, *packed), "aabbc")
        self.assertEqual(self.order(10, *packed, "--oversubscribe"), "aaaabbccdd")
        self.assertEqual(self.order(13, *packed, "--oversubscribe"), "aaaabbbbcccdd")
        self.assertEqual(self.order(6, *packed, "--hosts", "d,a,b"), "ddaabb")
        self.assertEqual(self.order(8, *dealt), "abcdabcd")


class JobAndGraph(JobCase):
    def warnings(self, ranks, job, *options):
        lines = self.map(path(ranks), *options, env=job).stderr.splitlines()
        return [line for line in lines if "the graph has" in line]

    def test_a_stale_graph_draws_a_warning_with_both_numbers(self):
        het = {"SLURM_HET_SIZE": "2", "SLURM_NTASKS": "4"}
        for group, host in enumerate("ab"):
            het[f"SLURM_JOB_NODELIST_HET_GROUP_{group}"] = host
            het[f"SLURM_NTASKS_HET_GROUP_{group}"] = "4"
        for job in (
            self.slurm("a,b", "4(x2)"),
            self.slurm("a,b", SLURM_NTASKS="8"),
            self.slurm(
                "a,b", SLURM_NTASKS="8", SLURM_STEP_NODELIST="a", SLURM_STEP_ID="4294967290"
            ),
            het,
            {"PBS_NODEFILE": str(self.write("nodes", "a\nb\n" * 4))},
            {"LSB_MCPU_HOSTS": "a 4 b 4"},
        ):
            self.assertRegex(self.warnings(4, job, *EIGHT)[0], "4 ranks.* 8 tasks")
            self.assertRegex(self.warnings(9, job, *EIGHT, "--oversubscribe")[0], "9 ranks.* 8 t")
            self.assertEqual(self.warnings(8, job, *EIGHT), [])

    def test_eval_warns_too(self):
        self.map(path(4), *EIGHT, "--hosts", "a,b", "-o", "job.map")
        job = self.slurm("a,b", "4(x2)")
        done = self.mapctl("eval", "g.edges", "--mapping", "job.map", *EIGHT, env=job)
        self.assertRegex(done.stderr, "4 ranks.* 8 tasks")

    def test_jobs_that_agree_in_other_ways(self):
        threaded = "--cores-per-rank", 4
        self.assertEqual(self.warnings(4, {"LSB_MCPU_HOSTS": "a 8 b 8"}, *EIGHT, *threaded), [])
        self.assertEqual(self.warnings(32, self.slurm("a,b", "32(x2)", "32(x2)"), *SMT), [])
        job = self.slurm("a,b", "4(x2)", SLURM_NTASKS="8")
        self.assertEqual(self.warnings(4, job, *EIGHT, "--hosts", "b"), [])
        self.assertEqual(self.warnings(4, job | {"SLURM_STEP_NODELIST": "a"}, *EIGHT), [])
        self.assertTrue(self.warnings(2, job, *EIGHT, *threaded))


class Grants(JobCase):
    def test_whether_cpus_are_cores_or_threads_is_said(self):
        for cpus, cores, saying in (
            ("16", 16, "16 CPUs.* all 16 usable cores"),
            ("14", 7, "14 CPUs.* first 7 cores"),
            ("31", 16, "31 CPUs"),
        ):
            machine, warnings = self.seen(*SMT, env=self.slurm("a", cpus=cpus))
            self.assertEqual((machine["cores"], machine["assumed"]), (cores, True))
            self.assertRegex(warnings, saying)
        machine, warnings = self.seen(*SMT, env=self.slurm("a", cpus="32"))
        self.assertEqual((machine["cores"], machine["assumed"], warnings), (16, False, ""))

    def test_hosts_that_are_not_used_tell_the_unit_too(self):
        job = self.slurm("a,b", cpus="32,16")
        self.assertEqual(self.hosts(*SMT, "--hosts", "b", env=job), [("b", 8, 0)])

    def gathered(self, **cores):
        lines = (
            self.mapctl(
                "topology",
                "--gather",
                env={"HWLOC_SYNTHETIC": f"core:{count} pu:2", "SLURMD_NODENAME": name},
            ).stdout
            for name, count in cores.items()
        )
        return "--topology", self.write("hosts.yaml", "".join(lines))

    def test_what_was_gathered_is_not_cut_again(self):
        for hosts, cpus, cores in (("a,b", "4,8", 12), ("a,b", "8,16", 12), ("a", "4", 4)):
            sizes = dict(zip(hosts.split(","), (4, 8), strict=False))
            machine, warnings = self.seen(*self.gathered(**sizes), env=self.slurm(hosts, cpus=cpus))
            self.assertEqual((machine["cores"], machine["assumed"], warnings), (cores, False, ""))

    def test_what_a_larger_job_gathered_is_not_believed(self):
        machine, warnings = self.seen(*self.gathered(a=4, b=8), env=self.slurm("a,b", cpus="8,4"))
        self.assertEqual((machine["cores"], machine["assumed"]), (6, True))
        self.assertIn("part of host 'b'", warnings)

    def answering(self, cpus, granted):
        """A job on host a, with a stand-in for the srun that asks it. It has 8 cores there."""
        kind = f"{{cpus: '{cpus}', threads: '2(x8)'}}"
        answer = f"--- {{version: 1, kinds: {{k: {kind}}}, hosts: [{{names: a, kind: k}}]}}"
        self.write("srun", f'#!/bin/sh\necho "{answer}"\n').chmod(0o755)
        live = {"SLURM_JOB_ID": "1", "SLURM_CLUSTER_NAME": "test"}
        return self.slurm("a", cpus=granted, PATH=f"{self.folder}:{os.environ['PATH']}", **live)

    def test_a_described_host_is_cut_to_the_cpus_that_it_answers_with(self):
        """Its cgroup has the second package, whose cores a launcher then counts from 0."""
        job = self.answering("16-30:2,17-31:2", granted="16")
        done = self.map(path(8), *SMT, "--strategy", "packed", env=job)
        self.assertNotIn("warning", done.stderr)
        places = [(row.cores, row.cpus) for row in read_table(done.stdout)]
        self.assertEqual(places, [([c], [16 + 2 * c, 17 + 2 * c]) for c in range(8)])

    def test_a_host_that_does_not_confine_the_job_is_said(self):
        machine, warnings = self.seen(*SMT, env=self.answering("0-15", granted="4"))
        self.assertEqual((machine["cores"], machine["assumed"]), (8, True))
        self.assertRegex(warnings, "4 CPUs on host 'a'.* 8 cores")

    def test_reserved_cores_count_once(self):
        host = "--topology", "l3:8 core:8 pu:2(indexes=2*64:1*2)"
        options = *host, "--keep-free", "0-56:8", "--cores-per-rank", 7
        for cpus in ("112", "56"):
            table = self.table(path(8), *options, env=self.slurm("a", cpus=cpus))
            expected = [list(range(first + 1, first + 8)) for first in range(0, 64, 8)]
            self.assertEqual(sorted(row.cores for row in table), expected)

    def test_a_part_of_a_host_under_lsf_is_said(self):
        machine, warnings = self.seen(*EIGHT, env={"LSB_MCPU_HOSTS": "a 8 b 3"})
        self.assertTrue(machine["assumed"])
        self.assertIn("3 slots on host 'b'", warnings)

    def test_a_host_outside_the_job_is_said(self):
        self.assertIn("'x' is not one", self.seen(*EIGHT, "--hosts=a,x", env=self.slurm("a,b"))[1])


class Schedulers(JobCase):
    def het(self, **more):
        return {
            "SLURM_HET_SIZE": "2",
            "SLURM_JOB_NODELIST": "n3",
            "SLURM_TASKS_PER_NODE": "2",
            "SLURM_JOB_NODELIST_HET_GROUP_0": "n3",
            "SLURM_TASKS_PER_NODE_HET_GROUP_0": "2",
            "SLURM_JOB_CPUS_PER_NODE_HET_GROUP_0": "8",
            "SLURM_JOB_NODELIST_HET_GROUP_1": "n[1-2]",
            "SLURM_TASKS_PER_NODE_HET_GROUP_1": "4(x2)",
            "SLURM_JOB_CPUS_PER_NODE_HET_GROUP_1": "8,4",
        } | more

    def test_a_heterogeneous_job_has_all_its_components(self):
        hosts = [("n3", 8, 2), ("n1", 8, 4), ("n2", 4, 4)]
        self.assertEqual(self.hosts(*EIGHT, env=self.het()), hosts)
        sharing = self.het(SLURM_JOB_NODELIST_HET_GROUP_0="n2")
        self.assertEqual(self.hosts(*EIGHT, env=sharing), [("n2", 8, 6), ("n1", 8, 4)])

    def test_a_pbs_node_file_with_a_line_for_each_host(self):
        job = {"PBS_NODEFILE": str(self.write("nodes", "a\nb\n"))}
        done = self.map(path(16), *EIGHT, "--ranks-per-host", 8, env=job)
        self.assertEqual(Counter(row.host for row in read_table(done.stdout)), {"a": 8, "b": 8})
        self.assertNotIn("warning", done.stderr)
        self.assertRegex(self.map(path(16), *EIGHT, env=job).stderr, "16 ranks.* 2 lines")
        # A job of one threaded rank on each host has the same file.
        self.assertEqual(self.counts(2, *EIGHT, env=job), {"a": 1, "b": 1})
        self.assertRegex(self.map("0 0 1\n", *EIGHT, env=job).stderr, "1 ranks.* 2 tasks")

    def test_lsf(self):
        for job in (
            {"LSB_MCPU_HOSTS": "n2 3 n1 2 "},
            {"LSB_MCPU_HOSTS": "n2 1 n1 2 n2 2", "LSB_HOSTS": "n2"},
            {"LSB_MCPU_HOSTS": "batch1 1 n2 3 n1 2", "CSM_ALLOCATION_ID": "7"},
            {"LSB_HOSTS": "n2 n2 n2 n1 n1"},
            {"LSB_DJOB_HOSTFILE": str(self.write("hosts", "n2\nn2\nn2\nn1\nn1\n"))},
        ):
            self.assertEqual(self.hosts(*EIGHT, env=job), [("n2", 8, 3), ("n1", 8, 2)])

    def flux(self, script, **more):
        """A job whose `flux` is a stand-in."""
        self.write("flux", f"#!/bin/sh\n{script}\n").chmod(0o755)
        return {"FLUX_URI": "local:///none", "PATH": f"{self.folder}:{os.environ['PATH']}"} | more

    def test_flux(self):
        script = """case "$*" in
            "getattr hostlist") echo 'n[1-3,3]';; "hostlist local") echo n2;; *) exit 1;; esac"""
        for more, names in (
            ({}, ["n1", "n2", "n3"]),
            (self.slurm("n[0-9]", "1(x10)"), ["n1", "n2", "n3"]),
            ({"FLUX_JOB_ID": "f2"}, ["n2"]),
        ):
            hosts = self.hosts(*EIGHT, env=self.flux(script, **more))
            self.assertEqual(hosts, [(name, 8, 0) for name in names])

    def test_a_job_that_cannot_be_read_is_not_passed_over(self):
        for job in (self.flux("exit 1"), {"PBS_JOBID": "1"}, {"PE_HOSTFILE": "x"}):
            self.assertIn(f"{next(iter(job))} shows a job", self.seen(*EIGHT, env=job)[1])
        for job, saying in (
            (self.het(SLURM_HET_SIZE="3"), "component 2"),
            (self.het(SLURM_HET_SIZE="two"), "SLURM_HET_SIZE"),
            (self.het(SLURM_TASKS_PER_NODE_HET_GROUP_1="4"), "_HET_GROUP_1: 1 counts"),
            ({"LSB_MCPU_HOSTS": "n1 8 n2"}, ("LSB_MCPU_HOSTS", "'n2'")),
            ({"LSB_MCPU_HOSTS": "n1 0"}, "'n1'"),
            ({"LSB_HOSTS": " "}, "no host"),
            ({"LSB_HOSTS": "$(id)"}, "LSB_HOSTS"),
            (self.flux("echo 'n[2-'"), "flux"),
        ):
            self.refused("topology", *EIGHT, env=job, saying=saying)
