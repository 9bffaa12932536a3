/* Multisection: from the top of a tree down, cuts each node's vertices into its children. */
#ifndef MAPCTL_CORE_MAP_DESCENT_H
#define MAPCTL_CORE_MAP_DESCENT_H

#include "core/map/parts.h"
#include "core/map/problem.h"

/* A graph made ready for any number of descents. {0} may be closed. Functions that return false
 * have run out of memory. */
struct descent {
    const struct map_problem *problem;
    struct cut_graph graph;
    int32_t *original; /* the problem's vertex for each of the graph's */
    struct capacity capacity;
    double work; /* in sweeps, for the level with the highest step */
    bool probes; /* a start's cuts that seem unbeatable get no full search */
};

/* Every vertex has size 1, and every leaf is a slot, until the caller says otherwise. */
bool descent_open(struct descent *descent, const struct map_problem *problem);
void descent_close(struct descent *descent);

/* Gives each of the problem's vertices a leaf, and may end at a higher cost than `start`. Down to
 * `kept_level` (-1 for none) the vertices stay in the nodes where `start` has them. With
 * capacities there is no start, and leaves may end outside their bounds. */
bool descend(const struct descent *descent, const int32_t *start, int kept_level, int32_t *leaf);

#endif
