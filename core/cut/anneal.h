/* Simulated annealing with single moves. Sizes are held by prices, not by force: at exact sizes no
 * single move would be legal. */
#ifndef MAPCTL_CORE_CUT_ANNEAL_H
#define MAPCTL_CORE_CUT_ANNEAL_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

struct schedule {
    int sweeps;  /* over the vertices */
    double heat; /* the share of the border that moves uphill in the first sweep */
};

/* The coarsest graph nearly melts. Finer ones keep its shapes, and rework their borders. */
#define FIRST_HEAT 0.2
#define LATER_HEAT 0.05

/* Leaves the parts near their bounds, and perhaps at a higher cost. `price` has an entry per part:
 * what a unit of size costs there. It starts as zeros or as an earlier call left it. */
bool anneal(const struct cut_graph *graph, const struct bounds *bounds, struct schedule schedule,
            struct rng *rng, float *price, int32_t *part);

#endif
