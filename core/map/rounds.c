#include "core/map/rounds.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/base/rng.h"

/* Whether every pair is as close as any two slots can be. */
static bool is_perfect(const struct map_problem *problem, const int32_t *slot) {
    const struct tree *tree = problem->tree;
    if (tree->depth == 0) return true;
    const struct level *last = &tree->level[tree->depth - 1];
    const double least = last->count == tree->leaves ? last->distance : 0;
    struct amount traffic[MAX_LEVELS + 1];
    tree_traffic(tree, problem->graph, slot, traffic);
    for (int l = 0; l < tree->depth; l++)
        if (tree->level[l].distance > least && amount_value(traffic[l]) > 0) return false;
    return true;
}

/* Turns the problem of one round into that of the next. Returns false if there is none. */
static bool advance(const struct map_problem *whole, struct map_problem *round) {
    struct search *search = &round->search;
    if (search_expired(search)) return false;
    if (search->effort == EFFORT_STRONG) {
        if (!whole->until_expired || !search->expired || is_perfect(whole, round->best))
            return false;
        round->strong_rounds++;
    } else if (search->effort == whole->search.effort) {
        return false;
    } else {
        search->effort = search->effort == EFFORT_FAST ? EFFORT_DEFAULT : EFFORT_STRONG;
    }
    if (search->effort == EFFORT_STRONG)
        search->seed = rng_stream(whole->search.seed, round->strong_rounds).state;
    return true;
}

int map_in_rounds(const struct map_problem *problem, map_round *round, const void *context,
                  int32_t *slot, struct error *err) {
    const size_t n = problem->graph->n;
    int32_t *best = array_new(n, sizeof *best);
    if (!best) return error_memory(err);
    struct map_problem next = *problem;
    if (problem->search.effort == EFFORT_STRONG) next.search.effort = EFFORT_DEFAULT;
    if (problem->search.expired) next.search.effort = EFFORT_FAST;
    int rc;
    do {
        rc = round(context, &next, slot, err);
        next.best = memcpy(best, slot, n * sizeof *best);
    } while (rc == 0 && advance(problem, &next));
    free(best);
    return rc;
}

static int cost_round(const void *strategy, const struct map_problem *problem, int32_t *slot,
                      struct error *err) {
    return map_by_cost(strategy, problem, slot, err);
}

int map_by_cost_in_rounds(const struct strategy *strategy, const struct map_problem *problem,
                          int32_t *slot, struct error *err) {
    if (!strategy->randomised || problem->graph->n <= strategy->exact_up_to)
        return map_by_cost(strategy, problem, slot, err);
    return map_in_rounds(problem, cost_round, strategy, slot, err);
}
