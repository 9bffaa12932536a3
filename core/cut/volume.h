/* The communication volume of a graph's nets as the cost. Edges to anchors still cost their
 * weight. */
#ifndef MAPCTL_CORE_CUT_VOLUME_H
#define MAPCTL_CORE_CUT_VOLUME_H

#include "core/cut/anneal.h"

bool volume_cost(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *part,
                 double *cost);

/* As anneal(), for that cost. */
bool volume_anneal(const struct cut_graph *graph, const struct bounds *bounds,
                   struct schedule schedule, struct rng *rng, float *price, int32_t *part);

#endif
