/* Cuts a host into the places of single ranks, and chooses among such places. */
#ifndef MAPCTL_CORE_PLACE_BINDINGS_H
#define MAPCTL_CORE_PLACE_BINDINGS_H

#include "core/machine/host_kind.h"
#include "core/place/constraints.h"

enum { TIER_CERTAIN = -1 };

/* The place of one rank. */
struct binding {
    int32_t core;   /* its first core, as a slot of the tree in hand: distances count from here */
    int32_t cores;  /* where all its logical cores begin in the plan's `cores` */
    int16_t thread; /* which hardware thread of the core; -1 for all */
    int16_t gpu;    /* of its host; -1 for none */
    int32_t tier;   /* bindings of a lower tier are taken first */
};

static inline bool bindings_overlap(const struct binding *a, const struct binding *b) {
    return a->core == b->core && a->thread == b->thread;
}

/* How many ranks fit on such a host without sharing. */
int32_t bindings_count(const struct host_kind *kind, const struct constraints *constraints);

/* Writes each of those bindings `copies` times, by ascending core, and their logical cores from
 * cores[first] on. Only the last copy is in doubt: the others are of TIER_CERTAIN. */
int bindings_carve(const struct host_kind *kind, const struct constraints *constraints,
                   int32_t copies, struct binding *bindings, int32_t *cores, int32_t first,
                   struct error *err);

/* Deals the host's GPUs to those bindings in rounds, each GPU taking the nearest binding that is
 * left. The round becomes the binding's tier, so that any choice shares the GPUs evenly. */
void bindings_deal_gpus(const struct host_kind *kind, int32_t copies, struct binding *bindings,
                        int32_t count, const int32_t *cores, int32_t width);

/* Keeps `keep` bindings, lowest tier first and within a tier as `fill` says, and returns how many
 * are left. That is more than `keep` only if `spare` is set and the lowest tier alone has more.
 * To pack, the bindings may be in any order, and the first are preferred. */
int32_t bindings_choose(const struct tree *tree, struct binding *bindings, int32_t count,
                        int32_t keep, enum fill fill, bool spare);

#endif
