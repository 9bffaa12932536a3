/* Maps ranks that come in clusters: sets of ranks that the user wants kept together. */
#ifndef MAPCTL_CORE_MAP_CLUSTERS_CLUSTERS_H
#define MAPCTL_CORE_MAP_CLUSTERS_CLUSTERS_H

#include "core/map/problem.h"

/* Warns of the clusters that it has to split. */
int map_clusters(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
                 struct error *err);

#endif
