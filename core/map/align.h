/* Swapping the ranks of two like hosts under one switch changes no cost, but it does change which
 * links a statically routed network uses. Of all such variants of a mapping, the one nearest to the
 * default order keeps the routes that the job has today. */
#ifndef MAPCTL_CORE_MAP_ALIGN_H
#define MAPCTL_CORE_MAP_ALIGN_H

#include "core/map/problem.h"

/* Swaps whole hosts and switches so that many ranks stay where the default order has them. Keeps
 * the distance between any two ranks. */
int align_with_default(const struct map_problem *problem, int32_t *slot, struct error *err);

#endif
