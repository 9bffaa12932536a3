/* The slots that each cluster of ranks gets. */
#ifndef MAPCTL_CORE_MAP_CLUSTERS_SEATS_H
#define MAPCTL_CORE_MAP_CLUSTERS_SEATS_H

#include "core/base/members.h"
#include "core/map/problem.h"

/* The slots of the largest node of a level. */
int32_t widest_node(const struct tree *tree, int level);

/* For each cluster, the lowest level with a node that can hold it, but none above the hosts. */
void home_levels(const struct map_problem *problem, const struct members *ranks, int *level);

/* Gives each of the problem's clusters, none of them empty, as many slots as it has ranks: in one
 * node of its home level if possible, and near the slot wish[cluster]. `seats` is laid out like
 * ranks->vertex, and ascends within a cluster. */
int seat_clusters(const struct map_problem *problem, const struct members *ranks, const int *level,
                  const int32_t *wish, int32_t *seats, struct error *err);

#endif
