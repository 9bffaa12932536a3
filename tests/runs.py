"""A small run of each command, for tests of what holds for all of them."""

import os
import shutil

from harness import MAPCTL, ROOT, Case
from reading import GMSH_4, sparse

MACHINE = "--hierarchy 2:2:4"

# Each writes `out`, and some write a second file.
RUNS = [
    f"map halo.graph {MACHINE} -o out",
    f"map real.edges {MACHINE} --format json -o out",
    f"map real.edges {MACHINE} --strategy treematch --fill spread --format tree -o out",
    f"map real.edges {MACHINE} --objective bottleneck --format rankfile --script second -o out",
    f"map halo.clusters {MACHINE} --hosts a,b --format slurm -o out",
    "map halo.graph --hierarchy 2:3 --oversubscribe --hosts a,b --format hydra -o out",
    "map real.edges --topology cluster.yaml --cores-per-rank 2 --keep-free 0 -o out",
    "map halo.graph --topology cluster.yaml --need 0-3:cores=4 --need 5:host=n2"
    " --effort fast -o out",
    "eval halo.graph --mapping job.map -o out",
    f"eval halo.graph {MACHINE} --mapping job.map --report second -o out",
    f"eval halo.graph {MACHINE} --mapping job.json --format json -o out",
    "eval real.edges --parts halo.parts --report second -o out",
    "partition real.edges -k 3 --keep-inter-cluster-edges -o out",
    "partition halo.graph -k 4 --method recursive --connected --format json -o out",
    "partition real.edges -k 3 --method kmeans --format quotient -o out",
    "partition halo.graph --from halo.parts -k 3 --vertex-weights two --imbalance 20,50 -o out",
    "partition halo.graph --fixed fixed --objective volume --effort fast -o out",
    "partition halo.graph --hierarchy 2:2 --format json -o out",
    "partition real.edges -k 2 --halo 1 --out-dir out",
    "topology --topology cluster.yaml --format yaml -o out",
    "topology --hierarchy 4:2 --hosts n[01-04] --network topology.conf --format json -o out",
    "topology --hierarchy 2 --network fabric --latency 1us --format yaml -o out",
    "topology --hierarchy 2 --network topology.yaml --format json -o out",
    "map halo.graph --hierarchy 2 --network torus:4x2 --bandwidth 1G --effort fast -o out",
    "map real.edges --hierarchy 8 --network fabric --routing spread --effort fast -o out",
    "topology --topology node.xml --nodes 2 -o out",
    "pattern stencil --dims 4x4 -o out",
    "pattern allreduce --ranks 12 --format mtx -o out",
    "convert halo.graph real.edges --factor 0.5 --factor 2 --format matrix -o out",
    "convert names.csv --relabel --format dot -o out",
    "convert ring.col pair.npz --format mtx -o out",
    "convert roads.csv --labels second -o out",
    "partition plate.msh --node-parts second -o out",
    "convert job.ranks -o out",
    "convert trace.json -o out",
    "completion bash -o out",
]

FILES = {
    "real.edges": "".join(
        f"{v} {(v * 5 + s) % 16} {v + s}.25\n" for v in range(16) for s in (1, 2)
    ),
    "names.csv": "FROM,TO,WEIGHT\nIris,ida,1500.5\nida,Ivo,2\n",
    "roads.csv": 'u,v,key,name\n9000000000,5,0,"a\nb"\n5,7,0,c\n',
    "ring.col": "p edge 3 4\nn 1 2\ne 1 2\ne 2 3\ne 3 1\ne 1 3\n",
    "pair.npz": sparse("csr", [2, 2], indptr=[0, 1, 1], indices=[1], data=[5]),
    "plate.msh": GMSH_4,
    "topology.yaml": "- topology: t\n  ring: {rings: [{ring: r, nodes: 'n[1-3]'}]}\n",
    "fabric": "".join(f"SW 9 {p} 0x9 4x EDR - CA {p} 1 0x{p} ( 's' - 'n{p} a' )\n" for p in (1, 2))
    + "Unicast lids of switch guid 0x9\n0x1 1\n0x2 2\n",
    "job.ranks": (ROOT / "tests/samples/version-1.ranks").read_text(),
    "trace.json": '{"schemaVersion": 1, "distributedInfo": {"rank": 0, "world_size": 1}, '
    '"traceEvents": [{"name": "gloo:all_gather", "args": {"Input Dims": [[0]]}}]}',
    "halo.parts": "0\n1\n" * 8,
    "fixed": "1\n" + "-1\n" * 15,
    "two": "1 0.5\n2 1\n" * 8,
    "cluster.yaml": "version: 1\nkinds: {k: {cpus: 0-19}}\nhosts: {names: 'n[1-2]', kind: k}\n",
}

PREPARATIONS = [
    "pattern stencil --dims 4x4 -o halo.graph",
    "partition halo.graph -k 4 -o halo.clusters",
    f"map halo.graph {MACHINE} -o job.map",
    f"map halo.graph {MACHINE} --format json -o job.json",
]


class RunCase(Case):
    """The folder holds the inputs of RUNS."""

    def setUp(self):
        super().setUp()
        for name, content in FILES.items():
            self.write(name, content)
        for name in ("node.xml", "topology.conf"):
            shutil.copy(ROOT / "data/machines" / name, self.folder)
        for run in PREPARATIONS:
            self.mapctl(*run.split())

    def contents(self):
        """All that lies in the folder, hidden files too. A folder's value is None."""
        return {
            str(path.relative_to(self.folder)): path.read_bytes() if path.is_file() else None
            for path in self.folder.rglob("*")
        }

    def remove_outputs(self):
        for path in (self.folder / "out", self.folder / "second"):
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    def make_old_outputs(self, run):
        """Returns the contents of the folder."""
        self.remove_outputs()
        if "--out-dir" in run:
            self.mapctl("partition", "halo.graph", "-k", 3, "--out-dir", "out")
        else:
            self.write("out", "old\n")
            self.write("second", "old\n")
        return self.contents()

    def result(self, run, *more, **options):
        """The contents of the folder after a run that must succeed."""
        self.make_old_outputs(run)
        self.mapctl(*run.split(), *more, **options)
        return self.contents()

    def shell(self, script, **options):
        """With mapctl on the PATH."""
        path = f"{MAPCTL.parent}:{os.environ['PATH']}"
        return self.execute("sh", "-c", script, env={"PATH": path}, **options)
