/* A region of large vertices may be too full by one in each part, while no part has room for a
 * whole one. So the large vertices are balanced first, as if the small ones were not there. Then
 * they stay where they are, and the small ones flow into the room that is left. */
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/balance.h"
#include "core/cut/balance/state.h"

/* A vertex is small if the largest is at least so many times its size. */
enum { SIZE_GAP = 3 };

/* Sets `large_size` to the graph's sizes, but to 0 for the small vertices. Fixed ones count as
 * large. Returns whether there are free vertices of both kinds. */
static bool keep_large(const struct cut_graph *graph, int64_t *large_size) {
    int64_t largest = 0;
    bool has_small = false;
    for (int32_t v = 0; v < graph->n; v++)
        if (!vertex_is_fixed(graph, v) && graph->size[v] > largest) largest = graph->size[v];
    for (int32_t v = 0; v < graph->n; v++) {
        const bool large = vertex_is_fixed(graph, v) || graph->size[v] > largest / SIZE_GAP;
        large_size[v] = large ? graph->size[v] : 0;
        has_small |= large_size[v] != graph->size[v];
    }
    return has_small;
}

static bool balance_in_turn(const struct partition_state *state, int64_t *large_size,
                            int32_t *part) {
    const struct cut_graph *graph = state->graph;
    struct cut_graph large = *graph, small = *graph;
    struct bounds upper = *state->bounds;
    int64_t *zeros = array_new(upper.parts, sizeof *zeros);
    large.size = large_size;
    upper.least = upper.required_least = zeros;
    small.fixed = array_new(graph->n, sizeof *small.fixed);
    double fault = 0;
    bool ok = zeros && small.fixed && balance(&large, &upper, NULL, part, &fault);
    if (ok && fault == 0) {
        for (int32_t v = 0; v < graph->n; v++)
            small.fixed[v] = large_size[v] || vertex_is_fixed(graph, v) ? part[v] : FREE;
        ok = balance(&small, state->bounds, NULL, part, &fault);
    }
    free(zeros);
    free(small.fixed);
    return ok;
}

bool balance_by_size(struct partition_state *state) {
    const int32_t n = state->graph->n;
    int64_t *large_size = array_new(n, sizeof *large_size);
    int32_t *part = array_new(n, sizeof *part);
    bool ok = large_size && part;
    if (ok && keep_large(state->graph, large_size)) {
        memcpy(part, state->part, n * sizeof *part);
        ok = balance_in_turn(state, large_size, part);
        if (ok) state_restore(state, part);
    }
    free(large_size);
    free(part);
    return ok;
}
