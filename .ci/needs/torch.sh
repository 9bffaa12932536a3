# shellcheck shell=bash
# PyTorch for CPUs with torchrun, PyTorch Geometric, SciPy and NetworkX.
environments+=("torch pytorch-cpu pytorch_geometric scipy networkx")
