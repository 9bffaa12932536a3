/* Cuts in two: multilevel, with Fiduccia and Mattheyses's passes of single moves. */
#ifndef MAPCTL_CORE_CUT_BISECT_H
#define MAPCTL_CORE_CUT_BISECT_H

#include "core/base/rng.h"
#include "core/cut/cut_graph.h"

/* Sets side[v] to 0 or 1, so that the size of side 0 is between `least` and `most`: exactly so
 * where all sizes are 1, else nearly. Tries `starts` cuts of the coarsest graph. */
bool bisect(const struct cut_graph *graph, int64_t least, int64_t most, int starts, struct rng *rng,
            int32_t *side);

#endif
