/* Ranks that differ, on a network that the tree does not describe well enough. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_NETWORK_H
#define MAPCTL_CORE_PLACE_NEEDS_NETWORK_H

#include "core/place/needs/layout.h"

/* Moves each host's ranks together to a host that is just like it, where that lowers the hops or
 * the time. The packing's hosts are then out of date. */
int layout_move_hosts(const struct packing *packing, const struct map_problem *problem,
                      struct layout *layout, struct error *err);

/* 1 if the first layout's communication takes less time than the second's, else 0, or -1. */
int layout_is_faster(const struct machine *machine, const struct graph *graph,
                     const struct layout *a, const struct layout *b, struct error *err);

#endif
