/* An objective for the annealer that minds the traffic on each part's link as well as the cost. */
#ifndef MAPCTL_CORE_MAP_BOTTLENECK_LINKS_H
#define MAPCTL_CORE_MAP_BOTTLENECK_LINKS_H

#include "core/cut/anneal.h"

/* For one run of anneal() on `part`. The prices of all links add up to `stress` times that of the
 * cost. Returns false when memory runs out; close *out either way. */
bool links_open(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                double stress, struct objective_hooks *out);
void links_close(struct objective_hooks *objective);

#endif
