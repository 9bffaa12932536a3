#include "formats/graph/adjacency.h"

#include <string.h>

#include "core/base/memory.h"

static bool resize(void *array, size_t count, size_t size) {
    size_t unknown = 0;
    return array_reserve(array, &unknown, count, size);
}

bool adjacency_reserve(struct adjacency *rows, size_t more_rows, size_t more_arcs) {
    struct graph *graph = &rows->graph;
    const size_t row_count = (size_t)graph->n + more_rows + 1,
                 arc_count = rows->arcs + more_arcs + 1;
    if (row_count > rows->row_room) {
        const size_t room = row_count + rows->row_room / 2 + 1024;
        if (!resize(&graph->start, room, sizeof *graph->start) ||
            !resize(&rows->line, room, sizeof *rows->line) ||
            !resize(&graph->load, room * graph->load_count, sizeof *graph->load))
            return false;
        graph->start[0] = 0;
        rows->row_room = room;
    }
    if (arc_count > rows->arc_room) {
        const size_t room = arc_count + rows->arc_room / 2 + 1024;
        if (!resize(&graph->to, room, sizeof *graph->to) ||
            !resize(&graph->weight, room, sizeof *graph->weight))
            return false;
        rows->arc_room = room;
    }
    return true;
}

void adjacency_make_real(struct adjacency *rows) {
    union weight *weight = rows->graph.weight;
    for (size_t e = 0; e < rows->arcs; e++) weight[e].real = (double)weight[e].whole;
    rows->graph.real = true;
}

bool adjacency_append(struct adjacency *rows, struct adjacency *part, long lines_before) {
    const struct graph *from = &part->graph, *to = &rows->graph;
    if (from->n == 0) return true;
    if (!adjacency_reserve(rows, (size_t)from->n, part->arcs)) return false;
    if (from->real != to->real) adjacency_make_real(to->real ? part : rows);
    for (int32_t v = 0; v < from->n; v++) {
        to->start[to->n + v + 1] = rows->arcs + from->start[v + 1];
        rows->line[to->n + v] = lines_before + part->line[v];
    }
    memcpy(to->to + rows->arcs, from->to, part->arcs * sizeof *to->to);
    memcpy(to->weight + rows->arcs, from->weight, part->arcs * sizeof *to->weight);
    if (to->load_count)
        memcpy(to->load + (size_t)to->n * to->load_count, from->load,
               (size_t)from->n * to->load_count * sizeof *to->load);
    rows->graph.n += from->n;
    rows->arcs += part->arcs;
    return true;
}

void adjacency_free(struct adjacency *rows) {
    graph_free(&rows->graph);
    free(rows->line);
    *rows = (struct adjacency){0};
}

int entries_of_rows(const struct graph *graph, struct entries *entries, struct error *err) {
    *entries = (struct entries){.rows = graph->n, .columns = graph->n, .symmetric = true};
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (entries_add(entries, v, graph->to[e], graph->weight[e], graph->real, err) < 0)
                return -1;
    return 0;
}
