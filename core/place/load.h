/* Evens out the load on cores that ranks share. */
#ifndef MAPCTL_CORE_PLACE_LOAD_H
#define MAPCTL_CORE_PLACE_LOAD_H

#include "core/place/plan.h"

/* For a shared plan whose slots all hold one rank, and a graph with loads, of which the first
 * counts. Ranks move to cores nearby, and change hosts only if no constraint counts them by host.
 * No core ends more than 1% above what placing the heaviest ranks first would give. */
int load_balance(const struct plan *plan, const struct graph *graph, int32_t *slot,
                 struct error *err);

#endif
