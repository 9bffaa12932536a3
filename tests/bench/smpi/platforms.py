"""The simulated machines, each as SimGrid, mapctl and Scotch take it."""

from dataclasses import dataclass

LINK, LATENCY = "12.5G", "0.5us"
SPINES, LEAF_HOSTS = 2, 4


@dataclass
class Platform:
    name: str
    hosts: int
    cores: int
    simgrid: str  # the attributes of a <cluster>
    options: list[str]  # of mapctl
    scotch: str  # a target with a leaf for each host
    files: dict[str, str]  # that the options name

    def xml(self) -> str:
        return f"""<?xml version='1.0'?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<platform version="4.1">
  <cluster id="net" prefix="n" suffix="" radical="0-{self.hosts - 1}" core="{self.cores}"
           speed="1Gf" {self.simgrid} bw="{LINK}Bps" lat="{LATENCY}"
           loopback_bw="200GBps" loopback_lat="0.2us"/>
</platform>
"""


def alike(hosts: int, cores: int, network: str) -> list[str]:
    machine = ["--hierarchy", str(cores), "--hosts", f"n[0-{hosts - 1}]", "--network", network]
    return [*machine, "--latency", LATENCY]


def torus(ranks: int) -> Platform:
    hosts = max(64, ranks // 8)
    sides = [str(hosts // 16), "4", "4"]
    simgrid = f'topology="TORUS" topo_parameters="{",".join(sides)}"'
    options = [*alike(hosts, ranks // hosts, f"torus:{'x'.join(sides)}"), "--bandwidth", LINK]
    scotch = f"torus3D {' '.join(sides)}"
    return Platform("torus", hosts, ranks // hosts, simgrid, options, scotch, {})


def dragonfly(ranks: int) -> Platform:
    """Groups of 8 routers of 2 hosts. SimGrid takes no more groups than routers in one."""
    hosts = max(64, ranks // 8)
    groups = hosts // 16
    simgrid = f'topology="DRAGONFLY" topo_parameters="{groups},1;1,1;8,1;2"'
    options = [*alike(hosts, ranks // hosts, f"dragonfly:{groups}x8x2"), "--bandwidth", LINK]
    scotch = f"tleaf 3 {groups} 100 8 100 2 100"
    return Platform("dragonfly", hosts, ranks // hosts, simgrid, options, scotch, {})


def fat_tree(ranks: int) -> Platform:
    """As a topology.conf tells it: a leaf's links to the spines are one of twice the bandwidth."""
    hosts = 16
    leaves = hosts // LEAF_HOSTS
    simgrid = f'topology="FAT_TREE" topo_parameters="2;{LEAF_HOSTS},{leaves};1,{SPINES};1,1"'
    lines = [
        f"SwitchName=s{leaf} Nodes=n[{leaf * LEAF_HOSTS}-{(leaf + 1) * LEAF_HOSTS - 1}]\n"
        for leaf in range(leaves)
    ]
    options = [
        *alike(hosts, ranks // hosts, "topology.conf"),
        "--bandwidth",
        f"host={LINK},switch=25G",
    ]
    scotch = f"tleaf 2 {leaves} 100 {LEAF_HOSTS} 100"
    files = {"topology.conf": "".join(lines)}
    return Platform("fat tree", hosts, ranks // hosts, simgrid, options, scotch, files)


def routed_fat_tree(ranks: int) -> Platform:
    """The same as InfiniBand's tools would tell it. SimGrid reaches host h over spine h mod 2."""
    platform = fat_tree(ranks)
    hosts, leaves = range(platform.hosts), range(platform.hosts // LEAF_HOSTS)
    cables = [
        f"SW 0 {h % LEAF_HOSTS + 1} 0x1{h // LEAF_HOSTS} 4x EDR - CA {h + 1} 1 0x3{h}"
        f" ( 'leaf{h // LEAF_HOSTS}' - 'n{h} mlx5_0' )"
        for h in hosts
    ] + [
        f"SW 0 {LEAF_HOSTS + 1 + spine} 0x1{leaf} 4x EDR - SW 0 {leaf + 1} 0x2{spine}"
        f" ( 'leaf{leaf}' - 'spine{spine}' )"
        for leaf in leaves
        for spine in range(SPINES)
    ]
    tables = []
    for leaf in leaves:
        tables.append(f"Unicast lids of switch guid 0x1{leaf}")
        for h in hosts:
            port = h % LEAF_HOSTS if h // LEAF_HOSTS == leaf else LEAF_HOSTS + h % SPINES
            tables.append(f"{h + 1:#x} {port + 1}")
    for spine in range(SPINES):
        tables.append(f"Unicast lids of switch guid 0x2{spine}")
        tables += [f"{h + 1:#x} {h // LEAF_HOSTS + 1}" for h in hosts]
    platform.name = "fat tree with routes"
    platform.options = alike(platform.hosts, platform.cores, "fabric")
    platform.files = {"fabric": "\n".join([*cables, *tables, ""])}
    return platform


PLATFORMS = torus, dragonfly, fat_tree, routed_fat_tree
