#include "core/place/needs/network.h"

#include "core/base/memory.h"
#include "core/network/prediction.h"
#include "core/network/search/search.h"

/* A host that a rank names is of a sort of its own. */
static void sort_hosts(const struct packing *packing, int32_t *sort) {
    const struct machine *machine = packing->machine;
    for (int32_t h = 0; h < machine->host_count; h++) {
        const int64_t key =
            (int64_t)machine->hosts[h].max_ranks * machine->kind_count + machine->hosts[h].kind;
        sort[h] = key <= INT32_MAX ? (int32_t)key : -1 - h;
    }
    for (int32_t v = 0; v < packing->ranks; v++)
        if (packing->demands[v].host != NO_HOST)
            sort[packing->demands[v].host] = -1 - packing->demands[v].host;
}

int layout_move_hosts(const struct packing *packing, const struct map_problem *problem,
                      struct layout *layout, struct error *err) {
    const struct machine *machine = packing->machine;
    struct map_problem whole = *problem;
    whole.host_level = machine->host_level;
    if (packing->constraints->keep_hosts || !network_matters(machine, &whole)) return 0;
    int32_t *sort = array_new((size_t)machine->host_count + packing->ranks, sizeof *sort);
    if (!sort) return error_memory(err);
    int32_t *host = sort + machine->host_count;
    sort_hosts(packing, sort);
    for (int32_t v = 0; v < packing->ranks; v++)
        host[v] = machine_host_of(machine, layout->bindings[v].core);
    const int rc = network_move_groups(machine, &whole, sort, host, err);
    for (int32_t v = 0; v < packing->ranks && rc == 0; v++) {
        int32_t *core = &layout->bindings[v].core;
        *core += machine->hosts[host[v]].first_core -
                 machine->hosts[machine_host_of(machine, *core)].first_core;
    }
    free(sort);
    return rc;
}

int layout_is_faster(const struct machine *machine, const struct graph *graph,
                     const struct layout *a, const struct layout *b, struct error *err) {
    struct prediction time[2] = {{0}};
    int32_t *core = array_new(graph->n, sizeof *core);
    int rc = core ? 0 : error_memory(err);
    for (int i = 0; i < 2 && rc == 0; i++) {
        for (int32_t v = 0; v < graph->n; v++) core[v] = (i ? b : a)->bindings[v].core;
        rc = predict(machine, graph, core, &time[i], err);
    }
    if (rc == 0) rc = time[0].seconds < time[1].seconds;
    prediction_free(&time[0]);
    prediction_free(&time[1]);
    free(core);
    return rc;
}
