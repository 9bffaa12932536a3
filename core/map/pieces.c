#include "core/map/pieces.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"

struct pieces {
    struct strategy strategy;
    struct map_problem problem;
    const struct members *ranks, *slots;
    int32_t *slot;
};

/* Whether all pairs of some ascending slots are equally far apart, so that any mapping will do. */
static bool all_alike(const struct tree *tree, const int32_t *slots, int32_t count) {
    const int widest = tree_parting(tree, slots[0], slots[count - 1]);
    for (int32_t i = 1; i < count; i++)
        if (tree_parting(tree, slots[i - 1], slots[i]) != widest) return false;
    return true;
}

static bool map_piece(void *context, size_t piece, int worker) {
    (void)worker;
    const struct pieces *job = context;
    const int32_t *ranks = job->ranks->vertex + job->ranks->first[piece];
    const int32_t *slots = job->slots->vertex + job->slots->first[piece];
    const int32_t n = members_count(job->ranks, (int32_t)piece);
    const int32_t count = members_count(job->slots, (int32_t)piece);
    if (n == 0 || all_alike(job->problem.tree, slots, count)) {
        for (int32_t i = 0; i < n; i++) job->slot[ranks[i]] = slots[i];
        return true;
    }
    struct error err;
    struct graph graph = {0};
    struct tree tree = {0};
    const struct map_problem part = map_subproblem(&job->problem, &graph, &tree);
    int32_t *slot = array_new(n, sizeof *slot);
    const bool ok = slot && graph_induce(job->problem.graph, ranks, n, &graph, &err) == 0 &&
                    tree_select(job->problem.tree, slots, count, &tree, &err) == 0 &&
                    (job->strategy.baseline ? job->strategy.run(&part, slot, &err)
                                            : map_by_cost(&job->strategy, &part, slot, &err)) == 0;
    for (int32_t i = 0; i < n && ok; i++) job->slot[ranks[i]] = slots[slot[i]];
    graph_free(&graph);
    tree_free(&tree);
    free(slot);
    return ok;
}

int map_pieces(const struct strategy *strategy, const struct map_problem *problem,
               const struct members *ranks, const struct members *slots, int32_t pieces,
               int32_t *slot, struct error *err) {
    struct pieces job = {strategy_for_pieces(strategy), *problem, ranks, slots, slot};
    const int threads = problem->search.threads;
    job.problem.search.threads = pieces < threads ? threads / pieces : 1;
    /* A strategy that takes any graph fails only for want of memory. */
    return parallel_for(threads, pieces, map_piece, &job) ? 0 : error_memory(err);
}
