/* Lowers the cost of a packing by exchanging ranks between pairs of hosts. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_EXCHANGE_H
#define MAPCTL_CORE_PLACE_NEEDS_EXCHANGE_H

#include "core/place/needs/packing.h"

/* All ranks are put and fit, before and after. The crowding never rises, and outranks the cost. */
int packing_exchange(struct packing *packing, const struct graph *graph, struct error *err);

#endif
