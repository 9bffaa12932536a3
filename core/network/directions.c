#include "core/network/directions.h"

#include "core/base/memory.h"

size_t graph_edge(const struct graph *graph, int32_t from, int32_t to) {
    const size_t first = graph->start[from], count = graph->start[from + 1] - first;
    const int32_t *found = bsearch(&to, graph->to + first, count, sizeof to, compare_ids);
    return (size_t)(found - graph->to);
}

int graph_add_directions(const struct entries *entries, struct graph *graph, struct error *err) {
    if (graph->sent || entries->symmetric || entries->count == 0) return 0;
    const size_t edges = graph->start[graph->n];
    double *sent = array_new(edges, sizeof *sent);
    if (!sent) return error_memory(err);
    for (const struct entry *entry = entries->items; entry < entries->items + entries->count;
         entry++) {
        const double value = weight_value(entry->value, entries->real);
        if (value > 0 && entry->from != entry->to)
            sent[graph_edge(graph, entry->from, entry->to)] += value;
    }
    bool both_ways = false, uneven = false;
    for (size_t e = 0; e < edges; e++) {
        both_ways |= sent[e] > 0 && sent[e] < (1 - 1e-9) * graph_weight(graph, e);
        uneven |= 2 * sent[e] != graph_weight(graph, e);
    }
    if (both_ways && uneven)
        graph->sent = sent;
    else
        free(sent);
    return 0;
}
