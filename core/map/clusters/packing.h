/* Bin packing on a tree: gives each cluster a home, a node of the level that it should fit into. */
#ifndef MAPCTL_CORE_MAP_CLUSTERS_PACKING_H
#define MAPCTL_CORE_MAP_CLUSTERS_PACKING_H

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

/* Books `size` slots, or releases them if it is negative. Returns by how much that raises the
 * overbooking, summed over all nodes. */
int64_t packing_book(struct packing *packing, struct node node, int32_t size);

/* The largest clusters first, each as near to its wish as it fits. Leaves them in that order. */
int packing_fit(struct packing *packing, struct error *err);

/* Lowers the overbooking by moves and swaps, short ones first. Leaves the order as it is. */
int packing_repair(struct packing *packing, uint64_t seed, struct error *err);

#endif
