/* Tries ever blunter means, each only on what the ones before have left. */
#include "core/cut/balance.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/balance/state.h"

enum {
    /* The work that a phase may do, in passes over the graph, and at least for a small graph. */
    PASSES = 64,
    LEAST_WORK = 60000,
    EJECTIONS = 32,
    /* An empty part or a stray piece counts for more than loads can ever miss their bounds by. */
    SHAPE_FAULT = 1000,
};

static int32_t count_empty(const struct partition_state *state) {
    int32_t empty = 0;
    for (int32_t p = 0; p < state->bounds->parts; p++) empty += state->count[p] == 0;
    return state->bounds->filled ? empty : 0;
}

static double fault_of(const struct partition_state *state) {
    return state_total_fault(state) + SHAPE_FAULT * (double)count_empty(state);
}

static void allow_work(struct partition_state *state) {
    const struct cut_graph *graph = state->graph;
    state->work = LEAST_WORK + PASSES * ((int64_t)graph->n + graph->start[graph->n]);
}

static bool has_unit_sizes(const struct cut_graph *graph) {
    for (int32_t v = 0; v < graph->n; v++)
        if (graph->size[v] > 1 && !vertex_is_fixed(graph, v)) return false;
    return graph->extra_kinds == 0;
}

/* Where all sizes are 1, a chain can always leap to a part with room, so chains alone succeed. */
static bool move_and_swap(struct partition_state *state) {
    if (count_empty(state) > 0 && !fill_empty_parts(state)) return false;
    allow_work(state);
    if (has_unit_sizes(state->graph) && !state->bounds->connected) state->work = INT64_MAX;
    if (!balance_by_chains(state)) return false;
    allow_work(state);
    return state_total_fault(state) == 0 || balance_by_swaps(state, 0);
}

/* The partition with the lowest fault so far. */
struct record {
    int32_t *part;
    double fault;
};

static void set_record(const struct partition_state *state, struct record *best) {
    best->fault = fault_of(state);
    memcpy(best->part, state->part, state->graph->n * sizeof *best->part);
}

static bool eject(struct partition_state *state, struct record *best) {
    allow_work(state);
    for (uint64_t round = 1; round <= EJECTIONS && best->fault > 0 && state->work > 0; round++) {
        eject_from_overloaded(state, round);
        if (!balance_by_chains(state) || !balance_by_swaps(state, round)) return false;
        if (fault_of(state) < best->fault) set_record(state, best);
    }
    return true;
}

/* Repacking is blind to traffic, so it goes on, and is kept, only while it halves the fault. */
static bool repack(struct partition_state *state, struct record *best) {
    state_restore(state, best->part);
    while (best->fault > 0) {
        allow_work(state);
        if (!repack_pairs(state)) return false;
        if (fault_of(state) > best->fault / 2) break;
        set_record(state, best);
    }
    return true;
}

/* These would break parts into pieces. The first and the last are kept only if they succeed. */
static bool scatter(struct partition_state *state, struct record *best) {
    state_restore(state, best->part);
    if (state->kinds == 1 && !balance_by_size(state)) return false;
    if (fault_of(state) > 0 && !repack(state, best)) return false;
    return fault_of(state) == 0 || (pack_largest_first(state) && move_and_swap(state));
}

static bool escape(struct partition_state *state) {
    struct record best = {.part = array_new(state->graph->n, sizeof *best.part)};
    if (!best.part) return false;
    set_record(state, &best);
    bool ok = eject(state, &best);
    if (ok && best.fault > 0 && !state->bounds->connected) ok = scatter(state, &best);
    if (ok && fault_of(state) > 0) state_restore(state, best.part);
    free(best.part);
    return ok;
}

bool balance(const struct cut_graph *graph, const struct bounds *bounds, const float *price,
             int32_t *part, double *fault) {
    int32_t strays = 0;
    if (bounds->connected && !pieces_join(graph, bounds->parts, part, &strays)) return false;
    struct partition_state state;
    bool ok = state_open(&state, graph, bounds, part);
    state.price = price;
    if (ok && fault_of(&state) > 0) ok = state_list(&state) && move_and_swap(&state);
    if (ok && fault_of(&state) > 0) ok = escape(&state);
    *fault = ok ? fault_of(&state) + SHAPE_FAULT * (double)strays : INFINITY;
    state_close(&state);
    return ok;
}
