/* Multisection from mappings that are known already. */
#ifndef MAPCTL_CORE_MAP_MULTISECTION_H
#define MAPCTL_CORE_MAP_MULTISECTION_H

#include "core/map/descent.h"

struct start {
    int32_t *slot; /* NULL for a start that does not apply */
    long double cost;
    long double main_cost; /* the part of it that the cuts down to the main level decide */
};

/* Fills in the costs of a start whose slots are set. */
void start_measure(const struct map_problem *problem, struct start *start);

/* Ends at no higher cost than any of the starts, of which one at least applies. Reorders them.
 * Returns false when memory runs out. */
bool multisection_from(const struct descent *descent, struct start *starts, int count,
                       int32_t *slot);

#endif
