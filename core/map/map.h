/* Places ranks in the slots of a tree so that heavy traffic stays close. */
#ifndef MAPCTL_CORE_MAP_MAP_H
#define MAPCTL_CORE_MAP_MAP_H

#include "core/search.h"
#include "core/tree.h"

struct map_problem {
    const struct graph *graph;
    const struct tree *tree; /* has at least as many slots as the graph has ranks */
    /* The tree's level whose groups are hosts, or -1 if all slots are on one host. */
    int host_level;
    struct search search;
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
 * slot v) when that costs no more. */
int map_ranks(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
              struct error *err);

#endif
