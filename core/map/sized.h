/* Maps vertices that have sizes onto leaves that have capacities: a mesh onto cores, clusters onto
 * hosts. Of the problem, these use the graph, tree, host level and search, and `until_expired`. */
#ifndef MAPCTL_CORE_MAP_SIZED_H
#define MAPCTL_CORE_MAP_SIZED_H

#include "core/map/problem.h"

/* The sizes add up to less than 2^61. */
struct sizes {
    const int64_t *size;  /* of each vertex; NULL for 1 */
    const int64_t *least; /* load of each leaf; NULL for 0 */
    const int64_t *most;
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
