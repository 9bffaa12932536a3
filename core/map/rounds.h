/* A search as a series of rounds, each of which can only improve on those before. */
#ifndef MAPCTL_CORE_MAP_ROUNDS_H
#define MAPCTL_CORE_MAP_ROUNDS_H

#include "core/map/problem.h"

/* Fills `slot` with a mapping that is no worse than problem->best, by whatever it lowers. Only a
 * round of strong effort may build on that mapping: the others have to find what they would find
 * without a time limit. */
typedef int map_round(const void *context, const struct map_problem *problem, int32_t *slot,
                      struct error *err);

/* Under a time limit a fast round goes first, to have a good mapping early. A strong search begins
 * with a round of default effort and the same seed, so it never ends worse. With `until_expired`
 * and a time limit, strong rounds then follow each other until the time is up. */
int map_in_rounds(const struct map_problem *problem, map_round *round, const void *context,
                  int32_t *slot, struct error *err);

/* map_by_cost() in rounds, where more than one can help. */
int map_by_cost_in_rounds(const struct strategy *strategy, const struct map_problem *problem,
                          int32_t *slot, struct error *err);

#endif
