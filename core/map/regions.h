/* Improves a partition into many parts a few neighbouring parts at a time. */
#ifndef MAPCTL_CORE_MAP_REGIONS_H
#define MAPCTL_CORE_MAP_REGIONS_H

#include "core/cut/evolve.h"

/* For bounds without a tree, and a partition that keeps them. It still does afterwards, and its
 * cut is no higher. Uses the request's work, seed and threads. False when memory runs out. */
bool refine_regions(const struct cut_graph *graph, const struct bounds *bounds,
                    struct cut_request request, int32_t *part);

#endif
