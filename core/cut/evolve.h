/* The engine's entry: several partitions side by side, on threads, that improve by learning from
 * each other. */
#ifndef MAPCTL_CORE_CUT_EVOLVE_H
#define MAPCTL_CORE_CUT_EVOLVE_H

#include "core/cut/bounds.h"

struct cut_request {
    double work; /* in sweeps on each level; the time grows with it */
    uint64_t seed;
    int threads;
    bool start;       /* `part` holds a partition, which may break the bounds */
    bool only_refine; /* make no new cuts, which a start in a tree implies too */
    double branching; /* as in struct recipe. About 0.7 pays where parts have many vertices */
    double flows;     /* likewise. 0.2 is cheap, and pays where borders are short */
    int sweeps;       /* on each level of a pass; 0 to choose them by the work */
};

/* Leaves the best partition in `part`, and its fault, as balance() gives it, in *fault. It is no
 * worse than a start that keeps the bounds. Where there is room to spare, new cuts fill the parts
 * in order. */
bool search_cut(const struct cut_graph *graph, const struct bounds *bounds,
                struct cut_request request, int32_t *part, double *fault);

#endif
