"""Small jobs whose best placement is known, and a reader for mapping tables."""

import collections
import re

from harness import Case

Row = collections.namedtuple("Row", "host cores cpus gpu", defaults=[None])

# Two packages of four cores, whose OS numbers are not their logical ones.
SCRAMBLED = "pack:2 core:4 pu:2(indexes=0,8,2,10,4,12,6,14,1,9,3,11,5,13,7,15)"
# Best with ranks 0 and 2 on one host, and 1 and 3 on another.
CROSSED = "0 2 9\n1 3 9\n2 3 1\n0 1 1\n"
# On two groups of four, gives an order that is not its own inverse.
SHUFFLED = "0 3 9\n3 5 9\n5 6 9\n1 2 9\n2 4 9\n4 7 9\n"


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

    def gpu_host(self, name, cores, vendor="10de"):
        """Writes a host of two packages of `cores` cores. Each has two GPUs, the second package
        those that come first on the bus."""
        cpus = range(2 * cores)

        def element(kind, members, inside=""):
            mask = hex(sum(1 << cpu for cpu in members))
            return (
                f'<object type="{kind}" os_index="{members[0]}" cpuset="{mask}" nodeset="0x1" '
                f'complete_cpuset="{mask}" complete_nodeset="0x1">\n{inside}</object>\n'
            )

        def package(members, bus):
            inside = "".join(element("Core", [c], element("PU", [c])) for c in members)
            inside += "".join(
                f'<object type="PCIDev" pci_busid="0000:0{bus + i}:00.0" '
                f'pci_type="0302 [{vendor}:0001] [0000:0000] a1" pci_link_speed="0"/>\n'
                for i in range(2)
            )
            return element("Package", members, inside)

        inside = element("NUMANode", cpus) + package(cpus[:cores], 5) + package(cpus[cores:], 1)
        head = '<?xml version="1.0" encoding="UTF-8"?>\n<topology version="2.0">\n'
        return self.write(name, f"{head}{element('Machine', cpus, inside)}</topology>\n")
