/* METIS, made safe to call. Each call runs in a child process: METIS prints, replaces signal
 * handlers, shares the C library's random state and may crash, and none of that reaches the caller.
 * The caller can also go on working meanwhile. */
#ifndef MAPCTL_CORE_PARTITION_METIS_H
#define MAPCTL_CORE_PARTITION_METIS_H

#include <sys/types.h>

#include "core/graph/graph.h"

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

/* The same in two steps. A run that has begun is either finished or abandoned. */
struct metis_run {
    pid_t child; /* 0 once it has ended */
    int32_t n;
    struct answer *answer;
};
int metis_begin(const struct metis_call *call, struct metis_run *run, struct error *err);
bool metis_is_done(struct metis_run *run);
int metis_finish(struct metis_run *run, int32_t *part, struct error *err);
void metis_abandon(struct metis_run *run);

const char *metis_version(void);

#endif
