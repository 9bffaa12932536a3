/* How one multilevel pass goes about its work. */
#ifndef MAPCTL_CORE_CUT_RECIPE_H
#define MAPCTL_CORE_CUT_RECIPE_H

#include <stdbool.h>
#include <stdint.h>

struct recipe {
    int sweeps; /* of annealing on each level; with two parts, 0 for passes of single moves alone */
    double flows; /* the share of the vertices that flow_refine() may look at; 0 for none */
    /* A small graph is cheap to cut several times, and luck there decides much. So a level that is
     * x times smaller than the finest gets x^branching tries, of which the best is carried up. */
    double branching;
    /* Without a start, the cut is new and begins on the first `parts` parts; on all if that is 0.
     * Coarsening keeps the borders of a start and of its mate, so that the search can take over
     * whichever are better. The result may still cost more than the start. */
    int32_t parts;
    const int32_t *start, *mate;
    /* Coarsens only to a few hundred vertices of even size, which annealing melts. That suits
     * graphs with hubs, where large coarse vertices hide the best cut. */
    bool shallow;
    /* The first try on each level coarsens without chance, which turns a regular grid into boxes,
     * whose borders are flat from the start. */
    bool orderly;
    bool polish;   /* works longer on the finest level */
    bool optional; /* when time is up it may withdraw, rather than hurry to a result */
};

#endif
