#include "core/score/gain.h"

#include <math.h>

#include "core/base/memory.h"

static void count_costs(const struct machine *machine, const struct graph *graph,
                        const int32_t *const core[2], int threads, struct gain *out) {
    struct amount cost[2];
    if (shape_is_lattice(&machine->wiring.shape))
        for (int i = 0; i < 2; i++) cost[i] = machine_cost(machine, graph, core[i]);
    else
        tree_costs(&machine->tree, graph, core, threads, cost);
    out->cost = cost[0];
    out->default_cost = cost[1];
}

/* `order` is scratch space for the launchers' orders. */
static int measure(const struct plan *plan, const struct graph *graph, const int32_t *core,
                   int threads, int32_t *order, struct gain *out, struct error *err) {
    const struct machine *machine = plan->machine;
    if (plan_default_order(plan, graph, order, err) < 0) return -1;
    for (int32_t v = 0; v < graph->n; v++) order[v] = plan->bindings[order[v]].core;
    count_costs(machine, graph, (const int32_t *[]){core, order}, threads, out);
    if (machine_goes_by_time(machine) && (predict(machine, graph, core, &out->mapped, err) < 0 ||
                                          predict(machine, graph, order, &out->usual, err) < 0))
        return -1;
    if (clearly_below(amount_value(out->cost), amount_value(out->default_cost))) return 0;
    if (plan_cyclic_order(plan, order, err) < 0) return -1;
    out->cyclic_cost = machine_cost(machine, graph, order);
    return 0;
}

int gain_measure(const struct plan *plan, const struct graph *graph, const int32_t *core,
                 int threads, struct gain *out, struct error *err) {
    *out = (struct gain){0};
    int32_t *order = array_new(graph->n, sizeof *order);
    const int rc = order ? measure(plan, graph, core, threads, order, out, err) : error_memory(err);
    free(order);
    return rc;
}

void gain_free(struct gain *gain) {
    prediction_free(&gain->mapped);
    prediction_free(&gain->usual);
}

double seconds_saved(struct job_time job, double before, double after) {
    return after < before ? fmin(before, job.in_mpi) * (1 - after / before) : 0;
}
