/* One multilevel pass: coarsen, then anneal each level on the way back, then balance. */
#ifndef MAPCTL_CORE_CUT_CYCLE_H
#define MAPCTL_CORE_CUT_CYCLE_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

/* A partition with its bounds_score(), which is INFINITY if it breaks a bound or time ran out. */
struct candidate {
    int32_t *part;
    double score;
};

/* Both fill *out, whose array the caller provides. Time grows with `sweeps`. */

/* From nothing, starting out on the bounds's first `parts` parts. */
bool cycle_fresh(const struct cut_graph *graph, const struct bounds *bounds, int32_t parts,
                 int sweeps, struct rng *rng, struct candidate *out);

/* From `start`, and perhaps to a higher cost. Coarsening keeps the borders of `mate` too, unless
 * that is NULL, so that the search can take over whichever of them are better. */
bool cycle_from(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *start,
                const int32_t *mate, int sweeps, struct rng *rng, struct candidate *out);

#endif
