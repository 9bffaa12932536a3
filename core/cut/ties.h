/* How strongly one vertex is tied to each part: the inner loop of all k-way refinement. */
#ifndef MAPCTL_CORE_CUT_TIES_H
#define MAPCTL_CORE_CUT_TIES_H

#include "core/cut/dense.h"
#include "core/cut/goal.h"

/* A move of the vertex from part[0] to part[i] raises the cost by loss[i]. {0} may be freed. */
struct ties {
    const struct cut_graph *graph;
    const struct goal *goal;
    int32_t *part_of; /* each vertex's: borrowed, and changed only by ties_move() */
    struct dense dense;
    int32_t count;
    int32_t *part;
    float *loss;
    int32_t *sum; /* a slot per part and one per group of parts; zeros between calls */
};

bool ties_init(struct ties *ties, const struct cut_graph *graph, const struct goal *goal,
               int32_t *part_of);
void ties_free(struct ties *ties);

static inline void ties_move(struct ties *ties, int32_t v, int32_t to) {
    if (ties->dense.n) dense_move(&ties->dense, v, ties->part_of[v], to);
    ties->part_of[v] = to;
}

/* The steps of ties_find() for dense graphs, and for the levels above the parts. */
void ties_look_up(struct ties *ties, int32_t v);
void ties_add_levels(struct ties *ties);

static inline void ties_sum_edges(struct ties *ties, int32_t v, int32_t extra) {
    const struct cut_graph *graph = ties->graph;
    int32_t *restrict sum = ties->sum, *restrict listed = ties->part;
    int32_t count = 1;
    sum[listed[0]] = 1; /* so that it is not listed again */
    for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
        const int32_t p = ties->part_of[graph->to[e]], before = sum[p];
        listed[count] = p;
        count += before == 0;
        sum[p] = before + graph->weight[e];
    }
    listed[count] = extra;
    ties->count = count + (sum[extra] == 0);
    sum[listed[0]]--;
}

/* Lists v's own part, then at least those of its neighbours and `extra`, each once. */
static inline void ties_find(struct ties *ties, int32_t v, int32_t extra) {
    ties->part[0] = ties->part_of[v];
    if (ties->dense.n)
        ties_look_up(ties, v);
    else
        ties_sum_edges(ties, v, extra);
    const int32_t inside = ties->sum[ties->part[0]], count = ties->count;
    const bool levels = ties->goal->tree;
    if (levels) ties_add_levels(ties);
    for (int32_t i = 0; i < count; i++) {
        ties->loss[i] = (levels ? ties->loss[i] : 0) + (float)(inside - ties->sum[ties->part[i]]);
        ties->sum[ties->part[i]] = 0;
    }
}

#endif
