/* Maps vertices that have sizes onto leaves that have capacities: a mesh onto cores, clusters onto
 * hosts. Of the problem, these use the graph, tree, host level and search, and `until_expired`. */
#ifndef MAPCTL_CORE_MAP_SIZED_H
#define MAPCTL_CORE_MAP_SIZED_H

#include "core/map/problem.h"

/* The sizes add up to less than 2^61. */
struct sizes {
    const int64_t *size; /* of each vertex; NULL for 1 */
    /* The bounds on each leaf's load. With lower ones, even of 0, the leaves are subdomains: they
     * stay near their shares, and in one piece where that costs little. Without, they are bins. */
    const int64_t *least, *most;
};

/* Both give every vertex a leaf. *fits says whether all leaves keep their bounds. If not, they come
 * as near as the search could bring them: this is bin packing, so a packing may be missed. */

/* At the least cost. */
int map_sized(const struct map_problem *problem, const struct sizes *sizes, int32_t *leaf,
              bool *fits, struct error *err);

/* From the mapping in `leaf`, by few moves that cost little. */
int map_sized_rebalance(const struct map_problem *problem, const struct sizes *sizes, int32_t *leaf,
                        bool *fits, struct error *err);

#endif
