/* A lower bound on a cut, from traffic that has to spread beyond any one group. */
#ifndef MAPCTL_CORE_SCORE_SPREAD_H
#define MAPCTL_CORE_SCORE_SPREAD_H

#include "core/graph/graph.h"

/* Sets *cut to a weight that every division into groups of at most `room` vertices cuts. The search
 * looks at about `steps` edges, so larger graphs get a weaker bound. Returns false when memory runs
 * out. */
bool cut_by_spreading(const struct graph *graph, int32_t room, int64_t steps, double *cut);

#endif
