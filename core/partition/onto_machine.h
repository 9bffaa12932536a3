/* A partition for a machine comes from the mapper, which cuts level by level from the top. */
#ifndef MAPCTL_CORE_PARTITION_ONTO_MACHINE_H
#define MAPCTL_CORE_PARTITION_ONTO_MACHINE_H

#include "core/partition/load_bounds.h"

/* The mapper knows one kind of load and no other constraint. *finished says whether that was all
 * there is to keep, and it did; else `part` is a start for the engine. */
int cut_onto_machine(const struct partition_problem *problem, const struct load_bounds *loads,
                     int32_t *part, bool *finished, struct error *err);

#endif
