/* Moves vertices of a spread graph between parts until the parts keep their bounds. It mends the
 * little that PT-Scotch misses, where no process could hold the parts for the library's repair. */
#ifndef MAPCTL_MPI_PARTITION_BALANCE_H
#define MAPCTL_MPI_PARTITION_BALANCE_H

#include "mpi/partition/slice.h"

struct spread_bounds {
    int32_t parts;
    const int64_t *least, *most;
    bool by_number; /* they bound the number of vertices, not their load */
};

/* `part` is set for the ghosts too, before and after. Without loads the bounds hold afterwards, if
 * any parts can keep them. With loads the caller must check. */
int spread_balance(const struct slice *slice, struct spread_bounds bounds, int32_t *part,
                   struct error *err);

#endif
