#include "formats/graph/sum.h"

#include <string.h>

static struct number multiplied(const struct graph *graph, size_t edge, double factor) {
    struct number product = number_of(factor);
    if (graph->real || product.real ||
        __builtin_mul_overflow(graph->weight[edge].whole, product.value.whole,
                               &product.value.whole))
        return number_of(graph_weight(graph, edge) * factor);
    return product;
}

static int add_pairs(struct entries *pairs, const struct graph *graph, double factor,
                     struct error *err) {
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++) {
            const struct number weight = multiplied(graph, e, factor);
            if (entries_add(pairs, v, graph->to[e], weight.value, weight.real, err) < 0) return -1;
        }
    return 0;
}

static bool same_labels(const struct graph_input *a, const struct graph_input *b) {
    if (!a->labels || !b->labels) return a->labels == b->labels;
    if (a->graph.n != b->graph.n) return false;
    for (int32_t v = 0; v < a->graph.n; v++)
        if (strcmp(a->labels[v], b->labels[v]) != 0) return false;
    return true;
}

static void take_loads(struct graph *graph, struct graph *from) {
    if (graph->load || from->n != graph->n) return;
    graph->load_count = from->load_count;
    graph->load = from->load;
    from->load_count = 0;
    from->load = NULL;
}

int graph_sum_add(struct graph_input *sum, struct graph_input *term, double factor,
                  struct error *err) {
    if (sum->graph.start && !same_labels(sum, term))
        return error_set(err, "join the edge lists into one file, which sums them too",
                         "the inputs do not have the same vertex labels");
    struct entries pairs = {.rows = sum->graph.n > term->graph.n ? sum->graph.n : term->graph.n};
    struct graph total;
    const bool built = (!sum->graph.start || add_pairs(&pairs, &sum->graph, 1, err) == 0) &&
                       add_pairs(&pairs, &term->graph, factor, err) == 0 &&
                       graph_build(&pairs, &total, err) == 0;
    entries_free(&pairs);
    if (!built) return -1;
    take_loads(&total, &sum->graph);
    take_loads(&total, &term->graph);
    graph_input_free(sum);
    *sum = (struct graph_input){.graph = total, .labels = term->labels};
    term->labels = NULL;
    return 0;
}
