/* First partitions, before their repair. None has an empty cluster. */
#ifndef MAPCTL_CORE_PARTITION_STARTS_H
#define MAPCTL_CORE_PARTITION_STARTS_H

#include "core/partition/bounds.h"

/* For connected clusters, each component of the graph gets clusters of its own; it is an error if
 * there are too few for that. */
int start_from_metis(const struct partition_problem *problem, const struct bounds *bounds,
                     bool recursive, uint64_t seed, int32_t *part, struct error *err);

/* Ignores the edges: the heaviest vertex goes first, each to the cluster with the most room. */
int start_by_packing(const struct graph *graph, const struct bounds *bounds, int32_t *part,
                     struct error *err);

#endif
