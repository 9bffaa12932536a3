/* Places ranks in the slots of a tree so that heavy traffic stays close. */
#ifndef MAPCTL_CORE_MAP_MAP_H
#define MAPCTL_CORE_MAP_MAP_H

#include "core/base/search.h"
#include "core/machine/tree.h"

enum objective {
    OBJECTIVE_COST,
    OBJECTIVE_BOTTLENECK, /* first the most traffic that leaves any one host, then the cost */
};

struct map_problem {
    const struct graph *graph;
    const struct tree *tree; /* has at least as many slots as the graph has ranks */
    /* The tree's level whose groups are hosts, or -1 if all slots are on one host. */
    int host_level;
    struct search search;
    /* The rest may be zero. It is for map_ranks(): a strategy's `run` does not look at it. */
    enum objective objective;
    const int32_t *cluster; /* of each rank, below `clusters`: the ranks to keep together */
    int32_t clusters;
    const struct notes *notes;
};

struct strategy {
    const char *name, *summary;
    /* Gives every rank v a slot[v] of its own. */
    int (*run)(const struct map_problem *problem, int32_t *slot, struct error *err);
    bool baseline; /* there to compare with: it may cost more than the default order */
};

/* The index-th row of the table, `auto` first; NULL past the last. */
const struct strategy *strategy_at(size_t index);

/* Runs a strategy. Unless it is a baseline, its result gives way to the default order (rank v in
 * slot v) when that costs no more, and the objective and clusters apply. Keeping clusters together
 * outranks the default order. */
int map_ranks(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
              struct error *err);

/* Copies `other` over `slot` unless it costs more. */
void map_keep_cheaper(const struct map_problem *problem, const int32_t *other, int32_t *slot);

#endif
