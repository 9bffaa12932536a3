/* A quick test of whether a search could improve a cut at all. */
#ifndef MAPCTL_CORE_MAP_PROBE_H
#define MAPCTL_CORE_MAP_PROBE_H

#include "core/cut/evolve.h"

/* Sets *settled if `part`, which keeps the bounds, is a structure that annealing will not better,
 * such as a perfect tiling. Otherwise it may have improved it. Returns false when memory runs out.
 */
bool probe_cut(const struct cut_graph *graph, const struct bounds *bounds,
               struct cut_request request, int32_t *part, bool *settled);

#endif
