/* The phases that hardly look at edges: the first of all, and the last resort. */
#include <math.h>

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/cut/balance/state.h"

/* The free vertices by falling key, for free(). Sets *count. */
static struct keyed *sort_vertices(struct partition_state *state,
                                   double (*key)(const struct partition_state *, int32_t),
                                   int32_t *count) {
    struct keyed *order = array_new(state->graph->n, sizeof *order);
    *count = 0;
    for (int32_t v = 0; order && v < state->graph->n; v++)
        if (!vertex_is_fixed(state->graph, v)) order[(*count)++] = (struct keyed){key(state, v), v};
    if (order) keyed_sort(order, *count);
    return order;
}

static double looseness(const struct partition_state *state, int32_t v) {
    const struct cut_graph *graph = state->graph;
    double inside = 0;
    for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (state->part[graph->to[e]] == state->part[v]) inside += graph->weight[e];
    return -inside;
}

/* Each empty part gets one of the vertices that are held least by their parts: in the first pass
 * from a part that can do without it, and in the second from any that has another. */
bool fill_empty_parts(struct partition_state *state) {
    const int32_t parts = state->bounds->parts;
    int32_t count, empty = 0;
    struct keyed *order = sort_vertices(state, looseness, &count);
    for (int pass = 0; pass < 2; pass++)
        for (int32_t i = 0; i < count; i++) {
            const int32_t v = order[i].id, p = state->part[v];
            while (empty < parts && state->count[empty] > 0) empty++;
            if (empty == parts || state->count[p] < 2) continue;
            const bool harms = state_fault_after(state, p, NO_VERTEX, v) > state_fault(state, p);
            if ((pass == 1 || !harms) && state_keeps_pieces(state, v, empty))
                state_move(state, v, empty);
        }
    free(order);
    return order;
}

/* The largest fraction that v holds of any kind. */
static double bulk(const struct partition_state *state, int32_t v) {
    double most = 0;
    for (int32_t kind = 0; kind < state->kinds; kind++)
        most = fmax(most, (double)vertex_size(state->graph, v, kind) * state->unit[kind]);
    return most;
}

/* The least room that p has for any kind, as a fraction. */
static double room(const struct partition_state *state, const int64_t *load, int32_t p) {
    const struct bounds *bounds = state->bounds;
    double least = 1;
    for (int32_t kind = 0; kind < state->kinds; kind++) {
        const size_t at = bounds_at(bounds, p, kind);
        least = fmin(least, (double)(bounds->most[at] - load[at]) * state->unit[kind]);
    }
    return least;
}

static void add_sizes(const struct partition_state *state, int32_t v, int64_t *load) {
    for (int32_t kind = 0; kind < state->kinds; kind++)
        load[bounds_at(state->bounds, state->part[v], kind)] += vertex_size(state->graph, v, kind);
}

/* The largest vertex goes first, each to the part with the most room. That is blind to traffic, but
 * leaves the small vertices to even out what the large ones leave. */
bool pack_largest_first(struct partition_state *state) {
    const struct bounds *bounds = state->bounds;
    int32_t count;
    struct keyed *order = sort_vertices(state, bulk, &count);
    int64_t *load = array_new(bounds_at(bounds, 0, state->kinds), sizeof *load);
    struct heap roomy = {0};
    bool ok = order && load;
    for (int32_t v = 0; ok && v < state->graph->n; v++)
        if (vertex_is_fixed(state->graph, v)) add_sizes(state, v, load);
    for (int32_t p = 0; ok && p < bounds->parts; p++)
        ok = heap_push(&roomy, room(state, load, p), p);
    for (int32_t i = 0; ok && i < count; i++) {
        const int32_t v = order[i].id, p = heap_pop(&roomy).id;
        state_move(state, v, p);
        add_sizes(state, v, load);
        heap_push(&roomy, room(state, load, p), p);
    }
    free(order);
    free(load);
    free(roomy.items);
    return ok;
}
