/* Finds the stencil that comes closest to a graph. */
#ifndef MAPCTL_CORE_PATTERN_FIT_H
#define MAPCTL_CORE_PATTERN_FIT_H

#include "core/pattern/pattern.h"

/* Tries grids of up to four dimensions whose ranks are numbered along the axes. Fills a prepared
 * stencil, and *misfit with the sum of the differences over all pairs, as a share of the graph's
 * traffic. Returns 1, or 0 if no grid comes near, or -1. */
int stencil_fit(const struct graph *graph, struct pattern *stencil, double *misfit,
                struct error *err);

#endif
