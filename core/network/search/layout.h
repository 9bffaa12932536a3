/* A first placement of groups of ranks on a torus or mesh, from coarse to fine. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_LAYOUT_H
#define MAPCTL_CORE_NETWORK_SEARCH_LAYOUT_H

#include "core/network/search/board.h"
#include "core/network/search/cooling.h"

/* Gives each item of `groups`, which stands for a vertex of `graph`, a site of its own. Minds no
 * sizes. Every size of the boxes gets a share of the work. */
bool lay_out(const struct graph *graph, const struct traffic *groups, const struct shape *shape,
             const struct sites *sites, struct schedule schedule, const struct search *search,
             struct rng *rng, int32_t *site);

#endif
