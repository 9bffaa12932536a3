/* METIS, made safe to call. Each call runs in a child process: METIS prints, replaces signal
 * handlers, shares the C library's random state and may crash, and none of that reaches the caller.
 * Calls from several threads may therefore overlap. */
#ifndef MAPCTL_CORE_PARTITION_METIS_H
#define MAPCTL_CORE_PARTITION_METIS_H

#include "core/graph.h"

struct metis_call {
    const struct graph *graph;
    int32_t parts;       /* 1 to n */
    const double *share; /* of each part, in any unit; NULL for equal ones */
    double imbalance;    /* percent */
    bool recursive;      /* by bisections, instead of k-way */
    bool connected;      /* only for a connected graph */
    uint64_t seed;
};

/* A start, not a result: METIS may miss the balance, leave parts empty or leave them in pieces. */
int metis_partition(const struct metis_call *call, int32_t *part, struct error *err);

const char *metis_version(void);

#endif
