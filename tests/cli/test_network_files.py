"""Shapes, and the files that describe a network."""

import gzip
import re

from harness import ROOT, SHARED, needs_shared
from networks import Fabric, NetworkCase, fat_tree

SAMPLE = ROOT / "tests/samples/version-2.cluster.yaml"
HOST = "--hierarchy", "1"
CLUSTER = "version: 2\nkinds: {k: {cpus: 0}}\n"
TOPOLOGIES = """---
- topology: racks
  tree:
    switches:
      - {switch: top, children: "s[1-3]"}
      - {switch: s1, nodes: "n[1,3]"}
      - {switch: s2, nodes: "n[2,4]"}
      - {switch: s3}
- topology: pod
  cluster_default: true
  torus3d:
    toruses:
      - name: p1
        dims: {x: 4, y: 2, z: 2}
        regions:
          - {anchor: {x: 0, y: 0, z: 0}, dims: {x: 1, y: 2, z: 1}, nodes: "n[1-2]"}
          - {anchor: {x: 3, y: 1, z: 0}, dims: {x: 1, y: 1, z: 2}, nodes: "n[3-4]"}
        placements: [{dims: {x: 2, y: 2, z: 1}}]
      - {name: p2, dims: {x: 2, y: 2, z: 1}, nodes: "m[1-4]"}
- topology: circle
  ring: {rings: [{ring: r0, nodes: "n[4,1,3,2]"}, {ring: r1, nodes: "m[1-2]"}]}
- topology: blocks
  block:
    block_sizes: [1, 2]
    blocks: [{block: a, nodes: n1}, {block: b, nodes: n2}, {block: c, nodes: n3}]
- topology: level
  flat: {alpha_step_rank: true}
"""
IN_POD = "n1@0,0,0 n2@0,1,0 n3@3,1,0 n4@3,1,1"


class Shapes(NetworkCase):
    def test_hosts_take_the_points_in_order(self):
        self.assertEqual(
            self.places(*HOST, "--network", "mesh:2x2"), "+n0@0,0 +n1@1,0 +n2@0,1 +n3@1,1"
        )
        dragonfly = *HOST, "--network", "Dragonfly:2x2x2", "--hosts", "a,b,c,d,e"
        self.assertEqual(self.places(*dragonfly), "a@0,0,0 b@0,0,1 c@0,1,0 d@0,1,1 e@1,0,0")
        self.assertEqual(self.levels(*dragonfly), "switch2:2@300 switch:3@200 host:5@100")
        self.assertIn("assuming that the 5 hosts", self.mapctl("topology", *dragonfly).stderr)
        self.assert_reads_back(*dragonfly, "--routing", "spread", "--bandwidth", "1G,switch2=1Gib")

    def test_bad_shapes_and_speeds(self):
        for words, saying in {
            "--network torus:4x0": "not the shape",
            "--network dragonfly:4x4": "3 numbers",
            "--network torus:1024x1024x2": "limit",
            "--bandwidth 12.5": "bandwidth",
            "--bandwidth 100gb/s": "bandwidth",
            "--bandwidth 1G,2G": "two values",
            "--bandwidth hots=1G": "'host'",
            "--latency 1": "latency",
            "--routes x": "needs a fabric",
        }.items():
            with self.subTest(words):
                self.refused("topology", *HOST, *words.split(), saying=saying, status=2)
        self.refused("topology", *HOST, "--network", "tours:4x4", saying="torus:8x8x8")
        too_many = "--network", "torus:2", "--hosts", "a,b,c"
        self.refused("topology", *HOST, *too_many, saying="'c' is not in the network")

    def test_units(self):
        for bandwidth, latency in (("12.5G", "0.5us"), ("100 Gb/s", "500ns"), ("1.25e10", "5e-7")):
            words = "--nodes", 2, "--bandwidth", bandwidth, "--latency", latency
            self.assertRegex(self.mapctl("topology", *HOST, *words).stdout, "12.5 GB/s\n.* 500 ns")

    def test_scotch_targets(self):
        for target, shape in {
            "torus3D 2 3 4": "torus:2x3x4",
            "meshXD\n4 2 1 2 3": "mesh:2x1x2x3",
            "hcub 3": "mesh:2x2x2",
        }.items():
            words = self.network(target)
            self.assertEqual(self.machine(*words), self.machine(*HOST, "--network", shape))
        part = self.write("part.tgt", "sub 2 5 1\ntorus2D 4 2\n")
        self.assertEqual(self.places(*HOST, "--network", part, "--hosts", "a,b"), "a@1,1 b@1,0")
        self.assertEqual(self.places("--topology", part), "+n0@1,1 +n1@1,0")
        self.assertEqual(self.levels("--topology", part), "host:2@1")
        self.refused("topology", *self.network("sub 2 1 1 mesh2D 2 2"), saying="both at 1,0")


class Coordinates(NetworkCase):
    def cluster(self, text):
        return "--topology", self.write("c.yaml", CLUSTER + text)

    def test_scattered_hosts(self):
        hosts = """hosts:
- {names: "a[1-2]", at: "3,0"}
- {names: [b, c], at: ["2,2", [1, 3]]}
- {names: d, at: [0, 2]}
"""
        places = "a1@3,0 a2@0,1 b@2,2 c@1,3 d@0,2"
        words = self.cluster("network: torus:4x4\nlatency: {host: 1us}\n" + hosts)
        self.assertEqual(self.places(*words), places)
        self.assertEqual(self.places(*words, "--network", "mesh:9x9"), places)
        self.assertEqual(self.places(*words, "--hosts", "d,a2"), "d@0,2 a2@0,1")
        self.assert_reads_back(*words, "--hosts", "d,a2,b")
        self.refused("topology", *words, "--network", "mesh:3x4", saying="'a1' at 3,0")
        self.assertIn("assuming torus:5x4", self.mapctl("topology", *self.cluster(hosts)).stderr)

    def test_faults(self):
        torus = "network: torus:2x2\nhosts: "
        for text, saying in {
            torus + "{names: a, at: '2,0'}": "not in torus:2x2",
            torus + "{names: a, at: '1'}": "2 dimensions",
            torus + "{names: 'a,b', at: '1,1'}": "past the last",
            torus + "{names: 'a,b,c', at: ['0,0', '1,1']}": "each of these 3",
            torus + "[{names: a, at: '1,1'}, {names: b, at: '1,1'}]": "both at 1,1",
            torus + "{names: a}\nswitches: {s: a}": "twice",
            "hosts: [{names: a, at: '1,1'}, {names: b}]": "only some",
        }.items():
            with self.subTest(text):
                self.refused("topology", *self.cluster(text), saying=saying)

    def test_the_sample_of_version_2(self):
        self.assertEqual(self.places("--topology", SAMPLE), "n1@3,0,1 n2@0,1,1 n7@2,2,0 g1@1,3,1")
        text = self.mapctl("topology", "--topology", SAMPLE).stdout
        for part in ("torus:4x4x2", "12.5 GB/s, package=50 GB/s", "500 ns", "GPU 2"):
            self.assertIn(part, text)
        fabric = "--topology", SAMPLE.with_name("version-2.fabric.cluster.yaml")
        self.assertEqual(self.hosts(*fabric, key="adapters"), [("a", 2), ("b", 1)])
        self.assertEqual(self.machine(*fabric)["network"]["routing"], "tables")


class Paths(NetworkCase):
    def test_tables_as_people_write_them(self):
        for text in (
            "n1 top/left\nn3 top/left\nn[2,4] top/right\n",
            'Our cluster\r\n\r\nHost;Zone;Leaf\r\nn1;z;"l"\r\nn3;z;l\r\n;;\r\nn2;z;r\r\nn4;z;r',
            "n1\ts[0-1].l.n1\nn3 s[0-1].l.n3 # new\nn2 s[0-1].r.n2\nn4 s[0-1].r.n4\n",
            "n1,x1c0s0b0n0\nn3,x1c0s7b1n1\nn2,x1c1s0b0n0\nn4,x1c1s0b0n1\n",
        ):
            with self.subTest(text):
                self.assertEqual(self.levels(*self.network(text)), "switch:2@200 host:4@100")
                self.assertEqual(self.names(*self.network(text)), "n1 n3 n2 n4")
        named = self.network("x1c0s0b0n0\nx1c0s1b0n0\nx1c1s0b0n0\nx2c0s0b0n0.site\n")
        self.assertEqual(self.levels(*named), "switch2:2@300 switch:3@200 host:4@100")

    def test_faults(self):
        for text, saying in {
            "a s/t\nb\n": ["network:2", "no path"],
            "a s/t\na s/u\n": "two paths",
            "Our cluster\nn1 s/t\n": "could be a title",
            "a p:0:1.a\nb s/t\n": "only some",
            CLUSTER: "--topology",
        }.items():
            with self.subTest(text):
                self.refused("topology", *self.network(text), saying=saying)

    def gathered(self, pattern, **addresses):
        lines = [
            self.mapctl(
                *("topology", "--gather"),
                env={
                    "HWLOC_SYNTHETIC": "core:1 pu:1",
                    "SLURMD_NODENAME": name,
                    "SLURM_TOPOLOGY_ADDR": address,
                    "SLURM_TOPOLOGY_ADDR_PATTERN": pattern,
                },
            ).stdout
            for name, address in addresses.items()
        ]
        return "--topology", self.write("gathered.yaml", "".join(lines))

    def test_gathering(self):
        tree = self.gathered("switch.switch.node", a="t.1.l.1.a", b="t.1.l.2.b", c="t.1.l.1.c")
        self.assertEqual(
            (self.names(*tree), self.levels(*tree)), ("a c b", "switch:2@200 host:3@100")
        )
        inherited = self.gathered("switch.node", a="l.a", b="l.a")
        self.assertEqual(inherited[1].read_text().count("path"), 1)
        cray = self.gathered("node", x1c0s0b0n0="x1c0s0b0n0", x2c0s0b0n0="x2c0s0b0n0")
        self.assertEqual(self.levels(*cray), "switch2:2@300")
        torus = self.gathered("torus:x:y:z.node", a="pod:3:0:1.a", b="pod:0:1:0.b")
        listed = self.write("scontrol", "TorusName=pod Dims=4x4x2 Nodes=a,b\n")
        self.assertEqual(self.places(*torus, "--network", listed), "a@3,0,1 b@0,1,0")
        self.assertEqual(self.machine(*torus, "--network", listed)["network"]["sides"], [4, 4, 2])
        apart = self.gathered("torus:x:y:z.node", a="p:0:0:0.a", b="q:0:0:0.b")
        self.refused("topology", *apart, saying="no route between 'a' and 'b'")


class Slurm(NetworkCase):
    def test_the_grammar_of_topology_conf(self):
        self.write("leaves.c1", "SwitchName=s1 Nodes=c[1-2]\n")
        for text in (
            "SwitchName = s0  Nodes =a,b\nSwitchName= s1 Nodes= c[1-2]\nSwitchName=empty",
            "SwitchName=s0 Nodes=a,\\ # and\nb\ninclude leaves.c1",
            "SwitchName=s0 Level=0 Nodes=a,b Switches=(null)\nInclude leaves.c1\n"
            "SwitchName=s2 Level=0 Nodes=(null)",
            "BlockName=x BlockIndex=0 Nodes=a,b BlockSize=2\nBlockName=y BlockIndex=1 Nodes=c[1-2]"
            " BlockSize=2\nBlockName=z BlockIndex=2 Nodes= BlockSize=2",
        ):
            with self.subTest(text):
                self.assertEqual(self.levels(*self.network(text)), "switch:2@200 host:4@100")
        self.refused("topology", *self.network("Include network"), saying="include itself")
        self.refused("topology", *self.network("Include gone"), saying=["network:1", "gone"])

    def test_blocks_join(self):
        blocks = [f"BlockName=b{i} Nodes=n{i}" for i in range(40)]
        self.assertEqual(
            self.levels(*self.network("\n".join(blocks))),
            "switch5:3@600 switch4:5@500 switch3:10@400 switch2:20@300 switch:40@200",
        )
        shown = [f"{line} BlockIndex={i} BlockSize=1" for i, line in enumerate(blocks[:5])]
        shown += [
            f"AggregatedBlock=b[{r}] BlockIndex=9 Nodes=n[{r}] BlockSize=4" for r in ("0-3", 4)
        ]
        self.assertEqual(self.levels(*self.network("\n".join(shown))), "switch2:2@300 switch:5@200")

    def test_rings_and_listed_tori(self):
        rings = self.network("RingName=r Nodes=c,a,b RingSize=3\nRingName=q Nodes=d,e RingSize=2")
        self.assertEqual(self.places(*rings, "--hosts", "a,c"), "a@1 c@0")
        self.assertEqual(self.levels(*rings), "switch:2@200 host:5@100")
        self.assertIn("not on one ring", self.mapctl("topology", *rings).stderr)
        torus = "TorusName=t Dims=2x1x1 Nodes=a,b\n   TorusName=t PlacementDims=2x1x1(2) Anchors=1"
        self.assertIn("without coordinates", self.mapctl("topology", *self.network(torus)).stderr)

    def test_topology_yaml(self):
        words = self.network(TOPOLOGIES, "--hosts", "n[1-4]")
        self.assertEqual(self.places(*words), IN_POD)
        self.assert_reads_back(*words)
        self.assertEqual(self.places(*words, "--slurm-topology", "circle"), "n1@1 n2@3 n3@2 n4@0")
        self.assertEqual(self.names(*words, "--slurm-topology", "racks"), "n1 n3 n2 n4")
        self.assertEqual(self.levels(*words, "--slurm-topology", "level"), "host:4@100")
        blocks = self.network(TOPOLOGIES, "--slurm-topology", "blocks")
        self.assertEqual(self.levels(*blocks), "switch2:2@300 switch:3@200")
        self.refused("topology", *words, "--slurm-topology", "x", saying="no topology named x")
        self.refused("topology", *self.network(TOPOLOGIES), saying="between 'n1' and 'm1'")
        outside = self.network(TOPOLOGIES.replace("x: 3", "x: 4"))
        self.refused("topology", *outside, saying=["network:17", "'n3' lies outside"])

    def test_what_scontrol_prints_of_topology_yaml(self):
        text = """%YAML 1.1\n%TAG ! tag:yaml.org,2002:\n---\n- !!str "topology": !!str "t"
  flat: false\n  block: {}\n  tree:\n    switches:
    - {switch: a, children: null, nodes: "n[1-2]"}\n    - {switch: b, children: "", nodes: n3}\n"""
        self.assertEqual(self.levels(*self.network(text)), "switch:2@200 host:3@100")

    def test_the_site_s_topology_yaml_wins(self):
        job = {"SLURM_JOB_NODELIST": "n[1-4]", "SLURM_CONF": str(self.folder / "slurm.conf")}
        self.write("topology.yaml", TOPOLOGIES)
        self.assertEqual(self.places(*HOST, env=job), IN_POD)
        self.write("topology.conf", "SwitchName=s Nodes=n[1-3]\nSwitchName=t Nodes=n4\n")
        self.assertEqual(self.places(*HOST, env=job), IN_POD)
        self.write("slurm.conf", "PartitionName=a Nodes=ALL\nInclude %c.conf\n")
        self.write("c1.conf", "PartitionName=DEFAULT Topology=racks\nPartitionName=b Nodes=ALL\n")
        job["SLURM_CLUSTER_NAME"] = "c1"
        self.assertEqual(self.places(*HOST, env=job | {"SLURM_JOB_PARTITION": "a"}), IN_POD)
        self.assertEqual(self.names(*HOST, env=job | {"SLURM_JOB_PARTITION": "b"}), "n1 n3 n2 n4")
        self.write("topology.yaml", "- topology: t\n  trea: {}\n")
        self.assertRegex(self.mapctl("topology", *HOST, env=job).stderr, "topology.yaml.*'trea'")
        self.assertEqual(self.levels(*HOST, env=job), "host:4@100")


class InfiniBand(NetworkCase):
    def test_both_forms_give_one_machine(self):
        fabric = fat_tree(3, 2, 2)
        expected = self.machine(*self.network(fabric.plain()))
        self.assertEqual((expected["network"]["switches"], expected["network"]["cables"]), (5, 12))
        self.assertEqual(self.levels(*self.network(fabric.plain())), "switch:3@200 host:6@100")
        warned = "ibwarn: [77] mad_rpc: recv failed\n" + fabric.plain().replace("\n", "\r\n")
        for text in (fabric.listed(), warned, gzip.compress(fabric.listed().encode())):
            self.assertEqual(self.machine(*self.network(text)), expected)

    def test_adapters_and_their_names(self):
        fabric = Fabric([(0, 1), (0, "a"), (1, "a"), (0, "b"), *((1, name) for name in "uvwx")])
        text = fabric.plain().replace("u mlx5_0", "MT4129 ConnectX7   Mellanox Technologies")
        text = re.sub("[wx] mlx5_0", "node HCA-1", text.replace("v mlx5_0", "localhost HCA-1"))
        self.assertEqual(self.hosts(*self.network(text), key="adapters"), [("a", 2), ("b", 1)])
        self.refused("topology", *self.network(text, "--hosts", "a,node"), saying="'node' is not")

    def test_missing_routes(self):
        apart = Fabric([(0, "a"), (1, "b"), (0, "c"), (1, "c")])
        self.refused("topology", *self.network(apart.plain()), saying="from 'a' to 'b'")
        self.assertEqual(self.names(*self.network(apart.plain(), "--hosts", "b,c")), "b c")
        fabric = fat_tree(2, 2, 1)
        circling = fabric.tables(lambda switch, _: 100 if switch < 100 else 0)
        self.refused("topology", *self.network(fabric.plain() + circling), saying="'h0' to 'h1'")
        cut = fabric.plain()[: fabric.plain().index('Switch\t2 "S-000000000000044c')]
        self.refused("topology", *self.network(cut), saying="truncated")

    @needs_shared
    def test_real_fabrics(self):
        real = SHARED / "real/networks"
        dgx = *HOST, "--network", real / "dgx-ndr.ibnetdiscover.gz"
        self.assertEqual(sum("dgx" in name for name in self.names(*dgx).split()), 119)
        self.assertEqual(self.machine(*dgx)["network"]["switches"], 40)
        self.assert_reads_back(*dgx)
        cables, tables = real / "plafrim.ibnetdiscover-ports.gz", real / "plafrim.ibroute.gz"
        plafrim = *HOST, "--network", cables, "--routes", tables
        machine = self.machine(*plafrim)
        self.assertEqual((machine["hosts"], machine["network"]["routing"]), (125, "tables"))
        self.assert_reads_back(*plafrim)
