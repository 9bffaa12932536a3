#include "core/place/load.h"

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
    return tree_select(&plan->tree, cores->first_slot, count, &cores->tree, err);
}

static void cores_close(struct cores *cores) {
    tree_free(&cores->tree);
    free(cores->first_slot);
    free(cores->of_slot);
}

int load_map(const struct plan *plan, const struct strategy *strategy,
             const struct map_problem *problem, int32_t *slot, struct error *err) {
    const int level = load_stays_on_hosts(plan) ? plan->host_level : -1;
    struct cores cores;
    int rc = cores_open(&cores, plan, problem, err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++) slot[v] = cores.of_slot[slot[v]];
    if (rc == 0) rc = map_loads(strategy, &cores.problem, level, slot, err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++) slot[v] = cores.first_slot[slot[v]];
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
    for (int32_t v = 0; v < plan->ranks && rc == 1; v++) slot[v] = cores.first_slot[slot[v]];
    cores_close(&cores);
    return rc;
}
