/* Puts ranks into a plan's slots by a strategy. */
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/place/load.h"

static bool shares_by_load(const struct plan *plan, const struct graph *graph) {
    return plan->shared && graph->load_count;
}

struct host_jobs {
    const struct plan *plan;
    const struct strategy *strategy;
    const struct map_problem *problem;
    const int32_t *rank; /* in each slot, by the block order */
    int32_t *slot;
    struct error *errors; /* by worker */
};

static bool map_host(void *context, size_t host, int worker) {
    const struct host_jobs *jobs = context;
    const int32_t *first = &jobs->plan->tree.level[jobs->plan->host_level].first[host];
    const int32_t count = first[1] - first[0], *ranks = jobs->rank + first[0];
    struct error *err = &jobs->errors[worker];
    struct graph graph = {0};
    struct tree tree = {0};
    struct map_problem problem = {
        .graph = &graph, .tree = &tree, .host_level = -1, .search = jobs->problem->search};
    problem.search.threads = 1;
    problem.search.progress = NULL;
    int32_t *slot = array_new(count, sizeof *slot);
    int rc =
        slot ? graph_induce(jobs->problem->graph, ranks, count, &graph, err) : error_memory(err);
    for (int32_t i = 0; i < count && rc == 0; i++) slot[i] = first[0] + i;
    if (rc == 0) rc = tree_select(&jobs->plan->tree, slot, count, &tree, err);
    if (rc == 0) rc = map_ranks(jobs->strategy, &problem, slot, err);
    for (int32_t i = 0; i < count && rc == 0; i++) jobs->slot[ranks[i]] = first[0] + slot[i];
    free(slot);
    tree_free(&tree);
    graph_free(&graph);
    return rc == 0;
}

static int map_within_hosts(const struct plan *plan, const struct strategy *strategy,
                            const struct map_problem *problem, int32_t *slot, struct error *err) {
    if (problem->cluster)
        return error_set(err, "give map the graph itself, or leave out --keep-hosts",
                         "clusters cannot be brought together while every rank keeps its host");
    const int threads = problem->search.threads;
    int32_t *rank = array_new(plan->ranks, sizeof *rank);
    struct error *errors = array_new(threads, sizeof *errors);
    int rc = rank && errors ? plan_block_order(plan, slot, err) : error_memory(err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++) rank[slot[v]] = v;
    struct host_jobs jobs = {plan, strategy, problem, rank, slot, errors};
    if (rc == 0 &&
        !parallel_for(threads, plan->tree.level[plan->host_level].count, map_host, &jobs)) {
        rc = -1;
        for (int worker = 0; worker < threads; worker++)
            if (errors[worker].message[0]) *err = errors[worker];
    }
    free(rank);
    free(errors);
    return rc;
}

static int prefer_default_order(const struct plan *plan, const struct map_problem *problem,
                                int32_t *slot, struct error *err) {
    int32_t *order = array_new(plan->ranks, sizeof *order);
    const int rc = order ? plan_default_order(plan, problem->graph, order, err) : error_memory(err);
    if (rc == 0) map_keep_cheaper(problem, order, slot);
    free(order);
    return rc;
}

int plan_map(const struct plan *plan, const struct strategy *strategy,
             const struct map_problem *problem, int32_t *slot, struct error *err) {
    struct map_problem whole = *problem;
    whole.tree = &plan->tree;
    whole.host_level = plan->host_level;
    const int rc = plan->constraints.keep_hosts && plan->host_level >= 0
                       ? map_within_hosts(plan, strategy, &whole, slot, err)
                   : strategy->baseline ? plan_run_baseline(plan, strategy, &whole, slot, err)
                                        : map_ranks(strategy, &whole, slot, err);
    const bool by_load = shares_by_load(plan, problem->graph);
    if (rc < 0 || (by_load && load_balance(plan, problem->graph, slot, err) < 0)) return -1;
    const bool by_cost =
        !strategy->baseline && !problem->cluster && problem->objective == OBJECTIVE_COST;
    return by_cost ? prefer_default_order(plan, &whole, slot, err) : 0;
}
