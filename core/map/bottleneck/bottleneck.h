/* Lowers the most traffic that leaves any one host. */
#ifndef MAPCTL_CORE_MAP_BOTTLENECK_BOTTLENECK_H
#define MAPCTL_CORE_MAP_BOTTLENECK_BOTTLENECK_H

#include "core/map/problem.h"

/* Improves the mapping in `slot`, whose cost may rise by 3% but not above the default order's. The
 * ranks stay on the hosts that are in use. A mapping that is `settled`, as in struct map_problem,
 * gets a short search only. */
int map_bottleneck(const struct map_problem *problem, bool settled, int32_t *slot,
                   struct error *err);

#endif
