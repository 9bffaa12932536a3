/* What chains leave: loads that fit only in certain ways, and clusters without neighbours. Every
 * trade lowers the sum of the faults, and vertices that are cheap to move are tried first. */
#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/partition/repair.h"

enum { PASSES = 64 };

struct trades {
    struct ledger *ledger;
    struct keyed *order; /* all vertices */
    bool strict;         /* no trade may overfill the cluster that receives */
    /* Searches go on where the last one succeeded, which keeps equal loads in linear time. */
    int32_t next_cluster, next_vertex;
    int64_t made;
};

static bool may_go(struct ledger *ledger, int32_t v, int32_t to) {
    return (!ledger->connected || pull_of(ledger->graph, ledger->part, v, to) > 0) &&
           ledger_may_leave(ledger, v);
}

/* Moves v to q, and `back`, unless it is NO_VERTEX, from q to v's cluster, if that helps. */
static bool trade(struct trades *trades, int32_t v, int32_t q, int32_t back) {
    struct ledger *ledger = trades->ledger;
    const int32_t p = ledger->part[v];
    ledger->work--;
    if (p == q || (trades->strict && !ledger_fits(ledger, v, q))) return false;
    const double before = ledger_fault(ledger, p, NO_VERTEX, NO_VERTEX) +
                          ledger_fault(ledger, q, NO_VERTEX, NO_VERTEX);
    const double after = ledger_fault(ledger, p, back, v) + ledger_fault(ledger, q, v, back);
    if (after >= before * (1 - 1e-12) || !may_go(ledger, v, q)) return false;
    ledger_move(ledger, v, q);
    if (back != NO_VERTEX && !may_go(ledger, back, p)) {
        ledger_move(ledger, v, p);
        return false;
    }
    if (back != NO_VERTEX) ledger_move(ledger, back, p);
    trades->made++;
    return true;
}

static bool has_excess(const struct ledger *ledger, int32_t p, int sign) {
    for (int32_t kind = 0; kind < ledger->bounds->kinds; kind++)
        if (sign * ledger_excess(ledger, p, kind) > 0) return true;
    return false;
}

static void give(struct trades *trades, int32_t v) {
    const struct ledger *ledger = trades->ledger;
    const struct graph *graph = ledger->graph;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (trade(trades, v, ledger->part[graph->to[e]], NO_VERTEX)) return;
    for (int32_t i = 0; i < ledger->bounds->parts && !ledger->connected; i++) {
        if (trade(trades, v, trades->next_cluster, NO_VERTEX)) return;
        trades->next_cluster = (trades->next_cluster + 1) % ledger->bounds->parts;
    }
}

/* Finds a vertex to bring into p, in exchange for `back` unless that is NO_VERTEX. */
static bool take(struct trades *trades, int32_t p, int32_t back) {
    const int32_t n = trades->ledger->graph->n;
    for (int32_t i = 0; i < n && trades->ledger->work > 0; i++) {
        const int32_t v = trades->order[trades->next_vertex].id;
        trades->next_vertex = (trades->next_vertex + 1) % n;
        if (trade(trades, v, p, back)) return true;
        if (back != NO_VERTEX && trade(trades, back, trades->ledger->part[v], v)) return true;
    }
    return false;
}

static void trade_round(struct trades *trades) {
    const struct ledger *ledger = trades->ledger;
    const int32_t n = ledger->graph->n;
    const int64_t before = trades->made;
    for (int32_t i = 0; i < n && ledger->work > 0; i++)
        if (has_excess(ledger, ledger->part[trades->order[i].id], 1))
            give(trades, trades->order[i].id);
    for (int32_t p = 0; p < ledger->bounds->parts; p++)
        while (has_excess(ledger, p, -1) && take(trades, p, NO_VERTEX)) continue;
    if (trades->strict || trades->made > before) return;
    for (int32_t i = 0; i < n; i++) {
        const int32_t v = trades->order[i].id;
        if (ledger_fault(ledger, ledger->part[v], NO_VERTEX, NO_VERTEX) > 0)
            take(trades, ledger->part[v], v);
    }
}

bool repair_by_trades(struct ledger *ledger) {
    const struct graph *graph = ledger->graph;
    struct trades trades = {ledger, array_new(graph->n, sizeof *trades.order), .strict = true};
    if (!trades.order) return false;
    for (int32_t v = 0; v < graph->n; v++) {
        trades.order[v].id = v;
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            trades.order[v].key +=
                (ledger->part[graph->to[e]] == ledger->part[v] ? -1 : 1) * graph_weight(graph, e);
    }
    keyed_sort(trades.order, graph->n);
    ledger_allow(ledger, PASSES);
    trade_round(&trades);
    trades.strict = false;
    ledger_allow(ledger, PASSES);
    for (int64_t before = -1; trades.made > before && ledger->work > 0;) {
        before = trades.made;
        trade_round(&trades);
    }
    free(trades.order);
    return true;
}
