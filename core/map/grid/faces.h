/* Tells the edges that may cross a face between two cells from the rest of a graph. */
#ifndef MAPCTL_CORE_MAP_GRID_FACES_H
#define MAPCTL_CORE_MAP_GRID_FACES_H

#include "core/graph/graph.h"

enum { MAX_FACES = 2048, MAX_FLOORS = 8 };

/* One guess at what a face is. It is applied only to the ranks that are asked about, so a wrong
 * guess costs next to nothing. */
struct faces {
    const struct graph *graph;
    double floor; /* lighter edges are no faces */
    /* NULL, or a zeroed cache of one number per arc. With it, diagonals are no faces either,
     * however heavy they are. */
    float *likeness;
};

/* The floors worth trying, descending: one in each gap between the graph's weights, and then 0. */
int face_floors(const struct graph *graph, double floors[MAX_FLOORS]);

/* Lists the ranks across v's faces, ascending. A rank with over MAX_FACES has none. */
int faces_of(const struct faces *faces, int32_t v, int32_t out[MAX_FACES]);

bool share_face(const struct faces *faces, int32_t u, int32_t v);

#endif
