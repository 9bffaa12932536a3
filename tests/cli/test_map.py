"""The map command: its results, its summary and its files."""

import json
import re
import shlex

from harness import MAPCTL, ROOT, SHARED, needs_shared
from placements import (
    CROSSED,
    DEALT,
    GPU_NODE,
    SCRAMBLED,
    TWO_HOSTS,
    MapCase,
    groups,
    path,
    printed_costs,
    printed_launch,
    read_table,
)

TEN_TO_ONE = ("--distances", "10:1")


class Results(MapCase):
    def test_summary(self):
        done = self.map(CROSSED, *TWO_HOSTS, *TEN_TO_ONE, "--format", "rankfile", "-o", "job.rf")
        self.assertIn("cost 38, default order 182, gain 79.1%\n", done.stderr)
        self.assertEqual(printed_launch(done), "mpirun -np 4 --rankfile job.rf")
        self.assertEqual(done.stdout, "")
        self.assertEqual(self.map(CROSSED, *TWO_HOSTS, "-q").stderr, "")

    def test_no_traffic(self):
        done = self.map("3 3 1\n", *TWO_HOSTS, "--format", "list")
        self.assertEqual(done.stdout, "0\n1\n2\n3\n")
        self.assertIn("cost 0, default order 0, gain 0.0%", done.stderr)

    def test_baselines_may_lose(self):
        done = self.map(path(4), *TWO_HOSTS, *TEN_TO_ONE, *DEALT)
        self.assertIn("cost 30, default order 12, gain -150.0%", done.stderr)

    def test_pipeline(self):
        self.write("g.edges", CROSSED)
        machine = (*TWO_HOSTS, *TEN_TO_ONE)
        for flags in ((), ("--keep-inter-cluster-edges",)):
            clusters = self.mapctl("partition", "g.edges", "-k", 2, *flags).stdout
            done = self.mapctl("map", *machine, stdin=clusters)
            self.assertEqual(groups(row.host for row in read_table(done.stdout)), [[0, 2], [1, 3]])
            self.assertEqual("estimates" in done.stderr, not flags)
            self.write("job.map", done.stdout)
            scored = self.mapctl("eval", "g.edges", "--mapping=job.map", "--format=json", *machine)
            score = json.loads(scored.stdout)
            self.assertEqual((score["cost"], score["default_cost"]), (38, 182))
        self.refused("map", *machine, "--keep-hosts", stdin=clusters, saying="clusters")

    @needs_shared
    def test_pipeline_on_a_real_machine(self):
        clusters = self.mapctl("partition", SHARED / "real/traffic/lammps-melt-64.graph").stdout
        host = SHARED / "real/machines/amd-epyc7763-2s.xml.gz"
        table = read_table(self.mapctl("map", "--topology", host, stdin=clusters).stdout)
        self.assertEqual(len(table), 64)
        self.assertEqual(len({row.cores[0] for row in table} & set(range(128))), 64)

    def test_unlike_hosts(self):
        machine = self.cluster(a="cpus: '0-1'", b="cpus: '0-3'")
        done = self.map("0 1 9\n1 2 9\n2 3 9\n3 4 1\n4 5 9\n", *machine, *TEN_TO_ONE)
        self.assertEqual([row.host for row in read_table(done.stdout)], list("bbbbaa"))
        self.assertEqual(printed_costs(done)[0], 46)

    def test_same_bytes_on_any_threads(self):
        edges = "".join(
            f"{v} {(v * k + 1) % 600} {v % 9 + k}\n" for v in range(600) for k in (1, 7)
        )
        for options in ("", "--keep-hosts", "--strategy=treematch", "--objective=bottleneck"):
            words = ("--hierarchy", "10:4:16", *options.split())
            runs = [self.map(edges, *words, "--threads", threads) for threads in (1, 2, 8)]
            self.assertEqual(len({(done.stdout, done.stderr) for done in runs}), 1, options)
            self.assertLess(*printed_costs(runs[0]))

    def test_example_of_the_manual(self):
        page = (ROOT / "man/mapctl-map.1").read_text()
        for line in re.findall(r"^mapctl (.*)", page, re.M):
            done = self.mapctl(*shlex.split(line))
        self.assertEqual(len(re.findall(r"package \d:( \d+){8}\n", done.stdout)), 8)


class Formats(MapCase):
    def written(self, form, *options, edges=CROSSED):
        return self.map(edges, "--format", form, *options)

    def test_a_permutation_and_not_its_inverse(self):
        machine = ("--hierarchy", "2:3", "--hosts", "a,b", *DEALT)
        text = {
            form: self.written(form, *machine, edges=path(6)).stdout
            for form in ("list", "table", "json", "rankfile", "slurm", "cray")
        }
        core = [int(line) for line in text["list"].split()]
        self.assertNotEqual([core[c] for c in core], list(range(6)))
        places = [("ab"[c // 3], c % 3) for c in core]
        self.assertEqual(text["slurm"].split(), [host for host, _ in places])
        self.assertEqual(text["cray"], ",".join(str(core.index(c)) for c in range(6)) + "\n")
        lines = [f"rank {v}={host} slot={slot}" for v, (host, slot) in enumerate(places)]
        self.assertEqual(text["rankfile"].splitlines(), lines)
        self.assertEqual([(row.host, *row.cores) for row in read_table(text["table"])], places)
        rows = json.loads(text["json"])["placement"]
        self.assertEqual([(row["host"], *row["cores"]) for row in rows], places)

    def test_logical_and_os_numbers(self):
        options = ("--topology", SCRAMBLED, "--cores-per-rank", 2, "--strategy", "packed")
        self.assertEqual(
            self.written("table", *options).stdout.partition("# RANK HOST CORES CPUS\n")[2],
            "0 localhost 0-1 0,2,8,10\n"
            "1 localhost 2-3 4,6,12,14\n2 localhost 4-5 1,3,9,11\n3 localhost 6-7 5,7,13,15\n",
        )
        self.assertEqual(
            self.written("hydra", *options).stdout,
            "localhost:4 binding=user:0+2+8+10,4+6+12+14,1+3+9+11,5+7+13+15\n",
        )
        masks = "--cpu-bind=mask_cpu:0x505,0x5050,0xa0a,0xa0a0"
        self.assertIn(masks, printed_launch(self.written("slurm", *options)))

    def test_json(self):
        options = ("--topology", GPU_NODE, "--gpus", "--strategy", "packed", "-q")
        result = json.loads(self.written("json", *options).stdout)
        first = {"rank": 0, "host": "localhost", "cores": [0], "cpus": [0]}
        self.assertEqual(result.pop("placement")[0], first | {"gpu": 2, "gpu_vendor": "nvidia"})
        costs = {"cost": 182, "default_cost": 182, "estimated": False}
        self.assertEqual(result, {"version": 1, "ranks": 4} | costs)

    def test_tree(self):
        options = ("--strategy", "packed", "--oversubscribe", "--hosts", "a,b", "--hierarchy")
        self.assertEqual(
            self.written("tree", *options, "2:2:2", edges=path(9)).stdout,
            "machine:\n  host a:\n    package 0: 0+1 2\n    package 1: 3 4\n"
            "  host b:\n    package 0: 5 6\n    package 1: 7 8\n",
        )
        expected = "machine:\n  host a: 0+1\n  host b: 2+3\n"
        self.assertEqual(self.written("tree", *options, "2:1").stdout, expected)
        self.assertEqual(
            self.written("tree", "--hierarchy=1", edges="0 0\n").stdout, "machine: 0\n"
        )

    def test_slurm_with_other_cpus_on_each_host(self):
        machine = self.cluster(a="cpus: '0-1'", b="cpus: '6-7'")
        command = printed_launch(self.written("slurm", *machine, "-o", "job.hosts"))
        self.assertRegex(command, r"--cpu-bind=none \S*mapctl exec --mapping job.hosts.map --$")
        table = read_table((self.folder / "job.hosts.map").read_text())
        self.assertEqual([r.host for r in table], (self.folder / "job.hosts").read_text().split())
        self.assertEqual(sorted(row.cpus for row in table), [[0], [1], [6], [7]])
        self.assertIn("also needs the table", self.written("slurm", *machine).stderr)

    def test_gpus_are_never_dropped(self):
        options = ("--topology", GPU_NODE, "--gpus", "-o", "job")
        for form in ("rankfile", "slurm", "hydra"):
            command = printed_launch(self.written(form, *options))
            self.assertIn("exec --mapping job.map --", command)
        self.map_refused(CROSSED, *options, "--format", "cray", saying="GPUs")

    def test_hydra_warns_of_split_hosts(self):
        self.assertIn("--keep-hosts", self.written("hydra", *TWO_HOSTS).stderr)
        self.assertNotIn("warning", self.written("hydra", *TWO_HOSTS, "--keep-hosts").stderr)

    def test_cray_follows_the_allocation_and_not_the_switches(self):
        self.write("topology.conf", "SwitchName=s Nodes=a,c\nSwitchName=t Nodes=b\n")
        machine = ("--hierarchy", "3:2", "--hosts", "a,b,c", "--network", "topology.conf")
        done = self.written("cray", *machine, edges="0 1 9\n2 3 9\n4 5 9\n1 2 5\n")
        order = [int(rank) for rank in done.stdout.split(",")]
        self.assertEqual(sorted(order[2:4]), [4, 5])

    def test_what_a_format_cannot_say(self):
        wide = ("--topology", "pack:4 core:1000 pu:1")
        for form, options, saying in (
            ("slurm", ("--hierarchy", "2:2"), "--hosts"),
            ("hydra", ("--hierarchy", "2:2"), "--hosts"),
            ("hydra", (*wide, "--ranks", 4000, "--strategy", "packed"), "16000"),
            ("rankfile", ("--hierarchy", 4, "--hosts", "h" * 57), ("58", "57")),
            ("rankfile", (*TWO_HOSTS, "-o", "a:b"), "':'"),
            ("cray", ("--hierarchy", 2, "--oversubscribe"), "share"),
        ):
            self.map_refused(CROSSED, "--format", form, *options, saying=saying)
        for a, b, saying in (("0", "0-2", "equal"), ("0-1", "6-7", "same CPUs")):
            machine = self.cluster(a=f"cpus: '{a}'", b=f"cpus: '{b}'")
            self.map_refused(CROSSED, "--format", "cray", *machine, saying=saying)

    def test_names_with_dots_stay_apart(self):
        done = self.written("rankfile", "--hierarchy", "2:2", "--hosts", "n.a,n.b")
        self.assertIn("keep_fqdn_hostnames=1", printed_launch(done))


class Files(MapCase):
    def test_paths_stay_text(self):
        for name in ("a b", "it's", "$(touch x)`touch x`;", "-n", "two\nlines", "~*"):
            done = self.map(CROSSED, *TWO_HOSTS, "--format", "rankfile", f"--output={name}")
            words = self.execute("sh", "-c", f"printf '%s\\0' {printed_launch(done)}").stdout
            self.assertEqual(words.split("\0")[4], "./-n" if name == "-n" else name)

    def test_redirected_output_is_named(self):
        self.write("g.edges", CROSSED)
        command = f"{shlex.quote(str(MAPCTL))} map g.edges --hierarchy 4"
        done = self.execute("sh", "-c", f"{command} >job.map")
        self.assertIn(f"--mapping {self.folder.resolve()}/job.map --", printed_launch(done))
        done = self.execute("sh", "-c", f"{command} >>job.map")
        self.assertIn("--mapping FILE --", printed_launch(done))

    def test_script(self):
        options = (*TWO_HOSTS, "--script", "job.sh")
        self.map_refused(CROSSED, *options, saying="-o FILE", status=2)
        self.map_refused(CROSSED, *options, "--format=list", "-o", "x", saying="format", status=2)
        self.map(CROSSED, *options, "--format", "hydra", "-o", "job", "-q")
        script = (self.folder / "job.sh").read_text()
        self.assertEqual(script, '#!/bin/sh\nmpiexec.hydra -f job -n 4 "$@"\n')

    def test_a_failure_leaves_the_old_files(self):
        old = self.write("job", "old")
        self.map_refused(CROSSED, "--hierarchy", 3, "-o", old, saying=("4 ranks", "3 usable cores"))
        self.map_refused("0 1 1\n1 x\n", *TWO_HOSTS, "-o", old, saying="g.edges:2")
        self.map_refused(CROSSED, *TWO_HOSTS, "-o", old, "--script", "no/where", saying="no/where")
        (self.folder / "job.map").mkdir()
        options = ("--topology", GPU_NODE, "--gpus", "--format", "slurm", "--script", "job.sh")
        self.map_refused(CROSSED, *options, "-o", old, saying="job.map")
        self.assertEqual(old.read_text(), "old")
        self.assertEqual({p.name for p in self.folder.iterdir()}, {"job", "job.map", "g.edges"})
