#include "core/score/score.h"

#include "core/base/memory.h"

int score_measure(struct score *score, const struct graph *graph, const struct machine *machine,
                  struct error *err) {
    score->host_traffic = array_new(machine->host_count, sizeof *score->host_traffic);
    if (!score->host_traffic) return error_memory(err);
    tree_traffic(&machine->tree, graph, score->core, score->traffic);
    score->cost = shape_is_lattice(&machine->wiring.shape)
                      ? machine_cost(machine, graph, score->core)
                      : tree_traffic_cost(&machine->tree, score->traffic);
    for (int32_t v = 0; v < graph->n; v++) {
        const int32_t host = machine_host_of(machine, score->core[v]);
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (machine_host_of(machine, score->core[graph->to[e]]) != host)
                amount_add(&score->host_traffic[host], graph->weight[e], graph->real);
    }
    for (int32_t h = 1; h < machine->host_count; h++)
        if (amount_compare(score->host_traffic[h], score_busiest(score)) > 0)
            score->busiest_host = h;
    return predict(machine, graph, score->core, &score->prediction, err);
}

void score_free(struct score *score) {
    free(score->core);
    free(score->host_traffic);
    prediction_free(&score->prediction);
    *score = (struct score){0};
}

struct amount score_crossing(const struct score *score, int level) {
    struct amount sum = {0};
    for (int l = 0; l <= level; l++) amount_add_scaled(&sum, score->traffic[l], 1);
    return sum;
}
