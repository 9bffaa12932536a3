"""Runs the recipe of docs/pyg.md on an edge_index, and checks what PyG makes of it.

usage: pyg_recipe.py PAGE EDGE_INDEX EXPORT KEPT

The last two are mapctl's exports of 16 clusters, without inter-cluster edges and with them.
"""

import re
import sys
from pathlib import Path

import numpy as np
import torch
from torch_geometric.data import Data

page, edges, *exports = map(Path, sys.argv[1:])
edge_index = torch.from_numpy(np.load(edges))
n, m = int(edge_index.max()) + 1, edge_index.size(1)
data = Data(x=torch.arange(n), edge_index=edge_index, edge_attr=torch.arange(m), num_nodes=n)
recipe = {"data": data}
exec("".join(re.findall(r"(?s)```python\n(.*?)```", page.read_text())), recipe)
make, load = recipe["MapctlClusterData"], recipe["ClusterLoader"]


def arcs(index):
    return sorted(map(tuple, index.T.tolist()))


for keep, export in zip((False, True), exports, strict=True):
    clusters = make(data, 16, log=False, keep_inter_cluster_edges=keep)
    assert clusters.partition.partptr.tolist() == np.load(export / "partptr.npy").tolist()
    # PyG may order the nodes of a cluster in any way, so edges are compared in the input's ids.
    for number, cluster in enumerate(clusters):
        nodes = np.load(export / f"cluster-{number}.nodes.npy")
        assert sorted(cluster.x.tolist()) == nodes.tolist()
        rows = np.load(export / f"cluster-{number}.edges.npy")
        targets = np.load(export / "node_perm.npy") if keep else nodes
        exported = np.stack([nodes[rows["source"]], targets[rows["target"]]])
        source, target = cluster.edge_index
        targets = clusters.partition.node_perm if keep else cluster.x
        assert arcs(torch.stack([cluster.x[source], targets[target]])) == arcs(exported)
        ids = np.load(export / f"cluster-{number}.edge_ids.npy")
        assert sorted(cluster.edge_attr.tolist()) == sorted(ids.tolist())
    seen = []
    for batch in load(clusters, batch_size=4, shuffle=True):
        inside = torch.isin(edge_index, batch.x).all(dim=0)
        assert arcs(batch.x[batch.edge_index]) == arcs(edge_index[:, inside])
        assert torch.equal(edge_index[:, batch.edge_attr], batch.x[batch.edge_index])
        seen += batch.x.tolist()
    assert sorted(seen) == list(range(n))

# Nodes without edges, and so few edges that the array could pass for a matrix.
for few in [[], []], [[0], [1]], [[0, 1], [1, 2]]:
    small = Data(edge_index=torch.tensor(few, dtype=torch.long), num_nodes=6)
    assert [part.num_nodes for part in make(small, 2, recursive=True, log=False)] == [3, 3]
print(sum(batch.num_nodes for batch in recipe["loader"]))
