/* Chooses which process takes which rank of a topology. It needs no MPI. */
#ifndef MAPCTL_MPI_PRELOAD_ARRANGE_H
#define MAPCTL_MPI_PRELOAD_ARRANGE_H

#include "core/base/amount.h"
#include "core/base/error.h"
#include "mpi/preload/location.h"

#include <stddef.h>

struct edge {
    int from, to, weight;
};

struct arrangement {
    bool changed;
    struct amount given, chosen; /* the weight of the edges between hosts, in each order */
};

/* Process p is at locations[p] and has rank p so far. Fills new_rank[p] with an order that costs
 * less and has no more weight between hosts, or else with the given one. Refuses edges that do not
 * lie among the `ranks`, and negative weights. */
int arrange(int ranks, const struct location *locations, const struct edge *edges, size_t count,
            int *new_rank, struct arrangement *result, struct error *err);

#endif
