/* Lays a Cartesian grid of ranks on a torus or mesh by rule, folded where the sides differ. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_STENCIL_H
#define MAPCTL_CORE_NETWORK_SEARCH_STENCIL_H

#include "core/network/search/board.h"

/* Gives each rank a site, none more than its `room`. Returns 1, or 0 if the graph is no grid or
 * fits no box of the sites, or -1. */
int lay_stencil(const struct graph *graph, const struct shape *shape, const struct sites *sites,
                const int32_t *room, int32_t *site, struct error *err);

#endif
