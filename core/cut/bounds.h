/* What a partition must keep, and what it costs. */
#ifndef MAPCTL_CORE_CUT_BOUNDS_H
#define MAPCTL_CORE_CUT_BOUNDS_H

#include "core/base/search.h"
#include "core/cut/cut_graph.h"
#include "core/machine/tree.h"

struct bounds {
    int32_t parts;
    const int64_t *least, *most; /* on a part's load, the sum of its sizes: by kind, then by part */
    /* With a leaf per part, and a last level that parts them all at distance 1. NULL: every cut
     * edge costs its weight. */
    const struct tree *tree;
    const struct search *search; /* asked only whether time is up */
    bool linked;                 /* each part has a link of its own to the network */
    bool connected;              /* each part is in one piece */
    bool filled;                 /* no part is empty */
    /* If not NULL, only these lower bounds have to hold, and the search aims at `least`. */
    const int64_t *required_least;
    /* If not 0, the cost is this many times the volume of the graph's nets, in place of the cut. */
    int32_t volume_weight;
};

static inline size_t bounds_at(const struct bounds *bounds, int32_t part, int32_t kind) {
    return (size_t)kind * bounds->parts + part;
}

static inline double bounds_distance(const struct bounds *bounds, int32_t a, int32_t b) {
    return bounds->tree ? tree_distance(bounds->tree, a, b) : a != b;
}

/* The length of the arrays of bounds, loads and prices. */
static inline size_t bounds_count(const struct bounds *bounds, const struct cut_graph *graph) {
    return bounds_at(bounds, 0, 1 + graph->extra_kinds);
}

struct load_range {
    int64_t least, most;
};

/* What part a may hold, if it shares a load of `total` with part b. */
static inline struct load_range bounds_of_pair(const struct bounds *bounds, int32_t a, int32_t b,
                                               int64_t total) {
    const int64_t least = total - bounds->most[b], most = total - bounds->least[b];
    return (struct load_range){least > bounds->least[a] ? least : bounds->least[a],
                               most < bounds->most[a] ? most : bounds->most[a]};
}

/* The loads, laid out as the bounds are, for free(); NULL when memory runs out. */
int64_t *bounds_loads(const struct bounds *bounds, const struct cut_graph *graph,
                      const int32_t *part);

double bounds_cost(const struct bounds *bounds, const struct cut_graph *graph, const int32_t *part);

/* What partitions are compared by: the cost and, for linked parts, a little of the busiest link's
 * traffic, since a job waits for that link. Returns false when memory runs out. */
bool bounds_score(const struct bounds *bounds, const struct cut_graph *graph, const int32_t *part,
                  double *score);

#endif
