/* The graph that the search works on: rounded 32-bit weights, and a size for each vertex. */
#ifndef MAPCTL_CORE_CUT_CUT_GRAPH_H
#define MAPCTL_CORE_CUT_CUT_GRAPH_H

#include "core/cut/nets.h"
#include "core/graph/graph.h"

/* Undirected CSR with rows in any order. Owns its arrays; {0} may be freed. Throughout core/cut, a
 * function that returns false has run out of memory, and leaves nothing new to free. */
struct cut_graph {
    int32_t n;
    int32_t *start, *to;
    int32_t *weight; /* each >= 1; the sum over the pairs is below 2^30 */
    /* By kind, then by vertex. Coarsening and bisection look at the first kind only, so where there
     * are several, that one should be their sum. */
    int64_t *size;
    int32_t extra_kinds; /* at most MAX_LOADS */
    int32_t *fixed;      /* the part that each vertex has to be in, or FREE; NULL if all are free */
    /* So many last vertices are no part of the input. Each is fixed and has no size, and an edge to
     * it is what a vertex pays for being in another part. */
    int32_t anchors;
    struct nets nets; /* where the cost is the volume */
};

enum { FREE = -1 };

static inline int64_t vertex_size(const struct cut_graph *graph, int32_t v, int32_t kind) {
    return graph->size[(size_t)kind * graph->n + v];
}

static inline bool vertex_is_fixed(const struct cut_graph *graph, int32_t v) {
    return graph->fixed && graph->fixed[v] != FREE;
}

/* Zeroes the offsets and the sizes. */
bool cut_graph_allocate(struct cut_graph *graph, int32_t n, size_t arcs, int32_t extra_kinds);

/* Vertex i stands for vertex original[i] of `graph`. The order is breadth-first, so that
 * neighbours lie close in memory. Sizes are the first loads if `loaded`, else 1. */
bool cut_graph_import(const struct graph *graph, bool loaded, int threads, int32_t *original,
                      struct cut_graph *out);

/* The subgraph of the vertices with one label. It has no fixed vertices and no nets. */
bool cut_graph_extract(const struct cut_graph *graph, const int32_t *label,
                       const struct members *members, int32_t which, struct cut_graph *out);

/* One vertex per label, with the summed sizes and weights. It is fixed where any member is. */
bool cut_graph_contract(const struct cut_graph *graph, const int32_t *label, int32_t labels,
                        struct cut_graph *out);

/* The sum of the first kind. */
int64_t cut_graph_size(const struct cut_graph *graph);

void cut_graph_free(struct cut_graph *graph);

#endif
