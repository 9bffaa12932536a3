/* Ranks that share cores. Here the leaves of the problem's tree are cores, not slots, and a rank's
 * load is its first vertex weight. */
#ifndef MAPCTL_CORE_MAP_LOADS_H
#define MAPCTL_CORE_MAP_LOADS_H

#include "core/map/problem.h"

/* Each rank's load, or 1 where the graph has none, in a unit that keeps their sum exact in a
 * double. For free(); NULL when memory runs out. */
int64_t *loads_of(const struct graph *graph);

/* Evens out the load on the cores of each node of a level (-1 for the whole tree), starting from
 * the cores in `core`. No core ends more than 1% above what it gets when the heaviest ranks are
 * placed first. With a `strategy` it also searches for the least cost within that limit. */
int map_loads(const struct strategy *strategy, const struct map_problem *problem, int level,
              int32_t *core, struct error *err);

/* The two steps of that, for any sizes and leaves. */

/* Packs as evenly as it can, blind to traffic. A leaf has width[leaf] cores, or one if that is
 * NULL. Sets *busiest to the highest load per core, and `most` to what each leaf may then hold. */
int loads_pack(const struct map_problem *problem, const int64_t *size, const int32_t *width,
               int32_t *leaf, int64_t *most, double *busiest, struct error *err);

/* Replaces a mapping that keeps to `most` by a cheaper one that does, if it finds one. */
int loads_search(const struct strategy *strategy, const struct map_problem *problem,
                 const int64_t *size, const int64_t *most, int32_t *leaf, struct error *err);

#endif
