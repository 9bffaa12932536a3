/* Maps pieces of a graph one by one, each onto slots of its own. */
#ifndef MAPCTL_CORE_MAP_PIECES_H
#define MAPCTL_CORE_MAP_PIECES_H

#include "core/base/members.h"
#include "core/map/problem.h"

/* Maps the ranks of each piece onto its slots, which ascend, blind to the traffic between pieces.
 * Ranks in no piece keep their slots. */
int map_pieces(const struct strategy *strategy, const struct map_problem *problem,
               const struct members *ranks, const struct members *slots, int32_t pieces,
               int32_t *slot, struct error *err);

#endif
