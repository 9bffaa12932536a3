/* First partitions, before their repair. */
#ifndef MAPCTL_CORE_PARTITION_STARTS_H
#define MAPCTL_CORE_PARTITION_STARTS_H

#include "core/partition/load_bounds.h"
#include "core/partition/metis.h"

/* For connected clusters, each component of the graph gets clusters of its own; it is an error if
 * there are too few for that. */
int start_from_metis(const struct partition_problem *problem, const struct load_bounds *bounds,
                     const struct metis_call *call, int32_t *part, struct error *err);

/* Ignores the edges: the heaviest vertex goes first, each to the cluster with the most room.
 * Returns false when memory runs out. */
bool start_by_packing(const struct graph *graph, const struct load_bounds *bounds, int32_t *part);

#endif
