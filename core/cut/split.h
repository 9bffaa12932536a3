/* A first partition, by recursive bisection. */
#ifndef MAPCTL_CORE_CUT_SPLIT_H
#define MAPCTL_CORE_CUT_SPLIT_H

#include "core/base/rng.h"
#include "core/cut/goal.h"

enum { SPLIT_STARTS = 3 };

/* Uses the first `parts` parts of the goal, whose bounds it keeps as well as bisect() does. */
bool split(const struct cut_graph *graph, const struct goal *goal, int32_t parts, int starts,
           struct rng *rng, int32_t *part);

#endif
