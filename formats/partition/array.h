/* Arrays of numbers as text, one row a line, or as NumPy's .npy. */
#ifndef MAPCTL_FORMATS_PARTITION_ARRAY_H
#define MAPCTL_FORMATS_PARTITION_ARRAY_H

#include <stdio.h>

#include "core/graph/graph.h"

/* Exactly one of the four pointers is set. */
struct array {
    size_t rows;
    size_t columns; /* 0 for a plain list */
    const int32_t *ids;
    const int64_t *wholes;
    const double *reals;
    const struct entry *arcs; /* rows of source, target and weight */
    bool real_arcs;
};

struct array_format {
    const char *name, *suffix;
    void (*write)(FILE *out, const struct array *array);
};

/* The index-th row of the table, the default first; NULL past the last. */
const struct array_format *array_format_at(size_t index);

#endif
