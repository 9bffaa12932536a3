/* Finds slots for clusters. A cluster's home is one node of the lowest level that can hold it. */
#ifndef MAPCTL_CORE_MAP_CLUSTERS_HOMES_H
#define MAPCTL_CORE_MAP_CLUSTERS_HOMES_H

#include "core/base/members.h"
#include "core/map/node.h"
#include "core/map/problem.h"

/* Borrows the problem. */
struct homes {
    const struct map_problem *problem;
    int32_t count;
    struct members ranks; /* of each cluster */
    struct graph between; /* a vertex for each cluster */
    int *level;           /* of each cluster's home */
    int32_t *wish;        /* the slot that each would like to be near */
};

/* No cluster is empty. Homes lie between the levels `highest` and `deepest`. Close *homes also if
 * this fails. */
int homes_open(struct homes *homes, const struct map_problem *problem, const int32_t *cluster,
               int32_t count, int highest, int deepest, struct error *err);
void homes_close(struct homes *homes);

/* Sets the wishes by mapping the graph of clusters, with their sizes. */
int homes_wish_by_traffic(struct homes *homes, struct error *err);

/* Gives each cluster as many slots as it has ranks: in one home if possible, and near its wish.
 * `slots` is laid out like ranks.vertex, and ascends within a cluster. */
int homes_give_slots(const struct homes *homes, int32_t *slots, struct error *err);

#endif
