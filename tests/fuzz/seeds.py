"""Valid inputs for each target of main.c, from which the fuzzer starts."""

from pathlib import Path

import graph_seeds
import network_seeds

ROOT = Path(__file__).resolve().parents[2]


def seed(content, variant=0, flags=0):
    """The two bytes are `struct choice` of targets.h."""
    return bytes([variant, flags]) + (content.encode() if isinstance(content, str) else content)


def sample(name):
    return seed((ROOT / name).read_bytes())


SKIP_ROWS, PARTS = 8, 16

CLUSTERS = """mapctl-clusters 1
clusters 3
weights 1
vertices 5
0 2
1 0
2 7
# a remark
0 1
1 1
inside 2
0 3 0.5
1 4 1e18
between 2
0 1 9
1 2 3
end
"""

TRACE = """{"distributedInfo": {"rank": 1, "world_size": 3,
"pg_config": [{"pg_name": "0", "pg_size": 3, "ranks": [0, 1, 2]}]}, "traceEvents": [
{"name": "record_param_comms", "ts": 1, "args": {"Collective name": "all_to_allv", "dtype": "Half",
"In msg nelems": 6, "In split size": "[1, 2, 3]", "Process Group Name": "0", "Group size": 3}},
{"name": "record_param_comms", "args": {"Collective name": "allreduce", "dtype": "Long", "Rank": 0,
"In msg nelems": 9, "Group size": 2, "Global rank start": 1, "Global rank stride": 1}},
{"name": "c10d::send", "ts": 2, "args": {"Concrete Inputs": ["", "", "2", "0"]}},
{"name": "gloo:send", "ts": 3, "args": {"Input type": ["float"], "Input Dims": [[5, 7]]}}]}
"""

MONITORING = """# POINT TO POINT
E\t0\t1\t4096 bytes\t2 msgs sent\t0,1,1,0
I\t0\t3\t12 bytes\t3 msgs sent
# OSC
S\t0\t2\t4611686018427387904 bytes\t1 msgs sent
R\t0\t2\t8 bytes\t1 msgs sent
# COLLECTIVES
C\t0\t1\t4 bytes\t1 msgs sent
D\tMPI_COMM_WORLD\tprocs: 0,1,2,3
O2A\t0\t4 bytes\t1 msgs sent
"""

YAML = """version: 1
kinds:
  fat: package:2 l3:1 core:2 pu:2
  thin: {cpus: 0-3}
hosts:
  - {names: ["n[01-02]", 'n7'], kind: fat, cpus: "0-2,4"}
  - names: big
    kind: thin
switches:
  spine: {left: "n[01-02]", right: [n7]}
  annex: big
distances: {switch2: 250, host: 99.5}
"""

GATHERED = """--- {version: 1, kinds: {k: {cpus: "0-1"}}, hosts: [{names: b}]}
--- {version: 1, kinds: {k: {cpus: "2,3"}}, hosts: {names: a}, distances: "10:1"}
"""

BLOCKS = """BlockName=b1 Nodes=n[1-2] # first
BlockName=b2 \\
  Nodes="n3,n4"
BlockName=b3 Nodes=m[08-11]
BlockSizes=2,4,8
"""

SEEDS = {
    **{target: [seed(*row) for row in rows] for target, rows in graph_seeds.SEEDS.items()},
    "clusters": [sample("tests/samples/version-1.clusters"), seed(CLUSTERS)],
    "monitoring": [seed(MONITORING)],
    "reports": [sample("tests/samples/version-1.ranks")],
    "pytorch": [seed(TRACE)],
    "mappings": [
        sample("tests/samples/table-1.map"),
        sample("tests/samples/table-2.map"),
        sample("tests/samples/mapping-1.json"),
        seed("0 +n0 0-1 0-1\n1 +n1 0,1 0\n3 +n0 2-3 2(x2)\n2 +n1 2-3:1 3\n", flags=3),
        seed("7\n0\n3\n4\n"),
        seed("# mapctl table 1\n# ranks 3\n0 a 0 0\n1 a 1 1\n2 b 0 0\n", flags=SKIP_ROWS),
        seed("1\n0\n2\n1\n", flags=PARTS),
        seed("1\n-1\n2\n-1\n", flags=PARTS + 1),
        seed(",cells,seconds\n0,3,0.25\n1,1,1e-3\n2,0,2\n3,7,0\n", flags=PARTS + 2),
        seed("# order\n3,0\n1-2\n"),
        seed(
            "rank 0=a slot=0-1\nrank 1=b slot=1:*\nrank 2=+n1 slot=0:1;1:0\nrank 3=a slot=1:0-1\n"
        ),
    ],
    "yaml": [
        *(sample(f"tests/samples/version-{v}.cluster.yaml") for v in (1, 2, "2.fabric")),
        seed(YAML),
        seed(GATHERED),
    ],
    "hostlists": [seed("r[1-2]n[01-04,09],login.example x_[8-11]-ib"), seed("+n[0-3],+n7")],
    "networks": [
        sample("data/machines/topology.conf"),
        seed(BLOCKS),
        *map(seed, network_seeds.TEXTS),
    ],
    "tleaf": [
        seed("tleaf\n3 2 90 2 9 4 1\n"),
        seed("# part\nsub 3 0 5 6\ntleaf 2 4 10 2 0\n", 3),
        seed("sub 2 0 3 mesh2D 2 2\n"),
    ],
}
SEEDS["graphs"].append(sample("tests/samples/recorded-1.graph"))
