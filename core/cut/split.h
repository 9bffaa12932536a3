/* A first partition, by recursive bisection. */
#ifndef MAPCTL_CORE_CUT_SPLIT_H
#define MAPCTL_CORE_CUT_SPLIT_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

enum { SPLIT_STARTS = 3 };

/* Uses the first `parts` parts of the bounds, whose bounds it keeps as well as bisect() does. */
bool split(const struct cut_graph *graph, const struct bounds *bounds, int32_t parts, int starts,
           struct rng *rng, int32_t *part);

#endif
