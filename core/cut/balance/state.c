#include "core/cut/balance/state.h"

#include "core/base/invariant.h"
#include "core/base/memory.h"

bool state_open(struct partition_state *state, const struct cut_graph *graph,
                const struct bounds *bounds, int32_t *part) {
    *state = (struct partition_state){
        .graph = graph,
        .bounds = bounds,
        .least = bounds->required_least ? bounds->required_least : bounds->least,
        .part = part,
        .kinds = 1 + graph->extra_kinds,
        .load = bounds_loads(bounds, graph, part),
        .unit = array_new(1 + graph->extra_kinds, sizeof *state->unit),
        .count = array_new(bounds->parts, sizeof *state->count)};
    if (!state->load || !state->unit || !state->count) return false;
    for (int32_t v = 0; v < graph->n - graph->anchors; v++) state->count[part[v]]++;
    for (int32_t kind = 0; kind < state->kinds; kind++) {
        double total = 1;
        for (int32_t p = 0; p < bounds->parts; p++)
            total += (double)state->load[bounds_at(bounds, p, kind)];
        state->unit[kind] = 1 / total;
    }
    return true;
}

static void link_vertex(struct partition_state *state, int32_t v) {
    int32_t *head = &state->head[state->part[v]];
    state->previous[v] = NO_VERTEX;
    state->next[v] = *head;
    if (*head != NO_VERTEX) state->previous[*head] = v;
    *head = v;
}

bool state_list(struct partition_state *state) {
    const struct cut_graph *graph = state->graph;
    const struct bounds *bounds = state->bounds;
    state->head = array_new(bounds->parts, sizeof *state->head);
    state->next = array_new(graph->n, sizeof *state->next);
    state->previous = array_new(graph->n, sizeof *state->previous);
    state->detours.mark = array_new(bounds->connected ? graph->n : 0, sizeof *state->detours.mark);
    if (!state->head || !state->next || !state->previous || !state->detours.mark) return false;
    for (int32_t p = 0; p < bounds->parts; p++) state->head[p] = NO_VERTEX;
    for (int32_t v = graph->n - 1; v >= 0; v--)
        if (!vertex_is_fixed(graph, v)) link_vertex(state, v);
    return gains_init(&state->gains, graph, bounds, state->part);
}

void state_close(struct partition_state *state) {
    free(state->load);
    free(state->unit);
    free(state->count);
    free(state->head);
    free(state->next);
    free(state->previous);
    free(state->detours.mark);
    gains_free(&state->gains);
}

void state_move(struct partition_state *state, int32_t v, int32_t to) {
    INVARIANT(!vertex_is_fixed(state->graph, v));
    const int32_t from = state->part[v], next = state->next[v], previous = state->previous[v];
    if (previous == NO_VERTEX)
        state->head[from] = next;
    else
        state->next[previous] = next;
    if (next != NO_VERTEX) state->previous[next] = previous;
    for (int32_t kind = 0; kind < state->kinds; kind++) {
        state->load[bounds_at(state->bounds, from, kind)] -= vertex_size(state->graph, v, kind);
        state->load[bounds_at(state->bounds, to, kind)] += vertex_size(state->graph, v, kind);
    }
    state->count[from]--;
    state->count[to]++;
    gains_move(&state->gains, v, to);
    link_vertex(state, v);
}

double state_total_fault(const struct partition_state *state) {
    double fault = 0;
    for (int32_t p = 0; p < state->bounds->parts; p++) fault += state_fault(state, p);
    return fault;
}

bool state_keeps_pieces(struct partition_state *state, int32_t v, int32_t to) {
    if (!state->bounds->connected) return true;
    if (state->count[to] > 0 && !vertex_touches(state->graph, state->part, v, to)) return false;
    state->detours.arcs = 0;
    const bool whole = vertex_has_detour(state->graph, state->part, v, &state->detours);
    state->work -= state->detours.arcs;
    return whole;
}

void state_restore(struct partition_state *state, const int32_t *saved) {
    for (int32_t v = 0; v < state->graph->n; v++)
        if (state->part[v] != saved[v]) state_move(state, v, saved[v]);
}
