/* TreeMatch's step: gather items into groups so that the least traffic leaves a group. */
#ifndef MAPCTL_CORE_MAP_TREEMATCH_GROUPING_H
#define MAPCTL_CORE_MAP_TREEMATCH_GROUPING_H

#include "core/graph/graph.h"

/* Items are the graph's vertices, and there are as many positions. Position i takes any item of the
 * same kind as item i. A solution is an array `order`: the item in each position. */
struct grouping {
    const struct graph *graph;
    int32_t groups, kinds;
    const int32_t *first; /* groups+1 offsets: group g has the positions [first[g], first[g+1]) */
    const int32_t *kind;
    bool quick; /* groups grow greedily, and nothing more is tried */
};

/* The best that the ways below find. */
int group_items(const struct grouping *grouping, int32_t *order, struct error *err);

/* Grows one group after the other, by the item that talks most to it. */
int group_greedily(const struct grouping *grouping, int32_t *order, struct error *err);

/* Swaps pairs of items while that keeps more traffic inside groups. */
int group_improve(const struct grouping *grouping, int32_t *order, struct error *err);

/* If few groups are possible: searches all combinations for
 * one that keeps more than `kept` inside groups. Without one, `order` stays as it is. */
int group_exactly(const struct grouping *grouping, double kept, int32_t *order, struct error *err);

#endif
