/* Simulated annealing with single moves. Loads are held by prices, not by force: at exact sizes no
 * single move would be legal. */
#ifndef MAPCTL_CORE_CUT_ANNEAL_H
#define MAPCTL_CORE_CUT_ANNEAL_H

#include "core/base/rng.h"
#include "core/cut/gain_table.h"

/* Something to lower in place of the cost. Only `reweigh` is needed. */
struct objective_hooks {
    void *context;
    /* Gets the table as gains_find() fills it for v, and turns its losses into the objective's. */
    void (*reweigh)(void *context, struct gain_table *gains, int32_t v);
    void (*before_move)(void *context, int32_t v, int32_t to);
    void (*before_sweep)(void *context, float done /* 0 to 1 */);
};

struct schedule {
    int sweeps;  /* over the vertices */
    double heat; /* the share of the border that moves uphill at first */
    const struct objective_hooks *objective; /* NULL for the cost */
};

/* The coarsest graph nearly melts. Finer ones keep its shapes, and rework their borders. */
#define FIRST_HEAT 0.2
#define LATER_HEAT 0.05

/* Leaves the parts near their bounds, and perhaps at a higher cost. It moves no fixed vertex, and
 * breaks no part that is to be connected. `price` is laid out as the bounds are: what a unit of
 * size costs in each part. It starts as zeros or as an earlier call left it. */
bool anneal(const struct cut_graph *graph, const struct bounds *bounds, struct schedule schedule,
            struct rng *rng, float *price, int32_t *part);

#endif
