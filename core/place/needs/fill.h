/* Greedy ways to put all ranks onto hosts, the hardest first. Each returns whether all fit. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_FILL_H
#define MAPCTL_CORE_PLACE_NEEDS_FILL_H

#include "core/place/needs/packing.h"

/* Each rank goes to the first of `hosts`, a list of all, that has room and is no more crowded than
 * need be. */
bool fill_in_order(struct packing *packing, const int32_t *hosts);

/* The same, but each rank goes to wanted[v], or else to the nearest such host in the tree's order.
 */
bool fill_as_wanted(struct packing *packing, const int32_t *wanted);

/* For tight packings that no greedy way finds. Returns 1 if all fit, 0 if not, or -1. */
int fill_by_rebalancing(struct packing *packing, struct error *err);

/* Packs the ranks in the default order, if need be on shared cores, or refuses with the numbers
 * that clash. Free *out either way. */
int fill_by_default(const struct machine *machine, const struct constraints *constraints,
                    int32_t ranks, struct packing *out, struct error *err);

#endif
