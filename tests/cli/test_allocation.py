"""The hosts of a Slurm or PBS job, and the switches of topology.conf."""

from harness import SHARED, needs_shared
from machines import DATA, MachineCase

HOST = "--topology", "pack:2 core:2 pu:2"
NETWORK = "--network", DATA / "topology.conf"


class Allocation(MachineCase):
    def slurm(self, hosts, tasks="", cpus="", **more):
        return {
            "SLURM_JOB_NODELIST": hosts,
            "SLURM_TASKS_PER_NODE": tasks,
            "SLURM_JOB_CPUS_PER_NODE": cpus,
            "SLURM_CONF": str(self.folder / "slurm.conf"),
        } | more

    def test_tasks_limit_the_ranks(self):
        job = self.slurm("n[08-10],login", "2(x3),1")
        self.assertEqual(
            self.hosts(*HOST, key="max_ranks", env=job),
            [("n08", 2), ("n09", 2), ("n10", 2), ("login", 1)],
        )
        self.assertEqual(self.hosts(*HOST, "--nodes", 1, key="max_ranks", env=job), [("n08", 2)])
        self.assertEqual(
            self.hosts(*HOST, "--hosts", "login,x", key="max_ranks", env=job),
            [("login", 1), ("x", 0)],
        )
        self.assertEqual(self.names(*HOST, "--nodes", 5, env=job), "+n0 +n1 +n2 +n3 +n4")
        step = self.slurm("a,b", "1", SLURM_STEP_NODELIST="a")
        self.assertEqual(self.hosts(*HOST, key="max_ranks", env=step), [("a", 0), ("b", 0)])

    def test_cpus_are_threads_or_cores(self):
        for cpus in ("8,4,8", "4,2,4"):
            job = self.slurm("a,b,c", cpus=cpus)
            self.assertEqual(self.hosts(*HOST, env=job), [("a", 4), ("b", 2), ("c", 4)])
            self.assertIn("part of host 'b'", self.mapctl("topology", *HOST, env=job).stderr)

    def test_only_guesses_are_called_assumed(self):
        here = {"HWLOC_SYNTHETIC": "core:4 pu:1", "SLURMD_NODENAME": "a"}
        for words, hosts, assumed in (
            ((), "a", False),
            ((), "b", True),
            ((), "a,b", True),
            (HOST, "a,b", False),
        ):
            job = self.slurm(hosts, **here)
            self.assertEqual(self.machine(*words, env=job)["assumed"], assumed)
            self.assertEqual("--gather" in self.mapctl("topology", *words, env=job).stderr, assumed)

    def test_a_hierarchy_takes_the_names_only_if_they_fit(self):
        self.assertEqual(self.names("--hierarchy", "2:4", env=self.slurm("a,b")), "a b")
        for hosts in ("a", "a,b,c"):
            self.assertEqual(self.names("--hierarchy", "2:4", env=self.slurm(hosts)), "+n0 +n1")

    def test_pbs(self):
        job = {
            "PBS_NODEFILE": str(
                self.write("nodes", "n02.site\r\nn02.site\r\n\r\nn01.site\r\nn02.site")
            )
        }
        for machine in (HOST, ("--topology", DATA / "cluster.yaml")):
            self.assertEqual(
                self.hosts(*machine, key="max_ranks", env=job), [("n02.site", 3), ("n01.site", 1)]
            )

    def test_a_broken_allocation(self):
        for job, saying in (
            (self.slurm("n[3-1]"), ["SLURM_JOB_NODELIST", "not a hostlist"]),
            (self.slurm("a,b", "2(x3)"), ["SLURM_TASKS_PER_NODE", "3 counts", "2 hosts"]),
            (self.slurm("a", cpus="2(x"), "SLURM_JOB_CPUS_PER_NODE"),
            ({"PBS_NODEFILE": "gone"}, ["gone", "PBS_NODEFILE"]),
            ({"PBS_NODEFILE": str(self.write("empty", ""))}, "empty"),
            ({"PBS_NODEFILE": str(self.write("odd", "a\n`id`\n"))}, "odd:2"),
        ):
            self.refused("topology", *HOST, env=job, saying=saying)

    def test_the_network_of_the_site_is_the_default(self):
        self.write("topology.conf", (DATA / "topology.conf").read_text())
        self.assertRegex(self.levels(*HOST, env=self.slurm("n[04-06]")), "^switch:2@200 host:3")
        self.assertRegex(
            self.levels(*HOST, "--network", "none", env=self.slurm("n[04-06]")), "^host"
        )
        self.assertRegex(self.levels(*HOST, env=self.slurm("n[04-06],x")), "^host")
        self.assertIn(
            "'x' is not in the network",
            self.mapctl("topology", *HOST, env=self.slurm("n04,x")).stderr,
        )


class Network(MachineCase):
    def network(self, text):
        return "--hierarchy", "1", "--network", self.write("t.conf", text)

    def test_it_is_cut_down_to_the_hosts(self):
        for hosts, names, levels in (
            ("n[01-02]", "n01 n02", "host:2@100"),
            ("n05,n09,n01,n06", "n05 n06 n01 n09", "switch2:2@300 switch:3@200 host:4@100"),
            ("n01,n16", "n01 n16", "switch2:2@300"),
        ):
            words = "--hierarchy", "1", *NETWORK, "--hosts", hosts
            self.assertEqual((self.names(*words), self.levels(*words)), (names, levels))
            self.assert_reads_back(*words)
        self.refused(
            "topology", *HOST, *NETWORK, "--hosts", "n17", saying="'n17' is not in the network"
        )

    def test_files_as_sites_write_them(self):
        for text in (
            "SwitchName=s0 Nodes=a,b\nSwitchName=s1 Nodes=c[1,2]\n",
            "# ours\r\nswitchname=top\tSWITCHES=s[0-1] LinkSpeed=9 # root\r\n\r\n"
            'SwitchName=s0 Nodes=a,\\\r\nb\r\nSwitchName=s1 Nodes="c1,c2,a"',
            "SwitchName=s0 Level=0 Nodes=a,b\nSwitchName=s1 Level=0 Nodes=c[1-2]\n"
            "SwitchName=p Level=1 Nodes=a,b,c[1-2] Switches=s[0-1]\nSwitchName=q Switches=s[0-1]",
            "BlockName=b1 Nodes=a,b\nBlockName=b2 Nodes=c[1-2]\nBlockName=spare\nBlockSizes=2",
        ):
            with self.subTest(text):
                self.assertEqual(self.levels(*self.network(text)), "switch:2@200 host:4@100")
                self.assertEqual(self.names(*self.network(text)), "a b c1 c2")

    def test_bad_files(self):
        for text, saying in {
            "SwitchName=s Nodes=a\nSwitchName=t Node=b": ["t.conf:2", "did you mean Nodes="],
            "SwitchName=s Nodes=a\nSwitchName=s Nodes=b": ["t.conf:2", "defined twice"],
            "SwitchName=s Nodes=a Nodes=b": "repeated",
            "SwitchName=s Nodes=n[1-": "not a hostlist",
            "Nodes=a": "name is missing",
            "SwitchName=s Nodes=a\nSwitchName=t Switches=s,u": "'u' is used but not defined",
            "SwitchName=s Nodes=a\nSwitchName=t Switches=s,u\nSwitchName=u Switches=t": "loop",
            "BlockName=b Nodes=a\nBlockSizes=4,6": "6 after 4",
            "# nothing": "no host",
        }.items():
            with self.subTest(text):
                self.refused("topology", *self.network(text), saying=saying)

    @needs_shared
    def test_real_files(self):
        for name, levels in {
            "tree": "switch2:6@300 switch:12@200 host:96@100",
            "block": "switch3:3@400 switch2:6@300 switch:12@200 host:96@100",
        }.items():
            path = SHARED / f"real/machines/topograph-{name}.topology.conf"
            self.assertEqual(self.levels("--hierarchy", "1", "--network", path), levels)
