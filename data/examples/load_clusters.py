"""Loads what `mapctl partition GRAPH --out-dir DIR --array-format npy` wrote.

usage: python3 load_clusters.py DIR
"""

import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
for cluster in range(len(np.load(folder / "counts.npy"))):
    nodes = np.load(folder / f"cluster-{cluster}.nodes.npy")  # features[nodes] are its rows
    edges = np.load(folder / f"cluster-{cluster}.edges.npy")
    edge_index = np.stack([edges["source"], edges["target"]])  # as PyTorch Geometric takes it
    print(f"cluster {cluster}: {len(nodes)} nodes, edge_index {edge_index.shape}", end=", ")
    print(f"weight {edges['weight'].sum()}")
