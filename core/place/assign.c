/* Puts ranks into a plan's slots by a strategy. */
#include "core/base/memory.h"
#include "core/place/load.h"

static int map_slots(const struct plan *plan, const struct strategy *strategy,
                     const struct map_problem *problem, int32_t *slot, struct error *err) {
    if (plan->constraints.keep_hosts && plan->host_level >= 0) {
        if (problem->cluster)
            return error_set(err, "map the graph itself, or let ranks change hosts",
                             "clusters cannot be brought together while every rank keeps its host");
        map_default_order(problem, slot);
        return map_within_hosts(strategy, problem, slot, err);
    }
    if (strategy->baseline) return plan_run_baseline(plan, strategy, problem, slot, err);
    return map_ranks(strategy, problem, slot, err);
}

static int map_loads(const struct plan *plan, const struct strategy *strategy,
                     const struct map_problem *problem, int32_t *slot, struct error *err) {
    if (map_slots(plan, strategy, problem, slot, err) < 0 ||
        load_balance(plan, problem->graph, slot, err) < 0)
        return -1;
    if (strategy->baseline || problem->cluster || problem->objective != OBJECTIVE_COST) return 0;
    int32_t *order = array_new(plan->ranks, sizeof *order);
    const int rc = order ? plan_default_order(plan, problem->graph, order, err) : error_memory(err);
    if (rc == 0) map_keep_cheaper(problem, order, slot);
    free(order);
    return rc;
}

int plan_map(const struct plan *plan, const struct strategy *strategy,
             const struct map_problem *problem, int32_t *slot, struct error *err) {
    int32_t *order = array_new(plan->ranks, sizeof *order);
    int rc = order ? plan_block_order(plan, order, err) : error_memory(err);
    struct map_problem whole = *problem;
    whole.tree = &plan->tree;
    whole.host_level = plan->host_level;
    whole.default_order = order;
    whole.until_expired = true;
    const bool by_load = plan->shared && problem->graph->load_count;
    if (rc == 0) rc = (by_load ? map_loads : map_slots)(plan, strategy, &whole, slot, err);
    free(order);
    return rc;
}
