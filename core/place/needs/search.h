/* Finds a cheap packing of ranks that differ. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_SEARCH_H
#define MAPCTL_CORE_PLACE_NEEDS_SEARCH_H

#include "core/map/problem.h"
#include "core/place/needs/packing.h"

/* Replaces the packing by one that is no more crowded and, if as crowded, no worse by the problem's
 * objective. Returns 1 if it has also filled anchor[] for layout_carve(), 0 if not, or -1. */
int packing_search(struct packing *packing, const struct strategy *strategy,
                   const struct map_problem *problem, int32_t *anchor, struct error *err);

#endif
