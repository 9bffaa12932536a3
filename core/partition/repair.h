/* Brings a partition within its constraints, at little cost in cut. All of these return false when
 * memory runs out. */
#ifndef MAPCTL_CORE_PARTITION_REPAIR_H
#define MAPCTL_CORE_PARTITION_REPAIR_H

#include "core/partition/state.h"

/* Gives each empty cluster a vertex. There are at least as many vertices as clusters. */
bool fill_empty_clusters(const struct graph *graph, int32_t parts, int32_t *part);

/* Empties no cluster. Sets *fault to 0 if every constraint holds afterwards, as it always does
 * without loads and without `connected`; else to more, the further the clusters are from that. */
bool partition_repair(const struct partition_problem *problem, const struct load_bounds *bounds,
                      int32_t *part, uint64_t seed, double *fault);

/* Fills *err with the constraint that the partition breaks most. Returns -1. */
int repair_refusal(const struct partition_problem *problem, const struct load_bounds *bounds,
                   int32_t *part, struct error *err);

/* The phases of partition_repair(). The first passes load along chains of neighbouring clusters;
 * the second moves and swaps single vertices between any two. */
bool repair_by_chains(struct partition_state *state, uint64_t seed);
bool repair_by_trades(struct partition_state *state);

#endif
