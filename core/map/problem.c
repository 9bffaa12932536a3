#include "core/map/problem.h"

#include <string.h>

#include "core/base/invariant.h"
#include "core/base/memory.h"

void map_keep_cheaper(const struct map_problem *problem, const int32_t *other, int32_t *slot) {
    const size_t bytes = problem->graph->n * sizeof *slot;
    if (memcmp(other, slot, bytes) == 0) return;
    struct amount cost[2];
    tree_costs(problem->tree, problem->graph, (const int32_t *[]){other, slot},
               problem->search.threads, cost);
    if (amount_compare(cost[0], cost[1]) <= 0) memcpy(slot, other, bytes);
}

void map_default_order(const struct map_problem *problem, int32_t *slot) {
    for (int32_t v = 0; v < problem->graph->n; v++)
        slot[v] = problem->default_order ? problem->default_order[v] : v;
}

int map_by_cost(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
                struct error *err) {
    if (strategy->run(problem, slot, err) < 0) return -1;
    INVARIANT(map_is_valid(problem, slot));
    if (problem->best) { /* it has met the default order already */
        map_keep_cheaper(problem, problem->best, slot);
        return 0;
    }
    int32_t *order = array_new(problem->graph->n, sizeof *order);
    if (!order) return error_memory(err);
    map_default_order(problem, order);
    map_keep_cheaper(problem, order, slot);
    free(order);
    return 0;
}

struct map_problem map_subproblem(const struct map_problem *problem, const struct graph *graph,
                                  const struct tree *tree) {
    struct map_problem part = {.graph = graph,
                               .tree = tree,
                               .host_level = -1,
                               .search = problem->search,
                               .strong_rounds = problem->strong_rounds};
    part.search.progress = NULL;
    return part;
}

bool map_is_valid(const struct map_problem *problem, const int32_t *slot) {
    const int32_t slots = problem->tree->leaves;
    bool *taken = array_new(slots, sizeof *taken), valid = true;
    for (int32_t v = 0; taken && valid && v < problem->graph->n; v++) {
        valid = slot[v] >= 0 && slot[v] < slots && !taken[slot[v]];
        if (valid) taken[slot[v]] = true;
    }
    free(taken);
    return valid;
}
