/* Rows of neighbours as METIS and Scotch files list them, and their check, in place, as a graph. */
#ifndef MAPCTL_FORMATS_GRAPH_ADJACENCY_H
#define MAPCTL_FORMATS_GRAPH_ADJACENCY_H

#include "formats/graph/formats.h"

/* Starts as {.graph.load_count = ...}. Rows may be unsorted and hold loops and zeros. */
struct adjacency {
    struct graph graph; /* `n` counts the finished rows */
    long *line;         /* on which each row stands */
    size_t arcs;
    size_t row_room, arc_room;
};

/* Makes room for that many more. Returns false when memory runs out. */
bool adjacency_reserve(struct adjacency *rows, size_t more_rows, size_t more_arcs);

/* Turns every weight so far real. */
void adjacency_make_real(struct adjacency *rows);

/* These need room. */
static inline void adjacency_add(struct adjacency *rows, int32_t to, struct number weight) {
    if (weight.real && !rows->graph.real) adjacency_make_real(rows);
    if (rows->graph.real) weight.value.real = weight_value(weight.value, weight.real);
    rows->graph.to[rows->arcs] = to;
    rows->graph.weight[rows->arcs++] = weight.value;
}

static inline void adjacency_end_row(struct adjacency *rows, long line) {
    rows->line[rows->graph.n++] = line;
    rows->graph.start[rows->graph.n] = rows->arcs;
}

/* Appends the rows of `part`, whose lines count from its own start. If either has real weights,
 * both get them. Returns false when memory runs out. */
bool adjacency_append(struct adjacency *rows, struct adjacency *part, long lines_before);

void adjacency_free(struct adjacency *rows);

/* Every arc of the rows, in order. The caller frees *entries, also after a failure. */
int entries_of_rows(const struct graph *graph, struct entries *entries, struct error *err);

/* What the file's header says, for the check and its messages. */
struct adjacency_claim {
    const char *path;
    long line;
    int64_t arcs;
    int64_t first_id;    /* of vertex 0 */
    char *const *labels; /* of all vertices in place of that; or NULL */
};

/* Checks that each pair is listed once from each end, with one weight, and moves the rows into
 * *input. Every neighbour must be below `n`. Takes time linear in the arcs if rows ascend. */
int adjacency_finish(struct adjacency *rows, struct adjacency_claim claim,
                     const struct graph_request *request, struct graph_input *input,
                     struct error *err);

#endif
