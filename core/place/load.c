#include "core/place/load.h"

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/map/clusters/clusters.h"
#include "core/map/loads.h"

/* A plan's problem with the distinct bindings, its cores, as the leaves. {0} may be closed. */
struct cores {
    struct map_problem problem;
    struct tree tree;
    int32_t *first_slot, *of_slot;
};

static int cores_open(struct cores *cores, const struct plan *plan,
                      const struct map_problem *problem, struct error *err) {
    const int32_t slots = plan->tree.leaves;
    *cores = (struct cores){.problem = *problem,
                            .first_slot = array_new(slots, sizeof *cores->first_slot),
                            .of_slot = array_new(slots, sizeof *cores->of_slot)};
    if (!cores->first_slot || !cores->of_slot) return error_memory(err);
    int32_t count = 0;
    for (int32_t s = 0; s < slots; s++) {
        if (s == 0 || !bindings_overlap(&plan->bindings[s - 1], &plan->bindings[s]))
            cores->first_slot[count++] = s;
        cores->of_slot[s] = count - 1;
    }
    cores->problem.tree = &cores->tree;
    cores->problem.host_level = plan->host_level; /* no level loses a group */
    cores->problem.default_order = NULL;
    struct tree tree = {0};
    const int rc = tree_select(&plan->tree, cores->first_slot, count, &tree, err);
    cores->tree = tree;
    return rc;
}

static void cores_close(struct cores *cores) {
    tree_free(&cores->tree);
    free(cores->first_slot);
    free(cores->of_slot);
}

/* A GPU comes with a slot, so ranks that have GPUs cannot crowd into one. The heaviest ranks of
 * each core take its slots. The others move to the slots that stay empty, both in the tree's order,
 * which keeps them on their hosts where no host has gained a rank. */
static int take_own_slots(const struct cores *cores, const struct plan *plan, int32_t *slot,
                          struct error *err) {
    const struct graph *graph = cores->problem.graph;
    struct keyed *order = array_new(plan->ranks, sizeof *order);
    bool *taken = array_new(plan->tree.leaves, sizeof *taken);
    const int rc = order && taken ? 0 : error_memory(err);
    int32_t movers = 0;
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++)
        order[v] = (struct keyed){
            graph->load_count ? (double)graph->load[(size_t)v * graph->load_count] : 0, v};
    if (rc == 0) keyed_sort(order, plan->ranks);
    for (int32_t i = 0; i < plan->ranks && rc == 0; i++) {
        const int32_t v = order[i].id, core = slot[v];
        int32_t s = cores->first_slot[core];
        while (s < plan->tree.leaves && cores->of_slot[s] == core && taken[s]) s++;
        if (s < plan->tree.leaves && cores->of_slot[s] == core)
            taken[slot[v] = s] = true;
        else
            order[movers++] = (struct keyed){-core, v};
    }
    if (rc == 0) keyed_sort(order, movers);
    for (int32_t i = 0, s = 0; i < movers; i++, s++) {
        while (taken[s]) s++;
        slot[order[i].id] = s;
    }
    free(order);
    free(taken);
    return rc;
}

/* Turns each rank's core into a slot of the plan. */
static int cores_to_slots(const struct cores *cores, const struct plan *plan, int32_t *slot,
                          struct error *err) {
    if (plan->constraints.gpus) return take_own_slots(cores, plan, slot, err);
    for (int32_t v = 0; v < plan->ranks; v++) slot[v] = cores->first_slot[slot[v]];
    return 0;
}

int load_map(const struct plan *plan, const struct strategy *strategy,
             const struct map_problem *problem, int32_t *slot, struct error *err) {
    const int level = load_stays_on_hosts(plan) ? plan->host_level : -1;
    struct cores cores;
    int rc = cores_open(&cores, plan, problem, err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++) slot[v] = cores.of_slot[slot[v]];
    if (rc == 0) rc = map_loads(strategy, &cores.problem, level, slot, err);
    if (rc == 0) rc = cores_to_slots(&cores, plan, slot, err);
    cores_close(&cores);
    return rc;
}

int load_balance(const struct plan *plan, const struct graph *graph, int32_t *slot,
                 struct error *err) {
    const struct map_problem problem = {.graph = graph, .search.threads = 1};
    return load_map(plan, NULL, &problem, slot, err);
}

int load_map_clusters(const struct plan *plan, const struct strategy *strategy,
                      const struct map_problem *problem, int32_t *slot, struct error *err) {
    struct cores cores;
    int rc = cores_open(&cores, plan, problem, err);
    if (rc == 0) rc = map_shared_clusters(strategy, &cores.problem, slot, err);
    if (rc == 1 && cores_to_slots(&cores, plan, slot, err) < 0) rc = -1;
    cores_close(&cores);
    return rc;
}
