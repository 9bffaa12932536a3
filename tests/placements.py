"""Small jobs whose best placement is known, and a reader for mapping tables."""

import collections
import re

from harness import ROOT, Case

Row = collections.namedtuple("Row", "host cores cpus gpu", defaults=[None])

GPU_NODE = ROOT / "data/machines/gpu-node.xml"  # GPUs 2 and 3 near cores 0-3, 0 and 1 near 4-7
TWO_HOSTS = ("--hierarchy", "2:2", "--hosts", "a,b")
# Two packages of four cores, whose OS numbers are not their logical ones.
SCRAMBLED = "pack:2 core:4 pu:2(indexes=0,8,2,10,4,12,6,14,1,9,3,11,5,13,7,15)"
# Best with ranks 0 and 2 on one host, and 1 and 3 on another.
CROSSED = "0 2 9\n1 3 9\n2 3 1\n0 1 1\n"
# On two groups of three or more, an order that is not its own inverse.
DEALT = ("--strategy", "round-robin")


def path(ranks):
    return "".join(f"{v} {v + 1} 1\n" for v in range(ranks - 1))


def numbers(text):
    """Of a list such as 0-3,8."""
    ranges = [[int(end) for end in part.split("-")] for part in re.split("[,+]", text)]
    return [n for ends in ranges for n in range(ends[0], ends[-1] + 1)]


def read_table(text):
    rows = [line.split() for line in text.splitlines() if not line.startswith("#")]
    assert [int(row[0]) for row in rows] == list(range(len(rows)))
    return [Row(row[1], numbers(row[2]), numbers(row[3]), *row[4:]) for row in rows]


def groups(keys):
    """The ranks with equal keys, as a sorted list of lists."""
    found = collections.defaultdict(list)
    for rank, key in enumerate(keys):
        found[key].append(rank)
    return sorted(found.values())


def printed_launch(done):
    """The summary's command, up to the program."""
    return re.search(r"^launch: (.*) PROGRAM$", done.stderr, re.M | re.S)[1]


def printed_costs(done):
    return tuple(map(float, re.search(r"cost (\S+), default order (\S+),", done.stderr).groups()))


class MapCase(Case):
    def map(self, edges, *options, **more):
        return self.mapctl("map", self.write("g.edges", edges), *options, **more)

    def table(self, edges, *options, **more):
        return read_table(self.map(edges, *options, **more).stdout)

    def map_refused(self, edges, *options, **more):
        return self.refused("map", self.write("g.edges", edges), *options, **more)

    def cluster(self, **hosts):
        """The options for a machine of hosts by name, each with the keys of its kind."""
        kinds = "".join(f"  {name}: {{{keys}}}\n" for name, keys in hosts.items())
        rows = "".join(f"  - {{names: {name}, kind: {name}}}\n" for name in hosts)
        return "--topology", self.write("c.yaml", f"version: 1\nkinds:\n{kinds}hosts:\n{rows}")
