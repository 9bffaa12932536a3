#include "core/partition/state.h"

#include "core/base/memory.h"
#include "core/partition/metrics.h"

enum { DETOUR_LIMIT = 1024, LEAST_WORK = 4000000 };

static void enter(struct partition_state *state, int32_t v, int32_t p) {
    state->part[v] = p;
    state->previous[v] = NO_VERTEX;
    state->next[v] = state->head[p];
    if (state->head[p] != NO_VERTEX) state->previous[state->head[p]] = v;
    state->head[p] = v;
    for (int32_t kind = 0; kind < state->bounds->kinds; kind++)
        state->load[load_bounds_at(state->bounds, p, kind)] += vertex_load(state->graph, v, kind);
}

bool state_open(struct partition_state *state, const struct partition_problem *problem,
                const struct load_bounds *bounds, int32_t *part) {
    const int32_t n = problem->graph->n;
    *state = (struct partition_state){
        .graph = problem->graph,
        .bounds = bounds,
        .connected = problem->connected,
        .part = part,
        .load = array_new((size_t)bounds->kinds * bounds->parts, sizeof *state->load),
        .head = array_new(bounds->parts, sizeof *state->head),
        .next = array_new(n, sizeof *state->next),
        .previous = array_new(n, sizeof *state->previous),
        .mark = array_new(problem->connected ? n : 0, sizeof *state->mark)};
    if (!state->load || !state->head || !state->next || !state->previous || !state->mark)
        return false;
    for (int32_t p = 0; p < bounds->parts; p++) state->head[p] = NO_VERTEX;
    for (int32_t v = n - 1; v >= 0; v--) enter(state, v, part[v]);
    return true;
}

void state_close(struct partition_state *state) {
    free(state->load);
    free(state->head);
    free(state->next);
    free(state->previous);
    free(state->mark);
}

void state_allow(struct partition_state *state, int passes) {
    const struct graph *graph = state->graph;
    state->work = LEAST_WORK + passes * (graph->n + (int64_t)graph->start[graph->n]);
}

void state_move(struct partition_state *state, int32_t v, int32_t to) {
    const int32_t from = state->part[v], next = state->next[v], previous = state->previous[v];
    *(previous == NO_VERTEX ? &state->head[from] : &state->next[previous]) = next;
    if (next != NO_VERTEX) state->previous[next] = previous;
    for (int32_t kind = 0; kind < state->bounds->kinds; kind++)
        state->load[load_bounds_at(state->bounds, from, kind)] -=
            vertex_load(state->graph, v, kind);
    enter(state, v, to);
}

static int64_t excess_of(const struct load_bounds *bounds, size_t at, int64_t load) {
    if (load > bounds->most[at]) return load - bounds->most[at];
    return load < bounds->least[at] ? load - bounds->least[at] : 0;
}

int64_t state_excess(const struct partition_state *state, int32_t p, int32_t kind) {
    const size_t at = load_bounds_at(state->bounds, p, kind);
    return excess_of(state->bounds, at, state->load[at]);
}

double state_fault(const struct partition_state *state, int32_t p, int32_t in, int32_t out) {
    double fault = 0;
    for (int32_t kind = 0; kind < state->bounds->kinds; kind++) {
        const size_t at = load_bounds_at(state->bounds, p, kind);
        int64_t load = state->load[at];
        if (in != NO_VERTEX) load += vertex_load(state->graph, in, kind);
        if (out != NO_VERTEX) load -= vertex_load(state->graph, out, kind);
        const int64_t excess = excess_of(state->bounds, at, load);
        if (!excess) continue;
        const double fraction = (double)excess / (double)state->bounds->total[kind];
        fault += fraction * fraction;
    }
    return fault;
}

bool state_fits(const struct partition_state *state, int32_t v, int32_t p) {
    for (int32_t kind = 0; kind < state->bounds->kinds; kind++) {
        const size_t at = load_bounds_at(state->bounds, p, kind);
        const int64_t load = vertex_load(state->graph, v, kind);
        if (load && state->load[at] + load > state->bounds->most[at]) return false;
    }
    return true;
}

/* Searches a limited way from one of v's neighbours in its cluster for all the others. */
static bool has_detour(struct partition_state *state, int32_t v) {
    const struct graph *graph = state->graph;
    const int64_t wanted = ++state->stamp, seen = ++state->stamp;
    int32_t queue[DETOUR_LIMIT], missing = -1, count = 1;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        if (state->part[graph->to[e]] != state->part[v]) continue;
        state->mark[queue[0] = graph->to[e]] = wanted;
        missing++;
    }
    if (missing <= 0) return true;
    state->mark[v] = state->mark[queue[0]] = seen;
    state->work -= missing;
    for (int32_t i = 0; i < count; i++)
        for (size_t e = graph->start[queue[i]]; e < graph->start[queue[i] + 1]; e++) {
            const int32_t u = graph->to[e];
            state->work--;
            if (state->part[u] != state->part[v] || state->mark[u] == seen) continue;
            if (state->mark[u] == wanted && --missing == 0) return true;
            if (count == DETOUR_LIMIT) return false;
            state->mark[queue[count++] = u] = seen;
        }
    return false;
}

bool state_may_leave(struct partition_state *state, int32_t v) {
    if (state->next[v] == NO_VERTEX && state->previous[v] == NO_VERTEX) return false;
    return !state->connected || has_detour(state, v);
}

double pull_of(const struct graph *graph, const int32_t *part, int32_t v, int32_t p) {
    double pull = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (part[graph->to[e]] == p) pull += graph_weight(graph, e);
    return pull;
}
