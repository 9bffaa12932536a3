/* A problem's imbalance and shares as the loads that each cluster may hold. */
#ifndef MAPCTL_CORE_PARTITION_LOAD_BOUNDS_H
#define MAPCTL_CORE_PARTITION_LOAD_BOUNDS_H

#include "core/partition/partition.h"

/* Owns its arrays; {0} may be freed. */
struct load_bounds {
    int32_t parts, kinds;
    int64_t *total;        /* of each kind of load */
    int64_t *least, *most; /* kinds x parts: see load_bounds_at() */
};

int load_bounds_build(const struct partition_problem *problem, struct load_bounds *out,
                      struct error *err);
void load_bounds_free(struct load_bounds *bounds);

/* The bounds would let a few of many clusters shrink to one vertex. So a search aims to take a
 * cluster only `underfill` times as far below its share as it may go above. */
int64_t least_wanted(const struct partition_problem *problem, const struct load_bounds *bounds,
                     int32_t p, int32_t kind, int underfill);

static inline size_t load_bounds_at(const struct load_bounds *bounds, int32_t p, int32_t kind) {
    return (size_t)kind * bounds->parts + p;
}

/* Several kinds of load are summed as fractions of their totals: this is what a unit of one adds.
 */
static inline double load_bounds_unit(const struct load_bounds *bounds, int32_t kind) {
    const double summed_total = 0x1p32;
    return bounds->total[kind] ? summed_total / (double)bounds->total[kind] : 0;
}

#endif
