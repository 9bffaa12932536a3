/* What a partition must keep, and what it costs. */
#ifndef MAPCTL_CORE_CUT_BOUNDS_H
#define MAPCTL_CORE_CUT_BOUNDS_H

#include "core/base/search.h"
#include "core/cut/cut_graph.h"
#include "core/machine/tree.h"

struct bounds {
    int32_t parts;
    const int64_t *least, *most; /* per part: the bounds on the sum of its vertices' sizes */
    /* With a slot per part, and a last level that parts them all at distance 1. NULL: every cut
     * edge costs its weight. */
    const struct tree *tree;
    const struct search *search; /* asked only whether time is up */
    bool linked;                 /* each part has a link of its own to the network */
};

static inline double bounds_distance(const struct bounds *bounds, int32_t a, int32_t b) {
    return bounds->tree ? tree_distance(bounds->tree, a, b) : a != b;
}

/* How far a load lies above (positive) or below (negative) a part's bounds. */
static inline int64_t bounds_excess(const struct bounds *bounds, int32_t part, int64_t load) {
    if (load > bounds->most[part]) return load - bounds->most[part];
    return load < bounds->least[part] ? load - bounds->least[part] : 0;
}

/* Each part's load, for free(); NULL when memory runs out. */
int64_t *bounds_loads(const struct bounds *bounds, const struct cut_graph *graph,
                      const int32_t *part);

double bounds_cost(const struct bounds *bounds, const struct cut_graph *graph, const int32_t *part);

/* What partitions are compared by: the cost and, for linked parts, a little of the busiest link's
 * traffic, since a job waits for that link. Returns false when memory runs out. */
bool bounds_score(const struct bounds *bounds, const struct cut_graph *graph, const int32_t *part,
                  double *score);

#endif
