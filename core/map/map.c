#include "core/map/map.h"

#include "core/map/strategies.h"
#include "core/memory.h"

static const struct strategy strategies[] = {
    {"auto", "the cheapest mapping that the others lead to", map_auto, false},
    {"multisection", "cuts the ranks from the top of the machine down", map_multisection, false},
    {"treematch", "groups ranks from the cores up, by TreeMatch's method", map_treematch, false},
    {"grid", "finds a Cartesian grid in the traffic and tiles it", map_grid, false},
    {"packed", "rank i on the i-th core", map_packed, true},
    {"round-robin", "ranks dealt to the hosts in turn", map_round_robin, true},
};

const struct strategy *strategy_at(size_t index) {
    return index < COUNT_OF(strategies) ? &strategies[index] : NULL;
}

int map_ranks(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
              struct error *err) {
    if (problem->cluster && !strategy->baseline) return map_clusters(strategy, problem, slot, err);
    if (strategy->run(problem, slot, err) < 0) return -1;
    if (strategy->baseline) return 0;
    const struct graph *graph = problem->graph;
    int32_t *order = array_new(graph->n, sizeof *order);
    if (!order) return error_memory(err);
    map_packed(problem, order, err);
    if (amount_compare(tree_cost(problem->tree, graph, order),
                       tree_cost(problem->tree, graph, slot)) <= 0)
        map_packed(problem, slot, err);
    free(order);
    return 0;
}
