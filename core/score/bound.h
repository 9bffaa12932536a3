/* A cost that no mapping can go below. It is proven, and usually well under the best cost.
 *
 * Distances never rise toward the cores, so a cost is a sum over the levels: the traffic between
 * the level's groups, times what its distance exceeds the next one's. Each of these cuts is bounded
 * on its own, from nothing but the most ranks that one group holds. */
#ifndef MAPCTL_CORE_SCORE_BOUND_H
#define MAPCTL_CORE_SCORE_BOUND_H

#include "core/machine/tree.h"

/* For all mappings that put at most room[l] >= 1 ranks into any group of level l. `threads` does
 * not change the result. */
int cost_bound(const struct graph *graph, const struct tree *tree, const int32_t *room, int threads,
               struct amount *out, struct error *err);

#endif
