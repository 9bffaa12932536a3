/* Why a problem has no partition, in the numbers at fault. */
#ifndef MAPCTL_CORE_PARTITION_REFUSALS_H
#define MAPCTL_CORE_PARTITION_REFUSALS_H

#include "core/partition/load_bounds.h"

/* Finds the contradictions that take no search. Returns 0 if there is none. */
int refuse_contradictions(const struct partition_problem *problem, const struct load_bounds *bounds,
                          struct error *err);

/* Fills *err with the constraint that the best partition found breaks most. Returns -1. */
int refuse_partition(const struct partition_problem *problem, const struct load_bounds *bounds,
                     const int32_t *part, struct error *err);

#endif
