/* Guides: mappings by the ordinary mapper of simpler problems that resemble a job with needs. Each
 * fills wanted[v] with a host, where the ranks may not quite fit. `packing` holds some packing of
 * all ranks, which tells how much of each host to use. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_GUIDE_H
#define MAPCTL_CORE_PLACE_NEEDS_GUIDE_H

#include "core/map/problem.h"
#include "core/place/needs/packing.h"

struct guidance {
    const struct packing *packing;
    const struct strategy *strategy;
    const struct map_problem *problem;
};

/* Minds the ranks' cores alone. Also fills anchor[v] with a logical core of that host. */
int guide_by_cores(const struct guidance *guidance, int32_t *wanted, int32_t *anchor,
                   struct error *err);

/* Minds only how many ranks each host has. */
int guide_by_counts(const struct guidance *guidance, int32_t *wanted, struct error *err);

/* Maps each run of like ranks onto the places that it has, blind to its traffic with other ranks.
 * This one always fits. */
int guide_by_runs(const struct guidance *guidance, int32_t *wanted, struct error *err);

/* Moves whole hosts' worth of ranks, and whole switches' where it can, so that ranks that only some
 * hosts admit want one of those and keep their neighbours. Returns how many hosts it moved, or -1.
 */
int32_t guide_align(const struct packing *packing, int32_t *wanted, struct error *err);

#endif
