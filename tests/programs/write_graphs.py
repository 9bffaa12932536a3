"""Writes one graph into the current folder in all the ways that NetworkX and SciPy have."""

import json

import networkx as nx
import numpy as np
from scipy import io, sparse

graph = nx.karate_club_graph()
nx.set_edge_attributes(graph, "it's a, b", "label")
nx.write_edgelist(graph, "default.weighted")
nx.write_edgelist(graph, "commas.weighted", delimiter=",")
nx.write_edgelist(nx.MultiGraph(graph), "multi.weighted")
nx.write_weighted_edgelist(graph, "numbers.weighted")
nx.write_edgelist(graph, "bare.plain", data=False)
nx.write_edgelist(nx.Graph(graph.edges), "empty.plain")

matrix = sparse.triu(nx.to_scipy_sparse_array(graph)).astype(np.float32)
for storage in "csr", "csc", "coo", "dia":
    sparse.save_npz(f"{storage}.weighted.npz", matrix.asformat(storage))
sparse.save_npz("bsr.weighted.npz", matrix.tobsr((2, 17)), compressed=False)
sparse.save_npz("old.weighted.npz", sparse.csr_matrix(matrix))
io.mmwrite("symmetric.weighted.mtx", matrix + matrix.T)
io.mmwrite("skew.weighted.mtx", matrix - matrix.T, symmetry="skew-symmetric")
io.mmwrite("hermitian.weighted.mtx", 1j * (matrix - matrix.T), symmetry="hermitian")
io.mmwrite("dense.weighted.mtx", matrix.toarray())
np.save("rows.plain.npy", np.array(graph.edges))
np.save("columns.plain.npy", np.array(graph.edges).T)
np.savez_compressed("dataset.plain.npz", x=np.eye(34), edge_index=np.array(graph.edges).T)

nx.write_gml(graph, "GML")
nx.write_graphml(graph, "GraphML")
nx.write_gexf(graph, "GEXF")
nx.write_pajek(nx.Graph(graph.edges), "Pajek")
nx.write_adjlist(graph, "adjacency")
nx.write_multiline_adjlist(graph, "list")
io.hb_write("Rutherford", matrix.tocsc())
io.savemat("MATLAB", {"a": matrix}, appendmat=False)
with open("JSON", "w") as out:
    json.dump(nx.node_link_data(graph), out)
print(json.dumps(list(graph.edges(data="weight"))))
