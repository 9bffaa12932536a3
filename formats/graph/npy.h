/* NumPy arrays as graphs: a square matrix, or a list of edges. */
#ifndef MAPCTL_FORMATS_GRAPH_NPY_H
#define MAPCTL_FORMATS_GRAPH_NPY_H

#include "formats/graph/formats.h"

extern const struct graph_format npy_format;

#endif
