/* Maps ranks that come in clusters: sets of ranks that the user wants kept together. */
#ifndef MAPCTL_CORE_MAP_CLUSTERS_CLUSTERS_H
#define MAPCTL_CORE_MAP_CLUSTERS_CLUSTERS_H

#include "core/map/problem.h"

/* Warns of the clusters that it has to split. */
int map_clusters(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
                 struct error *err);

/* For ranks that share cores, which are the tree's leaves here. Returns 1 with each rank's core, 0
 * if whole clusters would load the cores too unevenly, or -1. */
int map_shared_clusters(const struct strategy *strategy, const struct map_problem *problem,
                        int32_t *core, struct error *err);

/* Each rank's cluster, with the *count clusters that are not empty numbered from 0. For free();
 * NULL when memory runs out. */
int32_t *clusters_renumber(const struct map_problem *problem, int32_t *count);

#endif
