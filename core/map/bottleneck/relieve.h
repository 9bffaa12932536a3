/* Anneals a partition toward one whose busiest part has less traffic with the others. */
#ifndef MAPCTL_CORE_MAP_BOTTLENECK_RELIEVE_H
#define MAPCTL_CORE_MAP_BOTTLENECK_RELIEVE_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

struct relief {
    int sweeps;    /* over the vertices */
    double heat;   /* the first temperature, as a share of a typical vertex's traffic */
    double stress; /* what the busiest part's traffic counts for, against that of a mean part */
};

/* For vertices of size 1, and parts that either must be full or may be empty. They end within their
 * bounds. Returns false when memory runs out. */
bool relieve(const struct cut_graph *graph, const struct bounds *bounds, struct relief relief,
             struct rng *rng, int32_t *part);

#endif
