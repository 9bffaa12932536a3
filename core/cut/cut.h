/* The search engine, for callers that hold a graph and want a lower cut. */
#ifndef MAPCTL_CORE_CUT_CUT_H
#define MAPCTL_CORE_CUT_CUT_H

#include "core/graph.h"
#include "core/search.h"

/* A vertex's size is its first load, or 1 in a graph without loads. */
struct cut_problem {
    const struct graph *graph;
    int32_t parts;
    const int64_t *least, *most; /* per part: the bounds on the sum of its vertices' sizes */
    struct search search;
};

/* Lowers the cut of a partition that keeps the bounds. It keeps them too, and empties no part. */
int cut_refine(const struct cut_problem *problem, int32_t *part, struct error *err);

#endif
