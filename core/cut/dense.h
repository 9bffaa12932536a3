/* Where most pairs talk, looking at a vertex's edges is as dear as moving it. A table of every
 * vertex's traffic with every part is then cheaper: a move is two loops that the compiler
 * vectorises. */
#ifndef MAPCTL_CORE_CUT_DENSE_H
#define MAPCTL_CORE_CUT_DENSE_H

#include "core/cut/cut_graph.h"

/* {0} may be freed, and stands for a graph that is not dense. */
struct dense {
    size_t n;
    int32_t *weight;  /* n x n */
    int32_t *traffic; /* by part, then by vertex */
};

/* Leaves *out at {0} if the tables would not pay. */
bool dense_init(const struct cut_graph *graph, int32_t parts, const int32_t *part,
                struct dense *out);
void dense_move(struct dense *dense, int32_t v, int32_t from, int32_t to);
void dense_free(struct dense *dense);

#endif
