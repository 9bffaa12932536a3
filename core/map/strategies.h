/* The rows of the strategy table in map.c, one file each. */
#ifndef MAPCTL_CORE_MAP_STRATEGIES_H
#define MAPCTL_CORE_MAP_STRATEGIES_H

#include "core/map/map.h"

int map_packed(const struct map_problem *problem, int32_t *slot, struct error *err);
int map_round_robin(const struct map_problem *problem, int32_t *slot, struct error *err);

#endif
