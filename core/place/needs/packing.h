/* Ranks that differ, packed onto hosts: bin packing in cores, GPUs, memory and ranks at once. Which
 * cores of its host a rank gets is settled later, as any free ones will do. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_PACKING_H
#define MAPCTL_CORE_PLACE_NEEDS_PACKING_H

#include "core/machine/machine.h"
#include "core/place/constraints.h"

enum { NO_HOST = -1 };

/* All that one rank takes: its needs, and the constraints where it has none. Where a rank takes a
 * hardware thread, `cores` counts those, here and below. */
struct demand {
    int64_t memory;
    int32_t cores, gpus;
    int32_t host; /* the only one that it may be on, or NO_HOST */
    bool alone;
    bool shares_cores, shares_gpu; /* with other such ranks, if there are too few */
};

/* What a host has. */
struct room {
    int64_t memory;
    int32_t cores, gpus, ranks;
};

/* What the ranks on a host take. Those that may share are only counted. */
struct usage {
    int64_t memory, cores, gpus;
    int32_t ranks, alone, core_sharers, gpu_sharers;
};

/* Borrows the machine and constraints, and owns its arrays; {0} may be freed. */
struct packing {
    const struct machine *machine;
    const struct constraints *constraints;
    int32_t ranks, hosts;
    struct demand *demands; /* by rank */
    int32_t *hardest;       /* the ranks in the order in which to place them; like ones ascend */
    struct room *rooms;     /* by host */
    bool spread, sharing;   /* the hosts' cores are to be used evenly; some ranks may share */

    int32_t *host;        /* by rank; NO_HOST until it is put */
    struct usage *usages; /* by host */

    struct usage *trial; /* scratch by host */
    int32_t *certain;
};

/* With `oversubscribed`, ranks that need no cores of their own may share, and the allocation's
 * tasks are no limit. Refuses needs that contradict each other. Free it either way. */
int packing_new(const struct machine *machine, const struct constraints *constraints, int32_t ranks,
                bool oversubscribed, struct packing *out, struct error *err);
void packing_free(struct packing *packing);

/* Whether two ranks can trade their cores and GPUs, and whether they are alike in all. */
bool demands_match(const struct demand *a, const struct demand *b);
bool demands_equal(const struct demand *a, const struct demand *b);

/* The end of the run of like ranks that begins at hardest[begin]. */
int32_t packing_run_end(const struct packing *packing, int32_t begin);

/* `count` is negative to take ranks away. */
void usage_add(struct usage *usage, const struct demand *demand, int32_t count);

/* A set of these says what a host has too little of. */
enum shortage { SHORT_OF_CORES = 1, SHORT_OF_GPUS = 2, SHORT_OF_MEMORY = 4, SHORT_OF_RANKS = 8 };
unsigned packing_shortage(const struct packing *packing, int32_t host, const struct usage *usage);

/* Whether the host can take such a rank on top of `usage`, or of nothing. */
bool packing_fits(const struct packing *packing, int32_t host, const struct usage *usage,
                  const struct demand *demand);
bool packing_admits(const struct packing *packing, int32_t host, const struct demand *demand);

/* Puts a rank on a host, or on NO_HOST, wherever it was and whether it fits or not. */
void packing_put(struct packing *packing, int32_t rank, int32_t host);
/* The same for all ranks; NULL takes them all off. */
void packing_put_all(struct packing *packing, const int32_t *host);

/* How unevenly ranks are shared out, with the weightiest figure first: the pairs of ranks on one
 * GPU, those on one core, and for a spread job the sum of the squares of the hosts' used cores.
 * All three are convex, so filling the emptiest host first makes them least. */
struct crowding {
    int64_t gpus, cores, spread;
};
int crowding_compare(struct crowding a, struct crowding b);
struct crowding crowding_sum(struct crowding a, struct crowding b, int sign);

static inline bool packing_minds_crowding(const struct packing *packing) {
    return packing->spread || packing->sharing;
}
struct crowding packing_crowding(const struct packing *packing);
/* By how much a host's crowding rises when `count` such ranks come on top of `usage`. */
struct crowding packing_rise(const struct packing *packing, int32_t host, const struct usage *usage,
                             const struct demand *demand, int32_t count);

#endif
