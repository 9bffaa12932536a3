/* A first partition, by recursive bisection. */
#ifndef MAPCTL_CORE_CUT_SPLIT_H
#define MAPCTL_CORE_CUT_SPLIT_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

/* Cuts a graph of at least one vertex into the two parts of `bounds`, within them or nearly. */
typedef bool bisector(const void *context, const struct cut_graph *graph,
                      const struct bounds *bounds, struct rng *rng, int32_t *side);

/* Uses the first `parts` parts of the bounds, and keeps to them as well as `bisect` does. It knows
 * nothing of fixed vertices and connected parts. */
bool split(const struct cut_graph *graph, const struct bounds *bounds, int32_t parts,
           bisector *bisect, const void *context, struct rng *rng, int32_t *part);

#endif
