/* A first partition that grows all parts at once from seeds. Unlike recursive bisection, it can
 * start from the fixed vertices, and leaves each part in one piece. */
#ifndef MAPCTL_CORE_CUT_GROW_H
#define MAPCTL_CORE_CUT_GROW_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

/* The loads are only roughly even. */
bool grow_parts(const struct cut_graph *graph, const struct bounds *bounds, struct rng *rng,
                int32_t *part);

#endif
