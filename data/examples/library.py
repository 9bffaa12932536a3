"""Maps through libmapctl, which reads the edges where NumPy has them.

python3 library.py [PREFIX/lib/libmapctl.so.0]
"""

import ctypes
import sys
from ctypes import POINTER, c_char, c_char_p, c_int32, c_int64, c_void_p

import numpy as np
from numpy.typing import NDArray


class Error(ctypes.Structure):
    _fields_ = (
        ("message", c_char * 512),
        ("hint", c_char * 512),
        ("file", c_char * 1024),
        ("line", c_int64),
        ("usage", c_int32),
    )


def array_of(dtype: type) -> type:
    """Passes an array's address, and refuses one that would have to be converted."""
    return np.ctypeslib.ndpointer(dtype, ndim=1, flags="C_CONTIGUOUS")


def load(path: str) -> ctypes.CDLL:
    lib = ctypes.CDLL(path)
    csr = [c_int32, array_of(np.int64), array_of(np.int32), array_of(np.int64), c_void_p]
    error = POINTER(Error)
    lib.mapctl_graph_from_csr.argtypes = [*csr, error]
    lib.mapctl_machine_from_hierarchy.argtypes = [c_char_p, c_void_p, error]
    lib.mapctl_map.argtypes = [c_void_p, c_void_p, c_void_p, error]
    for maker in lib.mapctl_graph_from_csr, lib.mapctl_machine_from_hierarchy, lib.mapctl_map:
        maker.restype = c_void_p
    lib.mapctl_mapping_cores.argtypes = [c_void_p]
    lib.mapctl_mapping_cores.restype = POINTER(c_int32)
    for free in lib.mapctl_mapping_free, lib.mapctl_machine_free, lib.mapctl_graph_free:
        free.argtypes, free.restype = [c_void_p], None
    return lib


def map_ranks(
    lib: ctypes.CDLL,
    offsets: NDArray[np.int64],
    neighbours: NDArray[np.int32],
    weights: NDArray[np.int64],
    hierarchy: str,
) -> NDArray[np.int32]:
    """Each rank's core. The arrays are a symmetric CSR matrix's indptr, indices and data."""
    if not len(neighbours) == len(weights) == offsets[-1]:
        raise ValueError("the offsets do not fit the edges")
    ranks, error = len(offsets) - 1, Error()
    graph = lib.mapctl_graph_from_csr(ranks, offsets, neighbours, weights, None, error)
    machine = graph and lib.mapctl_machine_from_hierarchy(hierarchy.encode(), None, error)
    mapping = machine and lib.mapctl_map(graph, machine, None, error)
    try:
        if not mapping:
            raise ValueError(error.message.decode(errors="replace"))
        return np.array(lib.mapctl_mapping_cores(mapping)[:ranks], dtype=np.int32)
    finally:
        lib.mapctl_mapping_free(mapping)
        lib.mapctl_machine_free(machine)
        lib.mapctl_graph_free(graph)


def main() -> None:
    # Each rank talks to the next in a ring, and far more to the one across from it.
    ranks = 16
    sent = sum(
        size * np.roll(np.eye(ranks, dtype=np.int64), step, axis=1)
        for size, step in ((1_000, 1), (1_000_000, ranks // 2))
    )
    matrix = sent + np.transpose(sent)
    rows, columns = np.nonzero(matrix)
    offsets = np.searchsorted(rows, np.arange(ranks + 1)).astype(np.int64)

    lib = load(sys.argv[1] if len(sys.argv) > 1 else "libmapctl.so.0")
    # 4 hosts of 2 packages of 2 cores
    cores = map_ranks(lib, offsets, columns.astype(np.int32), matrix[rows, columns], "4:2:2")
    for rank, core in enumerate(cores):
        print(f"rank {rank}: core {core}")


if __name__ == "__main__":
    main()
