/* How many ranks each host may take. */
#ifndef MAPCTL_CORE_PLACE_QUOTA_H
#define MAPCTL_CORE_PLACE_QUOTA_H

#include "core/place/plan.h"

/* Owns its arrays; {0} may be freed. */
struct quota {
    int32_t *bindings; /* by kind of host, without sharing */
    int32_t *ranks;    /* by host; they sum to at least the job's */
    int32_t copies;    /* the most ranks on one binding */
};

/* Reads the plan's machine, constraints and ranks. Call quota_free() either way. */
int quota_build(const struct plan *plan, struct quota *quota, struct error *err);
void quota_free(struct quota *quota);

#endif
