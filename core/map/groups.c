#include "core/map/groups.h"

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/map/strategies.h"

int map_onto(const struct strategy *strategy, const struct map_problem *problem,
             const struct graph *graph, const int32_t *slots, int32_t count, int32_t *slot,
             struct error *err) {
    struct tree tree;
    if (tree_select(problem->tree, slots, count, &tree, err) < 0) return -1;
    struct map_problem part = {
        .graph = graph, .tree = &tree, .host_level = -1, .search = problem->search};
    part.search.progress = NULL;
    if (strategy->run == map_grid) strategy = strategy_at(0);
    const bool all_alike = tree.depth == 0 || tree.level[0].count == count;
    const int rc = all_alike ? map_packed(&part, slot, err) : map_ranks(strategy, &part, slot, err);
    for (int32_t v = 0; v < graph->n && rc == 0; v++) slot[v] = slots[slot[v]];
    tree_free(&tree);
    return rc;
}

struct work {
    const struct strategy *strategy;
    struct map_problem problem;
    const struct members *ranks, *slots;
    int32_t *slot;
};

static bool map_group(void *context, size_t group, int worker) {
    (void)worker;
    const struct work *w = context;
    const int32_t *ranks = w->ranks->vertex + w->ranks->first[group];
    const int32_t *slots = w->slots->vertex + w->slots->first[group];
    const int32_t n = members_count(w->ranks, (int32_t)group);
    if (n == 0) return true;
    struct error err;
    struct graph graph = {0};
    int32_t *slot = array_new(n, sizeof *slot);
    const bool ok = slot && graph_induce(w->problem.graph, ranks, n, &graph, &err) == 0 &&
                    map_onto(w->strategy, &w->problem, &graph, slots,
                             members_count(w->slots, (int32_t)group), slot, &err) == 0;
    for (int32_t i = 0; i < n && ok; i++) w->slot[ranks[i]] = slot[i];
    graph_free(&graph);
    free(slot);
    return ok;
}

int map_groups(const struct strategy *strategy, const struct map_problem *problem,
               const struct members *ranks, const struct members *slots, int32_t groups,
               int32_t *slot, struct error *err) {
    struct work work = {strategy, *problem, ranks, slots, slot};
    const int threads = problem->search.threads;
    work.problem.search.threads = groups < threads ? threads / groups : 1;
    return parallel_for(threads, groups, map_group, &work) ? 0 : error_memory(err);
}
