#include "core/map/map.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/map/align.h"
#include "core/map/strategies.h"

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

void map_keep_cheaper(const struct map_problem *problem, const int32_t *other, int32_t *slot) {
    const size_t bytes = problem->graph->n * sizeof *slot;
    if (memcmp(other, slot, bytes) == 0) return;
    struct amount cost[2];
    tree_costs(problem->tree, problem->graph, (const int32_t *[]){other, slot},
               problem->search.threads, cost);
    if (amount_compare(cost[0], cost[1]) <= 0) memcpy(slot, other, bytes);
}

static int map_graph(const struct strategy *strategy, const struct map_problem *problem,
                     int32_t *slot, struct error *err) {
    if (strategy->run(problem, slot, err) < 0) return -1;
    int32_t *order = array_new(problem->graph->n, sizeof *order);
    if (!order) return error_memory(err);
    int rc = map_packed(problem, order, err);
    map_keep_cheaper(problem, order, slot);
    if (problem->objective == OBJECTIVE_BOTTLENECK)
        rc = map_bottleneck(strategy, problem, tree_cost(problem->tree, problem->graph, order),
                            slot, err);
    free(order);
    return rc;
}

int map_ranks(const struct strategy *strategy, const struct map_problem *problem, int32_t *slot,
              struct error *err) {
    if (strategy->baseline) return strategy->run(problem, slot, err);
    if (problem->cluster && problem->objective == OBJECTIVE_BOTTLENECK)
        return error_usage(err, "map the graph itself, or leave out --objective",
                           "--objective bottleneck would split the clusters of a clusters stream");
    if ((problem->cluster ? map_clusters : map_graph)(strategy, problem, slot, err) < 0) return -1;
    return align_with_default(problem, slot, err);
}
