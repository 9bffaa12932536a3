"""The YAML cluster description."""

import random
import re
import shutil

from harness import ROOT
from machines import DATA, MachineCase

SAMPLE = ROOT / "tests/samples/version-1.cluster.yaml"
HEAD = "version: 1\nkinds:\n  small: core:2 pu:1\n  big: pack:2 core:2 pu:2\n"
HOSTS = "hosts:\n  - {names: a, kind: small}\n  - {names: b, kind: big}\n"


def spelled(kind):
    return f"version: 1\nhosts: {{names: a}}\nkinds:\n  k: {{{kind}}}\n"


def random_cluster(rng):
    names = [f"n{i}" for i in rng.sample(range(20), rng.randint(1, 12))]
    lines = [HEAD + "  odd: pack:2 l3:2 core:2 pu:1\nhosts:"]
    for name in names:
        kind, count = rng.choice([("small", 2), ("big", 8), ("odd", 8)])
        cpus = ",".join(map(str, rng.sample(range(count), rng.randint(1, count))))
        lines.append(
            f"- {{names: {name}, kind: {kind}, cpus: '{cpus}', ranks: {rng.randint(1, 2)}}}"
        )

    def switch(hosts, depth):
        if depth > 3 or (depth and rng.random() < 0.3):
            return f"'{','.join(hosts)}'"
        cut = rng.randint(0, len(hosts))
        parts = [part for part in (hosts[:cut], hosts[cut:]) if part]
        return (
            "{" + ", ".join(f"{part[0]}-{depth}: {switch(part, depth + 1)}" for part in parts) + "}"
        )

    return "\n".join([*lines, "switches: " + switch(rng.sample(names, len(names)), 0)])


class Cluster(MachineCase):
    def cluster(self, text):
        return "--topology", self.write("c.yaml", text)

    def test_the_example(self):
        example = "--topology", DATA / "cluster.yaml"
        self.assertEqual(
            self.levels(*example), "switch:2@150 host:6@100 package:11@10 l3:18@4 core:72@1"
        )
        self.assertEqual(
            self.hosts(*example, "--hosts", "n04,g2,n01"), [("n04", 8), ("n01", 16), ("g2", 8)]
        )
        self.assertEqual(self.names(*example, "--nodes", 2), "n01 n02")
        self.assertEqual(
            self.levels(*example, "--hosts", "g[1-2]", "--distances", "host=40"),
            "host:2@40 package:4@10 core:16@1",
        )
        self.assertNotIn("switch", self.levels(*example, "--network", "none"))
        self.refused("topology", *example, "--hosts", "n05", saying="'n05' is not in the cluster")
        self.refused("topology", *example, "--nodes", 7, saying=["7 hosts", "has 6"])

    def test_the_manual_examples(self):
        shutil.copy(DATA / "node.xml", self.folder)
        page = (ROOT / "man/mapctl-cluster.5").read_text()
        site, torus, desk = re.findall(r"\.Bd -literal.*?\n(.*?)\.Ed", page, re.S)
        self.assertRegex(self.levels(*self.cluster(site)), "^switch2:2@250 switch:3@200 host:5@100")
        self.assertEqual(self.hosts(*self.cluster(torus), key="at")[3], ("n04", [11, 3, 0]))
        cpus = [cpus for _, _, cpus in self.cores(*self.cluster(desk))]
        self.assertEqual(cpus, ["0-1", "2-3", "4", "5", "6", "7"])

    def test_allowed_cpus_number_the_cores_anew(self):
        text = (
            HEAD
            + "hosts:\n- {names: a, kind: big, cpus: 0-1}\n- {names: b, kind: big, cpus: '3,6-7'}"
        )
        self.assertEqual(
            self.cores(*self.cluster(text)), [("a", 0, "0-1"), ("b", 0, "3"), ("b", 1, "6-7")]
        )

    def test_as_users_save_it(self):
        clean = self.machine(*self.cluster(HEAD + HOSTS))
        for text in (
            "\ufeff" + (HEAD + HOSTS).replace("\n", "\r\n"),
            f"# ours\n---\n{HOSTS}\n{HEAD}...\n",
            HEAD + HOSTS.replace("hosts", "Hosts"),
        ):
            self.assertEqual(self.machine(*self.cluster(text)), clean)
        self.assertEqual(self.machine("--topology", "-", stdin=HEAD + HOSTS), clean)

    def test_what_is_written_reads_back(self):
        self.assert_reads_back()
        self.assert_reads_back("--topology", DATA / "cluster.yaml")
        self.assert_reads_back(
            "--hierarchy", "2:1:3:2:2", "--nodes", 6, "--distances", "9:5:2.25:0.1"
        )
        for seed in range(25):
            with self.subTest(seed):
                self.assert_reads_back(*self.cluster(random_cluster(random.Random(seed))))

    def test_the_sample_of_version_1(self):
        self.assertEqual(
            self.levels("--topology", SAMPLE),
            "switch:2@150 host:4@100 package:6@10 l2:8@2 core:22@1",
        )
        text = self.mapctl("topology", "--topology", SAMPLE).stdout
        for part in (
            "21 cores",
            "slower cores 2-5",
            "mask: cores 5",
            "(amd) near cores 4-7",
            "most 3 ranks",
        ):
            self.assertIn(part, text)

    def test_a_file_cut_anywhere_is_refused(self):
        text = SAMPLE.read_text().rstrip()
        for size in {*range(0, len(text), 7), *(end.end() for end in re.finditer("\n", text))}:
            self.refused("topology", *self.cluster(text[:size]), saying="c.yaml")

    def test_errors(self):
        one = "version: 1\nkinds: {k: 'core:2 pu:1'}\n"
        for text, saying in {
            HEAD + HOSTS + "swiches: {}": ["c.yaml:8", "did you mean 'switches'"],
            HEAD + "hosts:\n- names: a\n  knid: big": ["c.yaml:7", "did you mean 'kind'"],
            HEAD + HOSTS + HOSTS: ["c.yaml:8", "'hosts' is repeated"],
            HEAD + "  big: pu:1\n" + HOSTS: ["c.yaml:5", "'big' is repeated"],
            HEAD + "  odd: gone.xml\n" + HOSTS: ["c.yaml:5", "gone.xml: cannot open"],
            HEAD + "hosts:\n- names: a\n  kind: bigg": ["c.yaml:7", "did you mean 'kind: big'"],
            HEAD + "hosts:\n- names: a": ["c.yaml:6", "no 'kind'"],
            HEAD + HOSTS + "  - {names: a, kind: big}": ["c.yaml:8", "'a' is listed twice"],
            HEAD + HOSTS + "switches: {s: a}": ["c.yaml:7", "'b' is below no switch"],
            HEAD + HOSTS + "switches: {s: [a, b], t: a}": ["c.yaml:8", "two switches"],
            HEAD + HOSTS + "switches: {s: {s: [a, b]}}": ["c.yaml:8", "'s' is repeated"],
            HEAD + HOSTS + "distances: {host: 1, core: 2}": ["c.yaml:8", "rise"],
            HEAD + HOSTS + "distances: 4:3:2:1": ["c.yaml:8", "host, package, core"],
            HEAD + HOSTS + "distances: {hots: 1}": ["c.yaml:8", "did you mean 'host'"],
            HEAD: "has no 'hosts'",
            "version: 3\nracks: 4": "version 3",
            one + "hosts: [{names: n[1-2]}]": ["c.yaml:3", "quote"],
            one + "hosts: {names: '$(id)'}": ["c.yaml:3", "cannot be a host name"],
            one + "hosts: {names: 'a,+n0'}": "mix real and relative",
            one + "hosts: {names: a, cpus: 1-2}": ["c.yaml:3", "do not exist"],
            one + "hosts: {names: a, cpus: [0, 1]}": "as one text",
            one + "hosts: {names: a, ranks: 0}": "from 1",
            one + "hosts: {names: 'n[1-2000][1-2000]'}": "limit of 1048576",
            one + "hosts: &a [*a]": "aliases",
            "%YAML 1.1\n%TAG ! x\n%TAG !a! y\n---\n": "%TAG",
            "[" * 100000: "limit of 64",
            spelled("cpus: '0,0'"): "listed twice",
            spelled("cpus: 0-3, threads: '2,1'"): "add up to the 4",
            spelled("cpus: 0-3, levels: {package: '2,1'}"): "add up to the 4",
            spelled("cpus: 0-3, levels: {l3: '2,2', package: '4'}"): "cannot lie below",
            spelled("cpus: 0-3, levels: {pakage: '2,2'}"): "nearest is 'package'",
            spelled("cpus: 0-3, speeds: '0,1'"): "2 speeds for 4",
            spelled("cpus: 0-3, barred: 4"): "no core 4",
            spelled("cpus: 0-3, gpus: {amd: ['0,2']}"): "not one range",
            spelled("cpus: 0-3, gpus: {amd: [0], intel: [1]}"): "one vendor",
        }.items():
            with self.subTest(text[-60:]):
                self.refused("topology", *self.cluster(text), saying=saying)

    def test_gathered_lines_in_any_order(self):
        lines = [
            self.mapctl(
                "topology",
                "--gather",
                env={
                    "SLURMD_NODENAME": name,
                    "HWLOC_SYNTHETIC": kind,
                    "SLURM_JOB_NODELIST": "n[9-11]",
                },
            ).stdout
            for name, kind in (
                ("n10", "core:4 pu:2"),
                ("n9", "core:2 pu:1"),
                ("n11", "core:2 pu:1"),
            )
        ]
        gathered = self.cluster("".join(lines))
        self.assertEqual(self.hosts(*gathered), [("n9", 2), ("n10", 4), ("n11", 2)])
        self.assertEqual(
            self.names(*gathered, env={"SLURM_JOB_NODELIST": "n[11,9,10]"}), "n11 n9 n10"
        )
        self.refused(
            "topology",
            *gathered,
            env={"SLURM_JOB_NODELIST": "n[9-12]"},
            saying="'n12' of the allocation",
        )
        self.refused("topology", "--gather", "--nodes", 2, saying="no --nodes", status=2)
        self.refused("topology", "--gather", "-o", "f", saying="stdout", status=2)

    def test_hosts_of_a_kind_share_their_description(self):
        text = "version: 1\nkinds: {k: 'pack:2 core:64 pu:1'}\nhosts: {names: 'n[00001-16384]'}"
        written = self.mapctl("topology", *self.cluster(text), "--format", "yaml").stdout
        self.assertIn("cores: 2097152\n", written)
        self.assertLess(len(written), 300)
