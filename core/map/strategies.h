/* The rows of the strategy table in map.c, one file each. */
#ifndef MAPCTL_CORE_MAP_STRATEGIES_H
#define MAPCTL_CORE_MAP_STRATEGIES_H

#include "core/map/problem.h"

int map_auto(const struct map_problem *problem, int32_t *slot, struct error *err);
int map_multisection(const struct map_problem *problem, int32_t *slot, struct error *err);
int map_packed(const struct map_problem *problem, int32_t *slot, struct error *err);
int map_round_robin(const struct map_problem *problem, int32_t *slot, struct error *err);
int map_treematch(const struct map_problem *problem, int32_t *slot, struct error *err);
int map_grid(const struct map_problem *problem, int32_t *slot, struct error *err);

/* map_treematch() without its swaps and its exhaustive search, in a fraction of the time. */
int map_treematch_quickly(const struct map_problem *problem, int32_t *slot, struct error *err);

/* map_grid() for any graph: returns 1 with a mapping, 0 at once if the graph is no grid, or -1. */
int map_grid_try(const struct map_problem *problem, int32_t *slot, struct error *err);

/* The cheapest mapping there is, for at most EXACT_RANKS ranks. */
enum { EXACT_RANKS = 10 };
int map_exact(const struct map_problem *problem, int32_t *slot, struct error *err);

#endif
