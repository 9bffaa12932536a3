/* Improves a cut in two by Fiduccia and Mattheyses's passes of single moves. */
#ifndef MAPCTL_CORE_CUT_BISECTION_H
#define MAPCTL_CORE_CUT_BISECTION_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

/* Keeps the bounds on the first kind of size, or comes nearer to them: it meets them where all
 * sizes are 1. With `starts`, it ignores what `side` holds, and keeps the best of so many new cuts;
 * no vertex may be fixed then. The graph is not empty. */
bool bisection_improve(const struct cut_graph *graph, const struct bounds *bounds, bool coarse,
                       int starts, struct rng *rng, int32_t *side);

#endif
