/* How strongly one vertex is tied to each part: the inner loop of all k-way refinement. */
#ifndef MAPCTL_CORE_CUT_TIES_H
#define MAPCTL_CORE_CUT_TIES_H

#include "core/cut/goal.h"

/* A move of the vertex from part[0] to part[i] raises the cost by loss[i]. {0} may be freed. */
struct ties {
    const struct cut_graph *graph;
    const struct goal *goal;
    int32_t count;
    int32_t *part;
    float *loss;
    int32_t *sum; /* a slot per part and one per group of parts; zeros between calls */
};

bool ties_init(struct ties *ties, const struct cut_graph *graph, const struct goal *goal);
void ties_free(struct ties *ties);

/* Adds what the levels above the parts contribute to the losses. */
void ties_add_levels(struct ties *ties);

/* Lists v's own part, then those of its neighbours, then `extra` unless it is among them. */
static inline void ties_find(struct ties *ties, const int32_t *part, int32_t v, int32_t extra) {
    const struct cut_graph *graph = ties->graph;
    int32_t *restrict sum = ties->sum, *restrict listed = ties->part;
    const int32_t own = listed[0] = part[v];
    int32_t count = 1, inside = 0;
    sum[own] = 1;
    for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
        const int32_t p = part[graph->to[e]], before = sum[p];
        listed[count] = p;
        count += before == 0;
        sum[p] = before + graph->weight[e];
    }
    listed[count] = extra;
    ties->count = count += sum[extra] == 0;
    inside = --sum[own];
    if (ties->goal->tree) {
        for (int32_t i = 0; i < count; i++) ties->loss[i] = (float)(inside - sum[listed[i]]);
        ties_add_levels(ties);
    }
    for (int32_t i = 0; i < count; i++) {
        if (!ties->goal->tree) ties->loss[i] = (float)(inside - sum[listed[i]]);
        sum[listed[i]] = 0;
    }
}

#endif
