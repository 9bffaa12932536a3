/* What a multilevel pass does to improve the partition on each level. */
#ifndef MAPCTL_CORE_CUT_REFINE_H
#define MAPCTL_CORE_CUT_REFINE_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"
#include "core/cut/contest.h"
#include "core/cut/recipe.h"

/* Where a level lies in its pass. A graph that was not coarsened is the coarsest, and not coarse.
 */
struct depth {
    bool coarse, coarsest;
};

/* Changes the candidate's partition and prices, and leaves its fault and score. */
bool refine_level(const struct cut_graph *graph, const struct bounds *bounds,
                  const struct recipe *recipe, struct depth depth, struct rng *rng,
                  struct candidate *candidate);

#endif
