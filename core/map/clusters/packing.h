/* Bin packing on a tree: gives each cluster a home, a node of the level that it should fit into. */
#ifndef MAPCTL_CORE_MAP_CLUSTERS_PACKING_H
#define MAPCTL_CORE_MAP_CLUSTERS_PACKING_H

#include "core/map/problem.h"
#include "core/map/room.h"

struct cluster {
    int32_t number, size;
    int32_t wish;     /* the slot that it would like to be near */
    struct node home; /* the level is given, the group is to be found */
};

/* A cluster's size is booked on its home and on all nodes above, so room may fall below zero. */
struct packing {
    struct room room;
    struct cluster *clusters;
    int32_t count;
};

/* Books a cluster in a node at or above its level, and there where it overbooks least. */
void packing_settle(struct packing *packing, struct cluster *cluster, struct node node);

/* The largest clusters first, each as near to its wish as it fits. Leaves them in that order. */
int packing_fit(struct packing *packing, struct error *err);

/* Lowers the overbooking, with regard to the traffic `between` the clusters. Keeps their order. */
int packing_rebalance(struct packing *packing, const struct map_problem *problem,
                      const struct graph *between, struct error *err);

#endif
