"""Machines from --hierarchy, tleaf and hwloc, with their hosts and distances."""

import gzip
import os
import re
import shlex
import subprocess

from harness import MAPCTL, ROOT, SHARED, needs, needs_shared
from machines import DATA, MachineCase

REAL = SHARED / "real/machines"


class Hierarchy(MachineCase):
    def test_levels(self):
        for words, levels in {
            "32:2:16": "host:32@100 package:64@10 core:1024@1",
            "8": "core:8@1",
            "1": "",
            "1:2:1:4": "package:2@10 core:8@1",
            "4:1": "host:4@100",
            "2:2:2:2:2": "host:2@100 package:4@10 group2:8@7 group:16@6 core:32@1",
            "8 --nodes 3": "host:3@100 core:24@1",
            "2:3:4 --hosts n[1-6]": "switch:2@200 host:6@100 core:24@1",
            "2:2:2:2 --nodes 8": "switch2:2@300 switch:4@200 host:8@100 core:16@1",
            "2:4 --hosts a": "package:2@10 core:8@1",
            "2:4 --distances 7.5:0": "host:2@7.5 core:8@0",
            "1:2:4 --distances 9:3:2": "package:2@3 core:8@2",
            "1:2:4 --distances 3:2": "package:2@3 core:8@2",
            "4 --nodes 2 --distances 9:2": "host:2@9 core:8@2",
            "2:2:2 --distances HOST=5": "host:2@5 package:4@5 core:8@1",
            "2:2:2 --distances core=20,switch=900": "host:2@100 package:4@20 core:8@20",
        }.items():
            with self.subTest(words):
                self.assertEqual(self.levels("--hierarchy", *words.split()), levels)

    def test_names(self):
        self.assertEqual(self.names("--hierarchy", "3:2"), "+n0 +n1 +n2")
        self.assertEqual(self.names("--hierarchy", "3"), "localhost")
        self.assertEqual(self.names("--hierarchy", "3:2", "--hosts", "b,a[09-10]"), "b a09 a10")

    def test_text(self):
        self.assertEqual(
            self.mapctl("topology", "--hierarchy", "1000:4").stdout,
            "1000 hosts, 4000 cores\n\n"
            "level            count   cores each   distance\n"
            "host              1000            4        100\n"
            "  core            4000            1          1\n\n"
            "+n[0-999]: 4 cores each\n"
            "  CPUs 0-3\n",
        )

    def test_a_named_level_that_the_hosts_lack_is_mentioned(self):
        done = self.mapctl("topology", "--hierarchy", "4", "--distances", "host=9,l3=2")
        self.assertEqual(re.findall("no level '(.*)'", done.stderr), ["l3"])

    def test_wrong_calls(self):
        for words, saying in {
            "2x4": "not a hierarchy",
            "2:0": "not a hierarchy",
            "2:": "not a hierarchy",
            "4096:4096:2": "limit of 16777216",
            ":".join("1" * 33): "limit of 32",
            "2:4 --nodes 3": ["3 hosts", "with 2"],
            "4 --nodes 3 --hosts a,b": ["is 3", "names 2"],
            "4 --hosts a,b,a": "'a' is listed twice",
            "4 --hosts a;reboot": "cannot be a host name",
            "4 --hosts n[0-99999999999]": "limit of 1048576",
            "4 --topology x.xml": "exclude each other",
            "2:2:2 --distances 10:1": ["2 distances", "host, package, core"],
            "2:2:2 --distances 10:20:1": ["rise", "host, package, core"],
            "2:2:2 --distances core=3,host=2": ["rise", "host, package, core"],
            "2:2 --distances hots=2": "did you mean 'host'",
            "2:2 --distances host=2,host=3": "two distances",
            "2:2 --distances host=2,1": "some have none",
            "2:2 --distances nan:1": "not 'nan'",
            "2:2 --distances 1:-1": "not '-1'",
        }.items():
            with self.subTest(words):
                self.refused("topology", "--hierarchy", *words.split(), saying=saying, status=2)

    def test_limits_of_the_whole_machine(self):
        self.refused("topology", "--topology", "pu:64", "--nodes", 300000, saying="more cores")
        self.refused("topology", "--hierarchy", "2000000:2", saying="limit of 1048576")
        self.refused(
            "topology", "--hierarchy", "1024", "--nodes", "20000", saying="limit of 16777216"
        )


class Tleaf(MachineCase):
    def test_costs_add_up_from_the_bottom(self):
        for text in ("tleaf 3 2 90 3 9 4 1", "\ufefftleaf\r\n3\r\n\r\n2\t90 3 9\r\n4 1\r\n"):
            path = self.write("m.tgt", text)
            self.assertEqual(self.levels("--topology", path), "host:2@100 package:6@10 core:24@1")
        self.assertEqual(
            self.levels("--topology", path, "--nodes", 6), "switch:2@100 host:6@10 core:24@1"
        )

    def test_part_of_a_tleaf(self):
        path = self.write("m.tgt", "sub 4 9 1 2 3\ntleaf 2 3 9 4 1\n")
        self.assertEqual(
            self.cores("--topology", path, "--hosts", "a,b"),
            [("a", 0, "1"), ("a", 1, "2"), ("a", 2, "3"), ("b", 0, "1")],
        )

    @needs("gmtst")
    def test_scotch_counts_the_same_cost(self):
        target = self.write("m.tgt", "tleaf 3 2 50 2 7 2 3\n")
        ring = "".join(f"2 {(v + 7) % 8} {(v + 1) % 8}\n" for v in range(8))
        graph = self.write("ring.grf", f"0\n8 16\n0 000\n{ring}")
        packed = self.write("packed.map", "8\n" + "".join(f"{v} {v}\n" for v in range(8)))
        cost = re.search(
            r"CommExpan=\S+\s+\((\d+)\)", self.execute("gmtst", graph, target, packed).stdout
        )
        mapping = self.write("packed.list", "".join(f"{v}\n" for v in range(8)))
        ours = self.mapctl(
            "eval", graph, "--topology", target, "--mapping", mapping, "--format", "json"
        )
        self.assertRegex(ours.stdout, rf'"cost": ?{cost[1]}\b')

    def test_bad_files(self):
        for text, saying in {
            "tleaf 2 4 10\n": ["m.tgt:1", "ends before"],
            "tleaf 1\n4 1 7\n": ["m.tgt:2", "unexpected '7'"],
            "tleaf 1 4 1\n7\n": ["m.tgt:2", "unexpected '7'"],
            "tleaf 2 65536 1 65536 1": "limit of",
            "sub 16000000 1": "ends before",
            "sub 2 1 1 tleaf 1 4 1": "leaf 1 is repeated",
            "sub 1 1 cmplt 4": "expected 'tleaf'",
            "cmplt 4": "not a description of a machine",
            "": "no host",
        }.items():
            with self.subTest(text):
                self.refused("topology", "--topology", self.write("m.tgt", text), saying=saying)

    @needs_shared
    def test_real_files(self):
        for name, cores in (("netloc-tleaf.tgt", 2304), ("netloc-sub-tleaf.tgt", 64)):
            self.assertEqual(
                self.machine("--topology", SHARED / "real/graphs" / name)["cores"], cores
            )


class Hwloc(MachineCase):
    def test_levels(self):
        for synthetic, levels in {
            "package:2 core:8 pu:2": "package:2@10 core:16@1",
            "pack:2 pu:4": "package:2@10 core:8@1",
            "pack:1 numa:2 l3:2 l2:2 core:1 pu:1": "numa:2@5 l3:4@4 core:8@1",
            "group:2 pack:1 l2:2 core:2 pu:1": "package:2@10 l2:4@2 core:8@1",
            "group:2 group:2 pack:2 pu:1": "board2:2@25 board:4@20 package:8@10",
            "pack:1 l3:2 group:2 core:2 pu:1": "l3:2@4 cluster:4@3 core:8@1",
        }.items():
            with self.subTest(synthetic):
                self.assertEqual(self.levels("--topology", synthetic), levels)

    def test_logical_and_os_numbers(self):
        self.assertEqual(
            self.cores("--topology", "pack:2 core:2 pu:2(indexes=0,4,2,6,1,5,3,7)"),
            [("localhost", core, cpus) for core, cpus in enumerate(["0,4", "2,6", "1,5", "3,7"])],
        )

    def test_xml_as_users_save_it(self):
        xml = (DATA / "node.xml").read_bytes()
        for content in (xml, gzip.compress(xml), b"\xef\xbb\xbf\r\n" + xml.replace(b"\n", b"\r\n")):
            words = ("--topology", self.write("saved", content), "--nodes", 4)
            for parser in ({}, {"HWLOC_LIBXML": "0"}):
                self.assertEqual(
                    self.levels(*words, env=parser), "host:4@100 package:8@10 l3:16@4 core:64@1"
                )

    def test_gpus_are_in_pci_order_beside_their_cores(self):
        text = self.mapctl("topology", "--topology", DATA / "gpu-node.xml").stdout
        self.assertEqual(
            re.findall(r"\(nvidia\) near cores (.*)", text), ["4-7", "4-7", "0-3", "0-3"]
        )

    def test_a_bad_source_never_becomes_this_host(self):
        xml = (DATA / "node.xml").read_text()
        for source, saying in (
            ("missing.xml", "cannot open"),
            (self.write("cut.xml", xml[:3000]), "not a valid hwloc XML"),
            (self.write("bare.xml", re.sub(r'complete_cpuset="\w+"', "", xml)), "not a valid"),
            (self.write("other.xml", "<html></html>"), "not a valid hwloc XML"),
            (self.write("new.xml", xml.replace('version="2.0"', 'version="9.0"')), "version 9"),
            (DATA / "topology.conf", "--network"),
            ("package:2 kore:4 pu:1", "no hwloc synthetic"),
            ("pack:1 core:8192 pu:1", "past the limit"),
            ("pack:2 Tile1(cor(:99992 pu:2", "past the limit"),
            ("pack:2 core-1(:99992 pu:2", "past the limit"),
            ("group10:1000 core:1000 pu:1000", "past the limit"),
            ("pack:2 pu:1(indexes=0,4000000000)", "past the limit"),
        ):
            for parser in "01":
                with self.subTest(source):
                    self.refused(
                        "topology",
                        "--topology",
                        source,
                        saying=saying,
                        env={"HWLOC_LIBXML": parser},
                    )
        self.refused("topology", saying="cannot open", env={"HWLOC_XMLFILE": "missing.xml"})
        self.refused("topology", saying="HWLOC_SYNTHETIC", env={"HWLOC_SYNTHETIC": "kore:2"})

    def test_this_host(self):
        machine = self.machine()
        self.assertEqual((machine["hosts"], machine["assumed"]), (1, False))
        self.assertGreaterEqual(machine["cpus"], len(os.sched_getaffinity(0)))

    @needs("taskset")
    def test_an_affinity_mask_keeps_the_numbers(self):
        _, core, cpus = self.cores()[-1]
        graph = self.write("one.graph", "1 0\n\n")
        table = self.execute("taskset", "-c", cpus, MAPCTL, "map", graph).stdout
        self.assertIn(
            ["0", "localhost", str(core), cpus], [row.split()[:4] for row in table.splitlines()]
        )

    def test_the_manual_examples(self):
        examples = re.findall(
            "^mapctl (topology .*)", (ROOT / "man/mapctl-topology.1").read_text(), re.M
        )
        (self.folder / "data").symlink_to(ROOT / "data")
        tree, regular = (self.mapctl(*shlex.split(example)).stdout for example in examples)
        self.assertIn("8 hosts, 128 cores", tree)
        self.assertIn('"distance": 50', regular)


@needs_shared
class RealHosts(MachineCase):
    def rows(self):
        """The counts in the folder's README, for each file that the linked hwloc can read."""
        table = re.findall(r"^\| (\S+\.xml\S*) \|(.*)", (REAL / "README.md").read_text(), re.M)
        self.assertEqual({name for name, _ in table}, {path.name for path in REAL.glob("*.xml*")})
        for name, cells in table:
            if (
                "hwloc3" in name
                and subprocess.run(
                    [MAPCTL, "topology", "--topology", REAL / name], capture_output=True
                ).returncode
            ):
                self.refused("topology", "--topology", REAL / name, saying="XML of version 3")
            else:
                yield REAL / name, [int(cell.split()[0]) for cell in cells.split("|")[:6]]

    def test_counts(self):
        for path, (packages, _, caches, cores, cpus, gpus) in self.rows():
            with self.subTest(path.name):
                machine = self.machine("--topology", path)
                self.assertEqual(
                    [machine[key] for key in ("cores", "cpus", "gpus")], [cores, cpus, gpus]
                )
                counts = {level["name"]: level["count"] for level in machine["levels"]}
                empty_packages = "disallowed" in path.name
                self.assertEqual(counts.get("package", 1), packages - empty_packages)
                self.assertIn(caches, {0, 1, *counts.values()})
                self.assert_reads_back("--topology", path)
                line = self.mapctl("topology", "--gather", env={"HWLOC_XMLFILE": str(path)}).stdout
                self.assertLess(len(line), 512)

    @needs("lstopo-no-graphics")
    def test_cores_have_the_cpus_that_lstopo_shows(self):
        for path, _ in self.rows():
            if "hwloc3" in path.name:
                continue
            xml = self.write(
                "host.xml",
                gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes(),
            )
            shown = self.execute("lstopo-no-graphics", "-i", xml, "--no-io").stdout.split(
                "Core L#"
            )[1:]
            lowest = [min(map(int, re.findall(r"PU L#\d+ \(P#(\d+)", core))) for core in shown]
            ours = [
                (core, int(re.match(r"\d+", cpus)[0]))
                for _, core, cpus in self.cores("--topology", path)
            ]
            self.assertEqual(sorted(ours), list(enumerate(lowest)), path.name)

    def test_odd_ones(self):
        for name, text in {
            "intel-hybrid-6p8e.xml": "slower cores 6-13",
            "amd-tioga-mi250x.xml.gz": "GPU 4 (amd) near cores 0-7",
            "amd-8s-cgroup-disallowed.xml": "CPUs 0-3,5-6,12-15",
        }.items():
            self.assertIn(text, self.mapctl("topology", "--topology", REAL / name).stdout)
        for name, levels in {
            "intel-spr-snc4-gpu.xml.gz": "package:2@10 numa:8@5 core:112@1",
            "intel-knl-snc4-flat.xml.gz": "numa:4@5 l2:34@2 core:68@1",
            "power9-lassen-gpu.xml": "package:2@10 l3:20@4 core:40@1",
        }.items():
            self.assertEqual(self.levels("--topology", REAL / name), levels)
