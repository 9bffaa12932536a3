/* Jobs that consist of groups of ranks with little traffic between them: ensembles, coupled models,
 * the tensor groups of training. To keep such communities whole is bin packing, which no search by
 * single moves finds. */
#ifndef MAPCTL_CORE_MAP_COMMUNITIES_H
#define MAPCTL_CORE_MAP_COMMUNITIES_H

#include "core/map/problem.h"

/* Where whole communities do not fit the hosts well, the tightest groups inside them often do. */
enum grain { WHOLE_COMMUNITIES, FRAGMENTS };

/* Returns 1 with a mapping that packs the communities, 0 if the traffic has none, or -1. */
int map_communities(const struct map_problem *problem, enum grain grain, int32_t *slot,
                    struct error *err);

#endif
