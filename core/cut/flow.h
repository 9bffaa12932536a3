/* Refinement by maximum flows. Single moves see only what lies a few steps away. A flow finds the
 * best of all borders within a corridor around the present one, however far they stray from it. */
#ifndef MAPCTL_CORE_CUT_FLOW_H
#define MAPCTL_CORE_CUT_FLOW_H

#include "core/base/rng.h"
#include "core/cut/bounds.h"

/* Redraws the borders between pairs of parts, in corridors that hold about this `share` of all
 * vertices; where the borders alone are too long for that, it does nothing. It never raises the
 * cost, and a pair that it changes is within its bounds. Nor does it work where parts are
 * connected, sizes are of several kinds. */
bool flow_refine(const struct cut_graph *graph, const struct bounds *bounds, double share,
                 struct rng *rng, int32_t *part);

#endif
