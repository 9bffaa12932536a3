/* What each move of one vertex would cost: the inner loop of all k-way refinement. */
#ifndef MAPCTL_CORE_CUT_GAIN_TABLE_H
#define MAPCTL_CORE_CUT_GAIN_TABLE_H

#include "core/cut/bounds.h"
#include "core/cut/dense.h"

/* A move of the vertex from part[0] to part[i] raises the cost by loss[i]. {0} may be freed. */
struct gain_table {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    int32_t *part_of; /* each vertex's: borrowed, and changed only by gains_move() */
    struct dense dense;
    int32_t count;
    int32_t *part;
    float *loss;
    int32_t *sum; /* an entry per part and one per group of parts; zeros between calls */
};

bool gains_init(struct gain_table *gains, const struct cut_graph *graph,
                const struct bounds *bounds, int32_t *part_of);
void gains_free(struct gain_table *gains);

static inline void gains_move(struct gain_table *gains, int32_t v, int32_t to) {
    if (gains->dense.n) dense_move(&gains->dense, v, gains->part_of[v], to);
    gains->part_of[v] = to;
}

/* The steps of gains_find() for dense graphs, and for the levels above the parts. */
void gains_look_up(struct gain_table *gains, int32_t v);
void gains_add_levels(struct gain_table *gains);

static inline void gains_sum_edges(struct gain_table *gains, int32_t v, int32_t extra) {
    const struct cut_graph *graph = gains->graph;
    int32_t *restrict sum = gains->sum, *restrict listed = gains->part;
    int32_t count = 1;
    sum[listed[0]] = 1; /* so that it is not listed again */
    for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
        const int32_t p = gains->part_of[graph->to[e]], before = sum[p];
        listed[count] = p;
        count += before == 0;
        sum[p] = before + graph->weight[e];
    }
    listed[count] = extra;
    gains->count = count + (sum[extra] == 0);
    sum[listed[0]]--;
}

/* Lists v's own part, then at least those of its neighbours and `extra`, each once. */
static inline void gains_find(struct gain_table *gains, int32_t v, int32_t extra) {
    gains->part[0] = gains->part_of[v];
    if (gains->dense.n)
        gains_look_up(gains, v);
    else
        gains_sum_edges(gains, v, extra);
    const int32_t inside = gains->sum[gains->part[0]], count = gains->count;
    const bool levels = gains->bounds->tree;
    if (levels) gains_add_levels(gains);
    for (int32_t i = 0; i < count; i++) {
        gains->loss[i] =
            (levels ? gains->loss[i] : 0) + (float)(inside - gains->sum[gains->part[i]]);
        gains->sum[gains->part[i]] = 0;
    }
}

/* What it costs to move v to `to`, another part than its own. */
static inline float gains_loss(struct gain_table *gains, int32_t v, int32_t to) {
    gains_find(gains, v, to);
    int32_t i = 1;
    while (gains->part[i] != to) i++;
    return gains->loss[i];
}

#endif
