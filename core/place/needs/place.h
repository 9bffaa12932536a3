/* Plans for ranks that differ. Their slots are not interchangeable: each is cut for one rank. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_PLACE_H
#define MAPCTL_CORE_PLACE_NEEDS_PLACE_H

#include "core/place/plan.h"

/* Gives a plan that has its machine, constraints and ranks the slots of the default order. */
int needs_plan(struct plan *plan, struct error *err);

/* Cuts the plan's slots anew: those of the default order, and those of the strategy's mapping. */
int needs_map(struct plan *plan, const struct strategy *strategy, const struct map_problem *problem,
              int32_t *slot, struct error *err);

#endif
