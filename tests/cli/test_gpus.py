"""Which GPUs `map` chooses, and under which names `exec` shows them."""

import collections
import os
import random
import re
import subprocess
import unittest

from harness import MAPCTL, SHARED, needs, needs_shared
from launch.launching import variables
from placements import GPU_NODE, MapCase, path, read_table

CPU = min(os.sched_getaffinity(0))
NODE = ("--topology", GPU_NODE, "--gpus")
ADDRESSES = ("0000:01:00.0", "0000:02:00.0", "0000:81:00.0", "0000:82:00.0")
SELECTORS = ("CUDA_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK")
MACHINES = SHARED / "real/machines"


class GpuCase(MapCase):
    under = ()  # the command that runs mapctl

    def mapctl(self, *words, **options):
        return self.execute(*self.under, MAPCTL, *words, **options)

    def plan(self, ranks, *options, env=""):
        """Returns the table, and writes it as job.map with a CPU that this machine has."""
        self.mapctl("pattern", "ring", "--ranks", ranks, "-o", "g.graph")
        text = self.mapctl("map", "g.graph", *options, env=variables(env)).stdout
        self.write("job.map", re.sub(r"(?m)^(\d+ \S+ \S+) \S+", rf"\1 {CPU}", text))
        return read_table(text)

    def typed(self, *gpus):
        rows = (f"{rank} localhost 0 {CPU} {gpu}\n" for rank, gpu in enumerate(gpus))
        self.write("job.map", "".join(rows))

    def environment(self, env, *options):
        words = ("exec", "--mapping", "job.map", *options, "--", "env", "-0")
        done = self.mapctl(*words, env=variables(env))
        return dict(pair.split("=", 1) for pair in done.stdout.split("\0") if pair)

    def shown(self, ranks, env="", variable=SELECTORS[0]):
        return [self.environment(f"{env} PMI_RANK={v}")[variable] for v in range(ranks)]

    def exec_refused(self, env, saying):
        words = ("exec", "--mapping", "job.map", "--", "echo", "started")
        self.refused(*words, env=variables(f"{env} PMI_RANK=0"), saying=saying)


class Dealing(GpuCase):
    @needs_shared
    def test_partitions_are_devices(self):
        host = SHARED / "real/gpu-hosts/amd-mi300a-tpx.xml.gz"
        table = self.plan(12, "--topology", host, "--gpus")
        self.assertEqual(len({row.gpu for row in table}), 12)
        for row in table:
            self.assertEqual(int(row.gpu.removeprefix("amd:")) // 3, row.cores[0] // 24)

    @needs_shared
    def test_rocm_has_its_own_order(self):
        xml = self.execute("zcat", MACHINES / "amd-tioga-mi250x.xml.gz").stdout
        host = self.write("h.xml", re.sub(r'"rsmi(\d)"', lambda m: f'"rsmi{7 - int(m[1])}"', xml))
        table = self.plan(8, "--topology", host, "--gpus", "--cores-per-rank", 8)
        by_numa = [{int(row.gpu[4:]) for row in table if row.cores[0] // 16 == n} for n in range(4)]
        self.assertEqual(by_numa, [{3, 2}, {5, 4}, {1, 0}, {7, 6}])

    @needs_shared
    def test_wide_ranks_get_a_gpu_of_their_numa_node(self):
        host = MACHINES / "amd-tioga-mi250x.xml.gz"
        table = sorted(self.plan(4, "--topology", host, "--gpus", "--cores-per-rank", 16))
        self.assertEqual([int(row.gpu[4:]) // 2 for row in table], [2, 1, 3, 0])

    @needs_shared
    def test_any_core_of_a_wide_rank_makes_a_gpu_near(self):
        """The GPUs lie near the cores from 6, 12, 30 and 42 on."""
        host = ("--topology", MACHINES / "amd-epyc7401-corona-gpu.xml.gz")
        for options in (("--gpus", "--cores-per-rank", 12), ("--need", "0-3:cores=12,gpus=1")):
            table = sorted(self.plan(4, *host, *options))
            self.assertEqual([row.gpu for row in table], [f"amd:{g}" for g in range(4)])

    def test_weights_leave_no_gpu_idle(self):
        """The second job would be best with its heavy rank alone on half of the cores."""
        for weights, width, sharers in (((1, 1, 1, 1), 8, 4), ((9, 1, 2, 3), 4, 2)):
            rows = zip(weights, ("2", "1 3", "2 4", "3"), strict=True)
            graph = self.write("w.graph", "4 3 010\n" + "".join(f"{w} {r}\n" for w, r in rows))
            done = self.mapctl("map", graph, *NODE, "--oversubscribe", "--cores-per-rank", width)
            table = read_table(done.stdout)
            self.assertEqual(len({row.gpu for row in table}), 4)
            self.assertEqual([row.cores for row in table].count(table[0].cores), sharers)
            self.assertEqual(table[0].cores, table[1].cores)

    def test_no_far_gpu_while_a_near_one_idles_and_none_idles_while_one_is_shared(self):
        rng = random.Random(1)
        for _ in range(40):
            homes = [rng.choice([(0, 3), (4, 7), (8, 11), (12, 15), (0, 7)]) for _ in range(5)]
            gpus = ", ".join(f"'{low}-{high}'" for low, high in homes)
            keys = (
                f"cpus: '0-15', levels: {{package: '8,8', numa: '4(x4)'}}, gpus: {{amd: [{gpus}]}}"
            )
            width = rng.choice([1, 1, 2, 3, 4, 7])
            options = ("--gpus", "--cores-per-rank", width, "--oversubscribe", "--keep-free")
            job = (path(rng.randint(2, 9)), *self.cluster(a=keys), *options, rng.randrange(16))
            table = self.table(*job)
            users = collections.Counter(int(row.gpu[4:]) for row in table)
            self.assertLessEqual(max(users.values()) - min(users[g] for g in range(5)), 1, job)
            for row in table:
                near = [g for g, (a, b) in enumerate(homes) if any(a <= c <= b for c in row.cores)]
                if int(row.gpu[4:]) not in near:
                    self.assertTrue(all(users[g] for g in near), (keys, job))


class Granting(GpuCase):
    def test_only_granted_gpus_are_used(self):
        for options, host in ((NODE, ""), (["--gpus"], f"HWLOC_XMLFILE={GPU_NODE}")):
            for grant, planned, shown in (
                ("CUDA_VISIBLE_DEVICES=2,3", [2, 3], "2,3"),
                ("CUDA_VISIBLE_DEVICES=3,1,9,0", [1, 3], "1,3"),
                ("CUDA_VISIBLE_DEVICES=3 SLURM_JOB_GPUS=3", [3, 3], "3,3"),
                ("CUDA_VISIBLE_DEVICES=0 SLURM_JOB_GPUS=3", [3, 3], "0,0"),
                ("CUDA_VISIBLE_DEVICES=0,1 SLURM_STEP_GPUS=1,2", [1, 2], "0,1"),
                ("CUDA_VISIBLE_DEVICES=0,1,2,3 SLURM_STEP_GPUS=2,3", [2, 3], "2,3"),
                ("SLURM_JOB_GPUS=1,2", [1, 2], "1,2"),
                ("CUDA_VISIBLE_DEVICES=MIG-a,MIG-b", [0, 1], "MIG-a,MIG-b"),
            ):
                table = self.plan(2, *options, env=f"{host} {grant}")
                numbers = [int(row.gpu.removeprefix("nvidia:")) for row in table]
                pairs = sorted(zip(numbers, self.shown(2, grant), strict=True))
                self.assertEqual(pairs, list(zip(planned, shown.split(","), strict=True)), grant)
                for row, number in zip(table, numbers, strict=True):
                    self.assertTrue("MIG" in grant or (row.cores[0] < 4) == (number > 1), grant)

    def test_no_grant_is_no_gpu(self):
        env = {"CUDA_VISIBLE_DEVICES": ""}
        self.map_refused(path(2), *NODE, env=env, saying="CUDA_VISIBLE_DEVICES grants none")
        self.assertEqual(len(self.table(path(2), *NODE, "--nodes", 2, env=env)), 2)

    def test_other_hosts_are_assumed_alike_aloud(self):
        done = self.map(path(4), *NODE, "--nodes", 2, env={"CUDA_VISIBLE_DEVICES": "1,2"})
        self.assertEqual({row.gpu for row in read_table(done.stdout)}, {"nvidia:1", "nvidia:2"})
        self.assertIn("assuming that the job may use 2 GPUs", done.stderr)
        done = self.map(path(4), *NODE, env={"SLURM_JOB_NODELIST": "n[1-2]"})
        self.assertIn("assuming that the job may use 4 GPUs", done.stderr)

    def test_a_gathered_grant_reads_back(self):
        env = {"HWLOC_XMLFILE": str(GPU_NODE), "CUDA_VISIBLE_DEVICES": "1,3"}
        host = self.write("host.yaml", self.mapctl("topology", "--gather", env=env).stdout)
        done = self.map(path(2), "--topology", host, "--gpus", env={"CUDA_VISIBLE_DEVICES": "0"})
        self.assertIn(f" 1={ADDRESSES[1]} 3={ADDRESSES[3]}\n", done.stdout)

    def test_a_table_is_scored_on_its_own_gpus(self):
        self.map(path(4), *NODE, "-o", "job.map", env={"CUDA_VISIBLE_DEVICES": "1,2"})
        score = ("eval", "g.edges", "--mapping", "job.map")
        elsewhere = self.mapctl(*score, env={"CUDA_VISIBLE_DEVICES": ""})
        self.assertEqual(elsewhere.stdout, self.mapctl(*score).stdout)

    def test_faulty_lists_are_refused(self):
        for keys, saying in (
            ("numbers: '1'", "'numbers' needs 2"),
            ("numbers: '1,1'", "'numbers' needs 2"),
            ("ids: [a]", "'ids' needs one for each"),
            ("ids: [a, 'b c']", "'b c'"),
        ):
            host = self.cluster(a=f"cpus: '0-1', gpus: {{amd: ['0', '1'], {keys}}}")
            self.map_refused(path(2), *host, saying=saying)

    @needs_shared
    def test_amd_selects_twice(self):
        host = ("--topology", MACHINES / "amd-tioga-mi250x.xml.gz", "--gpus")
        for grant, shown in (
            ("ROCR_VISIBLE_DEVICES=4,5,6 HIP_VISIBLE_DEVICES=1,2", ["5", "6"]),
            ("ROCR_VISIBLE_DEVICES=1,2 CUDA_VISIBLE_DEVICES=1,2", ["1", "2"]),
            ("HIP_VISIBLE_DEVICES=6,7", ["6", "7"]),
            ("ROCR_VISIBLE_DEVICES=GPU-e850aef0615db971,0", ["0", "GPU-e850aef0615db971"]),
        ):
            table = self.plan(2, *host, env=grant)
            self.assertEqual(sorted(self.shown(2, grant, SELECTORS[1])), shown, grant)
        self.assertEqual(
            sorted((row.cores[0] // 16, row.gpu) for row in table), [(0, "amd:4"), (3, "amd:0")]
        )

    def test_granted_tiles_stay_tiles(self):
        host = self.cluster(localhost="cpus: '0-3', gpus: {intel: ['0-1', '2-3']}")
        for grant in (
            "ZE_AFFINITY_MASK=1.0,1.1",
            "ZE_AFFINITY_MASK=2,3 ZE_FLAT_DEVICE_HIERARCHY=FLAT",
        ):
            self.plan(2, *host, "--gpus", env=grant)
            given = variables(grant)
            self.assertEqual(
                ",".join(sorted(self.shown(2, grant, SELECTORS[2]))), given[SELECTORS[2]]
            )
            order = "ZE_FLAT_DEVICE_HIERARCHY"
            self.assertEqual(self.environment(f"{grant} PMI_RANK=0").get(order), given.get(order))


@needs("unshare", "mount")
class Drivers(GpuCase):
    """The kernel's files are stand-ins, in a mount namespace. A hidden GPU has no device file."""

    def setUp(self):
        super().setUp()
        if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode:
            raise unittest.SkipTest("needs the right to make namespaces")
        mounts = "".join(
            f"mount -n --bind root/{p} /{p}; " for p in ("proc/driver", "sys/class", "dev")
        )
        self.under = ("unshare", "--mount", "sh", "-ec", mounts + 'exec "$@"', "sh")
        for name in ("proc/driver/none", "sys/class/none", "dev/null"):
            self.put(name)

    def put(self, name, text=""):
        (self.folder / "root" / name).parent.mkdir(parents=True, exist_ok=True)
        self.write(f"root/{name}", text)

    def nvidia(self, *open_ones, addresses=ADDRESSES):
        """The minor numbers run against the PCI order."""
        self.put("dev/nvidiactl")
        for number, address in enumerate(addresses):
            text = f"GPU UUID: \t GPU-{number}abc\nDevice Minor: \t {3 - number}\n"
            self.put(f"proc/driver/nvidia/gpus/{address}/information", text)
        for number in open_ones:
            self.put(f"dev/nvidia{3 - number}")

    def test_hidden_devices_renumber_the_rest(self):
        self.nvidia(1, 3)
        for grant, planned, shown in (
            ("", ["nvidia:3", "nvidia:1"], ["1", "0"]),
            ("CUDA_VISIBLE_DEVICES=0,1 SLURM_STEP_GPUS=0,2", ["nvidia:3", "nvidia:1"], ["1", "0"]),
            ("CUDA_VISIBLE_DEVICES=1", ["nvidia:3"] * 2, ["1"] * 2),
            ("CUDA_VISIBLE_DEVICES=GPU-1a", ["nvidia:1"] * 2, ["GPU-1a"] * 2),
        ):
            table = self.plan(
                2, "--gpus", "--strategy", "packed", env=f"HWLOC_XMLFILE={GPU_NODE} {grant}"
            )
            self.assertEqual(([row.gpu for row in table], self.shown(2, grant)), (planned, shown))

    def test_a_container_shows_only_its_own(self):
        self.plan(2, *NODE, "--strategy", "packed", env="CUDA_VISIBLE_DEVICES=2,3")
        self.nvidia(0, 1, addresses=ADDRESSES[2:])
        self.assertEqual(self.shown(2, "SLURM_STEP_GPUS=2,3"), ["0", "1"])

    def test_another_device_under_the_same_number_is_refused(self):
        self.plan(2, *NODE, env="CUDA_VISIBLE_DEVICES=0")
        self.nvidia(0, addresses=["0000:17:00.0"])
        self.exec_refused("", (f"GPU 0 at {ADDRESSES[0]}", "the driver grants 0000:17:00.0"))
        self.assertEqual(self.environment("PMI_RANK=0", "--any-host")[SELECTORS[0]], "0")

    def test_the_gpu_of_a_desk_does_not_limit_a_cluster(self):
        self.nvidia(0, addresses=ADDRESSES[:1])
        self.assertEqual(len({row.gpu for row in self.plan(4, *NODE)}), 4)

    def test_rocm_counts_its_nodes(self):
        """Two cards of two partitions, against the PCI order. A cgroup hides the first of all."""
        nodes = "sys/class/kfd/kfd/topology/nodes"
        self.put(f"{nodes}/0/properties", "cpu_cores_count 8\nsimd_count 0\n")
        self.put(f"{nodes}/1/properties")
        for node, location in ((2, 0x8101), (3, 0x0100), (4, 0x0100)):
            keys = (
                f"simd_count 4\nlocation_id {location}\ndomain 0\ndrm_render_minor {node + 127}\n"
            )
            self.put(f"{nodes}/{node}/properties", f"cpu_cores_count 0\n{keys}")
            self.put(f"dev/dri/renderD{node + 127}")
        self.write("amd.xml", GPU_NODE.read_text().replace("[10de:20b0]", "[1002:74a1]"))
        table = self.plan(3, "--gpus", "--strategy", "packed", env="HWLOC_XMLFILE=amd.xml")
        seen = [(row.cores[0] // 4, row.gpu) for row in table]
        self.assertEqual(seen, [(0, "amd:1"), (1, "amd:2"), (1, "amd:3")])
        self.assertEqual(self.shown(3, variable=SELECTORS[1]), ["0", "1", "2"])


class Showing(GpuCase):
    def test_each_vendors_variables(self):
        self.typed("nvidia:1", "amd:2", "intel:3", "nvidia:2,0")
        inherited = "CUDA_VISIBLE_DEVICES=0,1,2 HIP_VISIBLE_DEVICES=0,1,2 GPU_DEVICE_ORDINAL=0,1,2"
        expected = (
            {"CUDA_VISIBLE_DEVICES": "1", "CUDA_DEVICE_ORDER": "PCI_BUS_ID"},
            {"ROCR_VISIBLE_DEVICES": "2"} | dict.fromkeys(variables(inherited)),
            {"ZE_AFFINITY_MASK": "3", "ZE_FLAT_DEVICE_HIERARCHY": "COMPOSITE"},
            {"CUDA_VISIBLE_DEVICES": "2,0"},
        )
        for rank, wanted in enumerate(expected):
            seen = self.environment(f"{inherited} PMI_RANK={rank}")
            self.assertEqual({name: seen.get(name) for name in wanted}, wanted)

    def test_a_gpu_that_was_not_granted_is_refused(self):
        self.plan(4, *NODE)
        for env in ("CUDA_VISIBLE_DEVICES=", "CUDA_VISIBLE_DEVICES=-1,0,1,2,3"):
            self.exec_refused(env, "grants none")
        self.typed("nvidia:0")
        self.exec_refused("CUDA_VISIBLE_DEVICES=2,3", ("GPU 0", "CUDA_VISIBLE_DEVICES grants 2, 3"))
        self.exec_refused("SLURM_STEP_GPUS=3", "SLURM_STEP_GPUS grants 3")

    def test_a_table_without_identities_counts_as_the_job_does(self):
        self.typed("nvidia:0", "nvidia:1")
        self.assertEqual(self.shown(2, "CUDA_VISIBLE_DEVICES=0,1 SLURM_STEP_GPUS=1,2"), ["0", "1"])

    def test_local_rank_is_the_planned_gpu(self):
        for gpus in ((3, 0, 2), (1, 1, 2, 2)):
            self.typed(*(f"nvidia:{gpu}" for gpu in gpus))
            for rank, gpu in enumerate(gpus):
                env = f"RANK={rank} LOCAL_RANK={rank}"
                seen = self.environment(env, "--visible-gpus", "host")
                shown = [int(name) for name in seen[SELECTORS[0]].split(",")]
                self.assertEqual(sorted(shown), sorted(set(gpus)))
                self.assertEqual(seen["LOCAL_RANK"], str(rank % len(shown)))
                self.assertEqual(shown[int(seen["LOCAL_RANK"])], gpu)
                # A script of 0.1.0 takes device 0.
                for view, local_rank in (("auto", 0), ("own", rank)):
                    seen = self.environment(env, "--visible-gpus", view)
                    self.assertEqual(seen[SELECTORS[0]], str(gpu))
                    self.assertEqual(seen["LOCAL_RANK"], str(local_rank))

    def test_peers_are_those_of_the_host(self):
        self.write("job.map", f"0 b 0 0 amd:1\n1 a 0 {CPU} amd:5\n2 a 0 {CPU} amd:4\n")
        for env, view, expected in (
            ("PMI_RANK=2", "auto", "4"),
            ("PMI_RANK=2", "host", "4,5"),
            ("RANK=2 LOCAL_RANK=1", "host", "5,4"),
            ("RANK=2 LOCAL_RANK=1", "own", "4"),
            ("RANK=2 LOCAL_RANK=1 ROCR_VISIBLE_DEVICES=4", "host", "4"),
        ):
            seen = self.environment(f"{env} SLURMD_NODENAME=a", "--visible-gpus", view)
            self.assertEqual(seen[SELECTORS[1]], expected)
