/* Puts ranks into a plan's slots by a strategy. */
#include "core/base/memory.h"
#include "core/network/search/search.h"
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
    if (network_matters(plan->machine, problem))
        return network_map(plan, strategy, problem, slot, err);
    return map_ranks(strategy, problem, slot, err);
}

/* The strategy maps the ranks as if their loads were equal. Where only the cost counts, that is
 * just a start, so little work goes into it: a search that knows the loads follows. */
static int map_by_load(const struct plan *plan, const struct strategy *strategy,
                       const struct map_problem *problem, int32_t *slot, struct error *err) {
    const bool by_cost =
        !strategy->baseline && !problem->cluster && problem->objective == OBJECTIVE_COST;
    const bool search = by_cost && strategy->randomised;
    struct map_problem equal = *problem;
    if (search && !load_stays_on_hosts(plan)) equal.search.effort = EFFORT_FAST;
    equal.until_expired = !search;
    if (map_slots(plan, strategy, &equal, slot, err) < 0 ||
        load_map(plan, search ? strategy : NULL, problem, slot, err) < 0)
        return -1;
    if (!by_cost) return 0;
    int32_t *order = array_new(plan->ranks, sizeof *order);
    const int rc = order ? plan_default_order(plan, problem->graph, order, err) : error_memory(err);
    if (rc == 0) map_keep_cheaper(problem, order, slot);
    free(order);
    return rc;
}

static int map_shared(const struct plan *plan, const struct strategy *strategy,
                      const struct map_problem *problem, int32_t *slot, struct error *err) {
    if (problem->cluster && !strategy->baseline && problem->objective != OBJECTIVE_BOTTLENECK &&
        !load_stays_on_hosts(plan)) {
        const int whole = load_map_clusters(plan, strategy, problem, slot, err);
        if (whole != 0) return whole < 0 ? -1 : 0;
    }
    return (problem->graph->load_count ? map_by_load : map_slots)(plan, strategy, problem, slot,
                                                                  err);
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
    if (rc == 0) rc = (plan->shared ? map_shared : map_slots)(plan, strategy, &whole, slot, err);
    /* The searches that mind loads see only the tree. */
    if (rc == 0 && plan->shared && (problem->cluster || problem->graph->load_count) &&
        !strategy->baseline && !plan->constraints.keep_hosts &&
        network_matters(plan->machine, &whole))
        rc = network_move_hosts(plan, &whole, slot, err);
    free(order);
    return rc;
}
