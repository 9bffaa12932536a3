/* A multilevel pass that branches on its way down: a small graph is cheap to cut several times, and
 * only the best try is carried up. Luck on the coarse levels decides most where parts are few. */
#ifndef MAPCTL_CORE_CUT_BRANCH_H
#define MAPCTL_CORE_CUT_BRANCH_H

#include "core/cut/bounds.h"

struct branching {
    double tries;  /* on the finest level; a fraction carries over to the next */
    double growth; /* a level that is x times smaller gets x^growth times the tries */
    int sweeps;    /* of annealing on each level */
};

/* The result keeps the bounds if balance() can make it. */
bool branch(const struct cut_graph *graph, const struct bounds *bounds, struct branching branching,
            uint64_t seed, int threads, int32_t *part);

#endif
