/* Plans whose ranks share cores. Each function takes slots that hold one rank each, and may leave
 * several ranks in one: the first slot of their core. */
#ifndef MAPCTL_CORE_PLACE_LOAD_H
#define MAPCTL_CORE_PLACE_LOAD_H

#include "core/place/plan.h"

/* Evens out the first of the graph's loads, as map_loads() does. Ranks move to cores nearby, and
 * change hosts only if no constraint counts them by host. */
int load_balance(const struct plan *plan, const struct graph *graph, int32_t *slot,
                 struct error *err);

/* The same, and with a `strategy` a search for the least cost at such loads. */
int load_map(const struct plan *plan, const struct strategy *strategy,
             const struct map_problem *problem, int32_t *slot, struct error *err);

/* Fills `slot` and returns 1 if the problem's clusters can stay whole; else 0, or -1. */
int load_map_clusters(const struct plan *plan, const struct strategy *strategy,
                      const struct map_problem *problem, int32_t *slot, struct error *err);

static inline bool load_stays_on_hosts(const struct plan *plan) {
    return plan->constraints.ranks_per_host || plan->constraints.keep_hosts;
}

#endif
