/* What every part of the mapper works on. A slot is the place of one rank: a leaf of the tree. */
#ifndef MAPCTL_CORE_MAP_PROBLEM_H
#define MAPCTL_CORE_MAP_PROBLEM_H

#include "core/base/search.h"
#include "core/machine/tree.h"

enum objective {
    OBJECTIVE_COST,
    OBJECTIVE_BOTTLENECK, /* first the most traffic that leaves any one host, then the cost */
    OBJECTIVE_TIME,       /* needs the network's links; on a bare tree it is the cost */
};

struct map_problem {
    const struct graph *graph;
    const struct tree *tree; /* has at least as many slots as the graph has ranks */
    /* The tree's level whose groups are hosts, or -1 if all slots are on one host. */
    int host_level;
    struct search search;

    /* The rest may be zero. */
    enum objective objective;
    const int32_t *cluster; /* of each rank, below `clusters`: the ranks to keep together */
    int32_t clusters;
    const struct notes *notes;
    const int32_t *default_order; /* each rank's slot if nobody maps; NULL for rank v in slot v */
    bool until_expired; /* no search follows this one, so a strong one may use all the time */
    bool *settled;      /* gets whether the top cut was a structure that needed no search */

    /* Set by map_in_rounds(). */
    const int32_t *best; /* the mapping that earlier rounds found, or NULL */
    int strong_rounds;   /* before this one */
};

struct strategy {
    const char *name, *summary;
    /* Gives every rank v a slot[v] of its own. Minds neither objective nor clusters. */
    int (*run)(const struct map_problem *problem, int32_t *slot, struct error *err);
    bool baseline;       /* there to compare with: it may cost more than the default order */
    bool randomised;     /* more work, or another seed, may find a cheaper mapping */
    int32_t exact_up_to; /* so many ranks: then nothing can */
    /* If `run` refuses some graphs: what maps the pieces of a graph, which may be any. */
    int (*run_on_pieces)(const struct map_problem *problem, int32_t *slot, struct error *err);
};

static inline struct strategy strategy_for_pieces(const struct strategy *strategy) {
    struct strategy general = *strategy;
    if (strategy->run_on_pieces) general.run = strategy->run_on_pieces;
    return general;
}

/* Copies `other` over `slot` unless it costs more, by the original weights. */
void map_keep_cheaper(const struct map_problem *problem, const int32_t *other, int32_t *slot);

void map_default_order(const struct map_problem *problem, int32_t *slot);

/* The strategy's mapping, unless the default order or problem->best costs no more. */
int map_by_cost(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
                struct error *err);

/* A problem with the same search, and nothing else of the first. It reports no progress. */
struct map_problem map_subproblem(const struct map_problem *problem, const struct graph *graph,
                                  const struct tree *tree);

/* Whether no slot is out of range or taken twice. For invariants; true if memory runs out. */
bool map_is_valid(const struct map_problem *problem, const int32_t *slot);

#endif
