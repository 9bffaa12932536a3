/* Brings parts within their bounds along the cheapest chains of moves. */
#ifndef MAPCTL_CORE_CUT_BALANCE_H
#define MAPCTL_CORE_CUT_BALANCE_H

#include "core/cut/bounds.h"

/* `price` is as anneal() left it, or zeros. *balanced says whether all bounds hold; they do
 * whenever they can and all sizes are 1. */
bool balance(const struct cut_graph *graph, const struct bounds *bounds, const float *price,
             int32_t *part, bool *balanced);

#endif
