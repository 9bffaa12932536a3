/* Places ranks in the slots of a tree so that heavy traffic stays close. */
#ifndef MAPCTL_CORE_MAP_MAP_H
#define MAPCTL_CORE_MAP_MAP_H

#include "core/map/problem.h"

/* The index-th row of the table, `auto` first; NULL past the last. */
const struct strategy *strategy_at(size_t index);

/* Runs a strategy. Unless it is a baseline, its result gives way to the default order when that
 * costs no more, and the objective and clusters apply. Keeping clusters together outranks the
 * default order. */
int map_ranks(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
              struct error *err);

/* Maps the ranks anew inside each host: each stays on the host that `slot` has it on. */
int map_within_hosts(const struct strategy *strategy, const struct map_problem *problem,
                     int32_t *slot, struct error *err);

#endif
