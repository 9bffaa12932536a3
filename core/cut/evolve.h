/* Several partitions side by side, on threads, that improve by learning from each other. */
#ifndef MAPCTL_CORE_CUT_EVOLVE_H
#define MAPCTL_CORE_CUT_EVOLVE_H

#include "core/cut/bounds.h"

/* The work is about population x (1 + generations) cycles of `sweeps` sweeps a level. */
struct budget {
    int population, generations, sweeps;
};

/* Spreads `work`, counted in sweeps, in the way that gains most. */
struct budget budget_for(double work);

/* Improves `part`, which keeps the bounds's bounds before and after. It competes with a
 * population of at least two fresh cuts. Where there is room to spare, those fill the bounds's
 * parts in order. */
bool evolve(const struct cut_graph *graph, const struct bounds *bounds, struct budget budget,
            uint64_t seed, int threads, int32_t *part);

#endif
