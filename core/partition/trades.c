/* What chains leave: loads that fit only in certain ways, and clusters without neighbours. Every
 * trade lowers the sum of the faults, and vertices that are cheap to move are tried first. */
#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/partition/repair.h"

enum { PASSES = 64 };

struct trades {
    struct partition_state *state;
    struct keyed *order; /* all vertices */
    bool strict;         /* no trade may overfill the cluster that receives */
    /* Searches go on where the last one succeeded, which keeps equal loads in linear time. */
    int32_t next_cluster, next_vertex;
    int64_t made;
};

static bool may_go(struct partition_state *state, int32_t v, int32_t to) {
    return (!state->connected || pull_of(state->graph, state->part, v, to) > 0) &&
           state_may_leave(state, v);
}

/* Moves v to q, and `back`, unless it is NO_VERTEX, from q to v's cluster, if that helps. */
static bool trade(struct trades *trades, int32_t v, int32_t q, int32_t back) {
    struct partition_state *state = trades->state;
    const int32_t p = state->part[v];
    state->work--;
    if (p == q || (trades->strict && !state_fits(state, v, q))) return false;
    const double before =
        state_fault(state, p, NO_VERTEX, NO_VERTEX) + state_fault(state, q, NO_VERTEX, NO_VERTEX);
    const double after = state_fault(state, p, back, v) + state_fault(state, q, v, back);
    if (after >= before * (1 - 1e-12) || !may_go(state, v, q)) return false;
    state_move(state, v, q);
    if (back != NO_VERTEX && !may_go(state, back, p)) {
        state_move(state, v, p);
        return false;
    }
    if (back != NO_VERTEX) state_move(state, back, p);
    trades->made++;
    return true;
}

static bool has_excess(const struct partition_state *state, int32_t p, int sign) {
    for (int32_t kind = 0; kind < state->bounds->kinds; kind++)
        if (sign * state_excess(state, p, kind) > 0) return true;
    return false;
}

static void give(struct trades *trades, int32_t v) {
    const struct partition_state *state = trades->state;
    const struct graph *graph = state->graph;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (trade(trades, v, state->part[graph->to[e]], NO_VERTEX)) return;
    for (int32_t i = 0; i < state->bounds->parts && !state->connected; i++) {
        if (trade(trades, v, trades->next_cluster, NO_VERTEX)) return;
        trades->next_cluster = (trades->next_cluster + 1) % state->bounds->parts;
    }
}

/* Finds a vertex to bring into p, in exchange for `back` unless that is NO_VERTEX. */
static bool take(struct trades *trades, int32_t p, int32_t back) {
    const int32_t n = trades->state->graph->n;
    for (int32_t i = 0; i < n && trades->state->work > 0; i++) {
        const int32_t v = trades->order[trades->next_vertex].id;
        trades->next_vertex = (trades->next_vertex + 1) % n;
        if (trade(trades, v, p, back)) return true;
        if (back != NO_VERTEX && trade(trades, back, trades->state->part[v], v)) return true;
    }
    return false;
}

static void trade_round(struct trades *trades) {
    const struct partition_state *state = trades->state;
    const int32_t n = state->graph->n;
    const int64_t before = trades->made;
    for (int32_t i = 0; i < n && state->work > 0; i++)
        if (has_excess(state, state->part[trades->order[i].id], 1))
            give(trades, trades->order[i].id);
    for (int32_t p = 0; p < state->bounds->parts; p++)
        while (has_excess(state, p, -1) && take(trades, p, NO_VERTEX)) continue;
    if (trades->strict || trades->made > before) return;
    for (int32_t i = 0; i < n; i++) {
        const int32_t v = trades->order[i].id;
        if (state_fault(state, state->part[v], NO_VERTEX, NO_VERTEX) > 0)
            take(trades, state->part[v], v);
    }
}

bool repair_by_trades(struct partition_state *state) {
    const struct graph *graph = state->graph;
    struct trades trades = {state, array_new(graph->n, sizeof *trades.order), .strict = true};
    if (!trades.order) return false;
    for (int32_t v = 0; v < graph->n; v++) {
        trades.order[v].id = v;
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            trades.order[v].key +=
                (state->part[graph->to[e]] == state->part[v] ? -1 : 1) * graph_weight(graph, e);
    }
    keyed_sort(trades.order, graph->n);
    state_allow(state, PASSES);
    trade_round(&trades);
    trades.strict = false;
    state_allow(state, PASSES);
    for (int64_t before = -1; trades.made > before && state->work > 0;) {
        before = trades.made;
        trade_round(&trades);
    }
    free(trades.order);
    return true;
}
