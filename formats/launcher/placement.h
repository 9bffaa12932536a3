/* Where every rank runs, in the terms that launchers use. */
#ifndef MAPCTL_FORMATS_LAUNCHER_PLACEMENT_H
#define MAPCTL_FORMATS_LAUNCHER_PLACEMENT_H

#include <stdio.h>

#include "core/place/plan.h"

/* Borrows the plan and owns the rest; {0} may be freed. */
struct placement {
    const struct plan *plan;
    int32_t *slot; /* of each rank, for the caller to fill */
    struct amount cost, default_cost;
    bool estimated; /* the costs are estimates */

    /* Scratch space for the lists below: each lasts until the next is made. */
    int32_t *numbers;
    char *text;
};

int placement_new(const struct plan *plan, struct placement *placement, struct error *err);
void placement_free(struct placement *placement);

static inline const struct binding *placement_binding(const struct placement *placement,
                                                      int32_t rank) {
    return &placement->plan->bindings[placement->slot[rank]];
}

static inline const struct host *placement_host(const struct placement *placement, int32_t rank) {
    return &placement->plan->machine->hosts[plan_host_of(placement->plan, placement->slot[rank])];
}

static inline const struct host_kind *placement_kind(const struct placement *placement,
                                                     int32_t rank) {
    return &placement->plan->machine->kinds[placement_host(placement, rank)->kind];
}

/* Ascending. */
struct id_list {
    const int32_t *items;
    int32_t count;
};

/* A rank's logical cores on its host, and the OS numbers of its hardware threads. */
struct id_list placement_cores(const struct placement *placement, int32_t rank);
struct id_list placement_cpus(const struct placement *placement, int32_t rank);

/* Its GPUs, as indices into those of its kind of host. */
struct id_list placement_gpus(const struct placement *placement, int32_t rank);

/* As in "0-3,8". */
const char *placement_ranges(const struct placement *placement, struct id_list numbers,
                             char separator);

/* "nvidia", "amd" or "intel" for an enum gpu_vendor; NULL past the last. */
const char *gpu_vendor_name(size_t vendor);

#endif
