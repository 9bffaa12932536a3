#include "core/place/needs/place.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/map/strategies.h"
#include "core/network/prediction.h"
#include "core/place/needs/fill.h"
#include "core/place/needs/layout.h"
#include "core/place/needs/network.h"
#include "core/place/needs/search.h"

enum { DEFAULT, MAPPED, LAYOUTS };

/* The layouts lie one after the other in `bindings` and `numbers`. */
struct placing {
    struct packing packing;
    struct crowding default_crowding;
    struct binding *bindings;
    int32_t *numbers;
    struct layout layouts[LAYOUTS];
};

static int begin(const struct plan *plan, const struct graph *graph, struct placing *placing,
                 struct error *err) {
    struct packing *packing = &placing->packing;
    if (plan->constraints.block_slots)
        return error_set(err, "choose a format that names each rank's host and cores",
                         "ranks with needs cannot be given as an order of a launcher's like tasks");
    if (fill_by_default(plan->machine, &plan->constraints, plan->ranks, packing, err) < 0)
        return -1;
    placing->default_crowding = packing_crowding(packing);
    int64_t count = 0;
    placing->bindings = array_new((size_t)LAYOUTS * plan->ranks, sizeof *placing->bindings);
    for (int32_t i = 0; placing->bindings && i < LAYOUTS * plan->ranks && count <= INT32_MAX; i++) {
        const struct demand *demand = &packing->demands[i % plan->ranks];
        placing->bindings[i].cores = (int32_t)count;
        count += demand->cores + demand->gpus;
    }
    placing->numbers = count <= INT32_MAX ? array_new(count, sizeof *placing->numbers) : NULL;
    if (!placing->bindings || !placing->numbers) return error_memory(err);
    for (size_t l = 0; l < LAYOUTS; l++)
        placing->layouts[l] =
            (struct layout){placing->bindings + l * plan->ranks, placing->numbers, false};
    return layout_carve(packing, NULL, graph, &placing->layouts[DEFAULT], err);
}

static void placing_free(struct placing *placing) {
    packing_free(&placing->packing);
    free(placing->bindings);
    free(placing->numbers);
}

static int compare_places(const void *a, const void *b, void *context) {
    const struct binding *bindings = context;
    const struct binding *x = &bindings[*(const int32_t *)a], *y = &bindings[*(const int32_t *)b];
    if (x->core != y->core) return x->core - y->core;
    return x->thread != y->thread ? x->thread - y->thread : compare_ids(a, b);
}

/* Makes the layouts up to `last` the plan's slots. Fills `slot`, unless NULL, by the last. */
static int hand_over(struct placing *placing, int last, struct plan *plan, int32_t *slot,
                     struct error *err) {
    const int32_t ranks = plan->ranks, count = (last + 1) * ranks;
    plan_free(plan);
    plan->cores = placing->numbers;
    placing->numbers = NULL;
    plan->shared = placing->layouts[last].shared;
    plan->bindings = array_new(count, sizeof *plan->bindings);
    plan->tailored = array_new(ranks, sizeof *plan->tailored);
    int32_t *sorted = plan->bindings && plan->tailored ? array_new(count, sizeof *sorted) : NULL;
    if (!sorted) return error_memory(err);
    for (int32_t i = 0; i < count; i++) sorted[i] = i;
    qsort_r(sorted, count, sizeof *sorted, compare_places, placing->bindings);
    for (int32_t s = 0; s < count; s++) {
        const int32_t layout = sorted[s] / ranks, v = sorted[s] % ranks;
        const struct demand *demand = &placing->packing.demands[v];
        plan->bindings[s] = placing->bindings[sorted[s]];
        if (layout == DEFAULT)
            plan->tailored[v] = (struct tailored){demand->cores, demand->gpus, s};
        if (layout == last && slot) slot[v] = s;
    }
    free(sorted);
    return plan_build_tree(plan, count, err);
}

int needs_plan(struct plan *plan, struct error *err) {
    struct placing placing = {0};
    int rc = begin(plan, NULL, &placing, err);
    if (rc == 0) rc = hand_over(&placing, DEFAULT, plan, NULL, err);
    placing_free(&placing);
    return rc;
}

/* These return the layout that is to be used, or -1. `scratch` has room for the ranks. */

static int deal_round_robin(struct placing *placing, const struct graph *graph, int32_t *scratch,
                            struct error *err) {
    struct packing *packing = &placing->packing;
    int32_t *hosts = hosts_by_order(packing->machine);
    if (!hosts) return error_memory(err);
    for (int32_t v = 0; v < packing->ranks; v++) scratch[v] = hosts[v % packing->hosts];
    free(hosts);
    if (packing->constraints->keep_hosts || !fill_as_wanted(packing, scratch)) return DEFAULT;
    return layout_carve(packing, NULL, graph, &placing->layouts[MAPPED], err) < 0 ? -1 : MAPPED;
}

static struct amount layout_cost(const struct placing *placing, int layout,
                                 const struct graph *graph, int32_t *core) {
    for (int32_t v = 0; v < graph->n; v++) core[v] = placing->layouts[layout].bindings[v].core;
    return machine_cost(placing->packing.machine, graph, core);
}

static int search(struct placing *placing, const struct strategy *asked,
                  const struct map_problem *whole, int32_t *scratch, struct error *err) {
    struct packing *packing = &placing->packing;
    struct layout *layout = &placing->layouts[MAPPED];
    /* The mapper sees only parts of the graph, and must leave time for what follows it. */
    struct strategy strategy = *asked;
    if (strategy.run_on_pieces) strategy.run = strategy.run_on_pieces;
    struct map_problem problem = *whole;
    if (problem.search.expired && problem.search.effort == EFFORT_STRONG)
        problem.search.effort = EFFORT_DEFAULT;
    const bool keep_hosts = packing->constraints->keep_hosts;
    const int anchored =
        keep_hosts ? 0 : packing_search(packing, &strategy, &problem, scratch, err);
    if (anchored < 0 ||
        layout_carve(packing, anchored ? scratch : NULL, problem.graph, layout, err) < 0 ||
        layout_improve(packing, &strategy, &problem, layout, err) < 0 ||
        layout_move_hosts(packing, &problem, layout, err) < 0)
        return -1;
    if (problem.objective == OBJECTIVE_BOTTLENECK ||
        crowding_compare(packing_crowding(packing), placing->default_crowding) < 0)
        return MAPPED;
    if (problem.objective == OBJECTIVE_TIME && packing->machine->host_count > 1 && !keep_hosts) {
        const int faster = layout_is_faster(packing->machine, problem.graph, layout,
                                            &placing->layouts[DEFAULT], err);
        if (faster < 0) return -1;
        return faster ? MAPPED : DEFAULT;
    }
    const struct amount cost = layout_cost(placing, MAPPED, problem.graph, scratch);
    const struct amount usual = layout_cost(placing, DEFAULT, problem.graph, scratch);
    return amount_compare(cost, usual) < 0 ? MAPPED : DEFAULT;
}

int needs_map(struct plan *plan, const struct strategy *strategy, const struct map_problem *problem,
              int32_t *slot, struct error *err) {
    if (problem->cluster)
        return error_set(err, "map the graph itself",
                         "clusters cannot be brought together while ranks have needs");
    struct placing placing = {0};
    int rc = begin(plan, problem->graph, &placing, err);
    if (rc == 0 && strategy->run == map_round_robin)
        rc = deal_round_robin(&placing, problem->graph, slot, err);
    else if (rc == 0 && !strategy->baseline)
        rc = search(&placing, strategy, problem, slot, err);
    if (rc >= 0) rc = hand_over(&placing, rc, plan, slot, err);
    placing_free(&placing);
    return rc;
}
