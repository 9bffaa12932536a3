/* The rebalancer: brings parts within their bounds, at little cost. */
#ifndef MAPCTL_CORE_CUT_BALANCE_H
#define MAPCTL_CORE_CUT_BALANCE_H

#include "core/cut/bounds.h"

/* `price` is as anneal() left it, or NULL. *fault is 0 if all constraints hold afterwards, and the
 * higher the further the parts are from that. With sizes of 1 and parts that need not be connected,
 * they hold whenever they can. Fixed vertices must be in their parts, and stay there. The time is
 * about linear, also where there is no solution. */
bool balance(const struct cut_graph *graph, const struct bounds *bounds, const float *price,
             int32_t *part, double *fault);

#endif
