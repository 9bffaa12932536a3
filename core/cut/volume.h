/* The communication volume as the cost: a vertex is sent once to each other part that has a
 * neighbour of it, however many edges lead there. Edges to anchors still cost their weight. */
#ifndef MAPCTL_CORE_CUT_VOLUME_H
#define MAPCTL_CORE_CUT_VOLUME_H

#include "core/cut/anneal.h"

bool volume_cost(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                 double *cost);

/* Makes the objective for one call of anneal() on `part`. Close it either way. */
bool volume_open(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                 struct objective_hooks *out);
void volume_close(struct objective_hooks *objective);

#endif
