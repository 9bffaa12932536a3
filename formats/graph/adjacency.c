#include "formats/graph/adjacency.h"

#include <string.h>

#include "core/memory.h"
#include "core/parallel.h"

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

struct join {
    struct adjacency *rows;
    const struct adjacency *parts;
    const long *line_before;
};

static bool copy_part(void *context, size_t index, int worker) {
    (void)worker;
    const struct join *join = context;
    const struct adjacency *part = &join->parts[index];
    const struct graph *from = &part->graph, *to = &join->rows->graph;
    size_t row = (size_t)to->n, arc = join->rows->arcs;
    for (size_t i = 0; i < index; i++) {
        row += (size_t)join->parts[i].graph.n;
        arc += join->parts[i].arcs;
    }
    if (from->n == 0) return true;
    for (int32_t v = 0; v < from->n; v++) {
        to->start[row + v + 1] = arc + from->start[v + 1];
        join->rows->line[row + v] = join->line_before[index] + part->line[v];
    }
    memcpy(to->to + arc, from->to, part->arcs * sizeof *to->to);
    memcpy(to->weight + arc, from->weight, part->arcs * sizeof *to->weight);
    if (to->load_count)
        memcpy(to->load + row * to->load_count, from->load,
               (size_t)from->n * to->load_count * sizeof *to->load);
    return true;
}

bool adjacency_join(struct adjacency *rows, const struct adjacency *parts, const long *line_before,
                    size_t count) {
    size_t more_rows = 0, more_arcs = 0;
    for (size_t i = 0; i < count; i++) {
        more_rows += (size_t)parts[i].graph.n;
        more_arcs += parts[i].arcs;
    }
    if (!adjacency_reserve(rows, more_rows, more_arcs)) return false;
    parallel_for((int)count, count, copy_part, &(struct join){rows, parts, line_before});
    rows->graph.n += (int32_t)more_rows;
    rows->arcs += more_arcs;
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
