"""What the tests of networks share: a fabric's dumps, and routes and loads of their own."""

import json
import math
from collections import Counter

from machines import MachineCase

FAST = "--effort", "fast"


class Fabric:
    """Switches are numbers, and hosts are names. Each cable is two ends."""

    def __init__(self, cables, speed="4xEDR"):
        self.speed, self.ports, self.adapters = speed, {}, []
        for a, b in cables:
            if isinstance(b, str):
                self.adapters.append(f"{b} mlx5_{sum(x.split()[0] == b for x in self.adapters)}")
                b = self.adapters[-1]
            near, far = self.ports.setdefault(a, []), self.ports.setdefault(b, [])
            near.append((b, len(far) + 1))
            far.append((a, len(near)))

    def lid(self, device):
        return 1000 + device if isinstance(device, int) else 1 + self.adapters.index(device)

    def name(self, device):
        return f"switch {device}" if isinstance(device, int) else device

    def id(self, device):
        return f'"{"S" if isinstance(device, int) else "H"}-{self.lid(device):016x}"'

    def plain(self):
        lines = ["#\n# Topology file\n#"]
        for device, ports in self.ports.items():
            kind = "Switch" if isinstance(device, int) else "Ca"
            head = f'{kind}\t{len(ports)} {self.id(device)}\t\t# "{self.name(device)}"'
            lines += ["", "vendid=0x2c9", head]
            for port, (peer, peer_port) in enumerate(ports, 1):
                own = "" if kind == "Switch" else f"lid {self.lid(device)} lmc 0 "
                comment = f'{own}"{self.name(peer)}" lid {self.lid(peer)} {self.speed}'
                lines.append(f"[{port}](1f)\t{self.id(peer)}[{peer_port}](2f) \t\t# {comment}")
        return "\n".join([*lines, ""])

    def listed(self):
        def end(device, port):
            kind = "SW" if isinstance(device, int) else "CA"
            return f"{kind} {self.lid(device):5} {port:2} {self.lid(device):#018x}"

        return "DR path slid 0; dlid 0; 0 -> new Switch\n" + "".join(
            f"{end(device, port)} {self.speed.replace('x', 'x ')} - {end(peer, peer_port)}"
            f" ( '{self.name(device)}' - '{self.name(peer)}' )\n"
            for device, ports in self.ports.items()
            for port, (peer, peer_port) in enumerate(ports, 1)
        )

    def tables(self, next_hop):
        """next_hop(switch, adapter) is the device to forward to, unless the adapter is at hand."""
        lines = []
        for switch in (device for device in self.ports if isinstance(device, int)):
            lid, peers = self.lid(switch), [peer for peer, _ in self.ports[switch]]
            lines.append(f"Unicast lids [0x0-0xff] of switch Lid {lid} guid {lid:#018x} (s):")
            lines.append("  Lid  Out   Destination\n       Port     Info ")
            for adapter in self.adapters:
                peer = adapter if adapter in peers else next_hop(switch, adapter)
                lines.append(f"{self.lid(adapter):#06x} {peers.index(peer) + 1:03} : (Channel)")
            lines.append(f"{len(self.adapters)} valid lids dumped ")
        return "\n".join([*lines, ""])


def fat_tree(leaves, spines, each):
    """Leaves count from 0 and spines from 100. Host h<k> hangs on leaf k // each."""
    up = [(leaf, 100 + spine) for leaf in range(leaves) for spine in range(spines)]
    return Fabric(up + [(k // each, f"h{k}") for k in range(leaves * each)])


def coordinates(point, sides):
    return [point // math.prod(sides[:axis]) % side for axis, side in enumerate(sides)]


def lattice_route(kind, sides, a, b):
    """The links from one point to another, each as its start, axis and direction."""
    here, route = coordinates(a, sides), []
    for axis, (side, end) in enumerate(zip(sides, coordinates(b, sides), strict=True)):
        ahead = (end - here[axis]) % side
        up = 2 * ahead < side or (2 * ahead == side and end != 0)
        step = 1 if (up if kind == "torus" else end > here[axis]) else -1
        while here[axis] != end:
            route.append((*here, axis, step))
            here[axis] = (here[axis] + step) % side
    return route


def dragonfly_route(routers, hosts, a, b):
    (group, router), (far_group, far_router) = (divmod(h // hosts, routers) for h in (a, b))
    stops = [a, (group, router)]
    if group != far_group:
        stops += [(group, far_group % routers), (far_group, group % routers)]
    stops += [(far_group, far_router), b]
    return [link for link in zip(stops, stops[1:], strict=False) if link[0] != link[1]]


def busiest(pairs, host, route):
    """The most that a link carries, if half of a pair's weight goes each way."""
    load = Counter()
    for u, v, weight in pairs:
        if host[u] != host[v]:
            for link in route(host[u], host[v]) + route(host[v], host[u]):
                load[link] += weight / 2
    return max(load.values(), default=0)


def seconds_for(size, bandwidth):
    """Of a link that carries so many bytes in large messages, and their receipts as many back."""
    return size * 1.05 / 0.94 / bandwidth


class NetworkCase(MachineCase):
    def network(self, content, *words):
        return "--hierarchy", "1", "--network", self.write("network", content), *words

    def places(self, *words, **options):
        """Each host's coordinates, as text."""
        hosts = self.hosts(*words, key="at", **options)
        return " ".join(f"{name}@{','.join(map(str, at))}" for name, at in hosts)

    def graph(self, pairs, ranks):
        edges = self.write("traffic.edges", "".join(f"{u} {v} {w}\n" for u, v, w in pairs))
        return edges, "--input-format", "edgelist", "--ranks", ranks

    def map(self, *words):
        return [int(core) for core in self.mapctl("map", *words, "--format", "list").stdout.split()]

    def score(self, cores, *words):
        path = self.write("cores", "".join(f"{core}\n" for core in cores))
        mapping = "--mapping", path, "--mapping-format", "list", "--format", "json"
        return json.loads(self.mapctl("eval", *words, *mapping).stdout)["mappings"][0]
