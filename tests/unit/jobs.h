/* Small random machines and constraints, for the tests of placements. */
#ifndef MAPCTL_TESTS_UNIT_JOBS_H
#define MAPCTL_TESTS_UNIT_JOBS_H

#include "core/place/plan.h"
#include "tests/unit/unit.h"

/* The most that there are. */
enum { HOSTS = 5, CORES = 14, THREADS = 3, GPUS = 3, RANKS = 48 };

static inline bool one_in(struct rng *rng, int32_t odds) {
    return rng_below(rng, odds) == 0;
}

/* Unlike hosts a, b, ..., whose switches take them out of the allocation's order. Thread t of core
 * c is CPU t x CORES + c. Some cores are barred, some hosts grant few tasks, and the granted GPUs
 * have gaps in their numbers. A host has up to 8 GiB of memory, or none that is known. */
struct machine random_machine(struct rng *rng, bool hybrid);

/* Without needs. */
struct constraints random_constraints(struct rng *rng);

#endif
