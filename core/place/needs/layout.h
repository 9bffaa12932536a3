/* Gives packed ranks their cores and GPUs inside their hosts. */
#ifndef MAPCTL_CORE_PLACE_NEEDS_LAYOUT_H
#define MAPCTL_CORE_PLACE_NEEDS_LAYOUT_H

#include "core/map/problem.h"
#include "core/place/bindings.h"
#include "core/place/needs/packing.h"

enum { NO_ANCHOR = -1 };

/* Borrows its arrays. */
struct layout {
    struct binding *bindings; /* by rank; the caller sets `cores`, where a rank's numbers go */
    int32_t *numbers;         /* for each rank its logical cores, and then its GPUs */
    bool shared;              /* some ranks are on the same CPUs */
};

/* Each rank's cores lie in the smallest cache or NUMA domain that has so many free, next to its
 * GPUs or else to the logical core anchor[v]. Without anchors, the ranks lie in their order. Ranks
 * that share cores are evened out by the loads of `graph`, which may be NULL. */
int layout_carve(const struct packing *packing, const int32_t *anchor, const struct graph *graph,
                 struct layout *layout, struct error *err);

/* Gives the `count` ranks of one host the GPUs nearest to their cores. */
void layout_deal_gpus(const struct packing *packing, const int32_t *ranks, int32_t count,
                      struct layout *layout);

/* Lowers the cost by trading the bindings of ranks that match, inside each host. */
int layout_improve(const struct packing *packing, const struct strategy *strategy,
                   const struct map_problem *problem, struct layout *layout, struct error *err);

/* How far a GPU is from a logical core: 0 if it is near, else the levels to climb. */
int gpu_remoteness(const struct host_kind *kind, int32_t gpu, int32_t core);

#endif
