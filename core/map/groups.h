/* Maps groups of ranks one by one, each onto slots of its own. */
#ifndef MAPCTL_CORE_MAP_GROUPS_H
#define MAPCTL_CORE_MAP_GROUPS_H

#include "core/base/members.h"
#include "core/map/map.h"

/* Maps a graph made from the problem's onto `count` ascending slots of its tree. A strategy that
 * takes only some graphs leaves this to the default one. */
int map_onto(const struct strategy *strategy, const struct map_problem *problem,
             const struct graph *graph, const int32_t *slots, int32_t count, int32_t *slot,
             struct error *err);

/* Maps each group of `ranks` onto that group of `slots`, blind to the traffic between groups.
 * Ranks in no group keep their slots. */
int map_groups(const struct strategy *strategy, const struct map_problem *problem,
               const struct members *ranks, const struct members *slots, int32_t groups,
               int32_t *slot, struct error *err);

#endif
