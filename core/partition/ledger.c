#include "core/partition/ledger.h"

#include "core/base/memory.h"
#include "core/partition/metrics.h"

enum { DETOUR_LIMIT = 1024, LEAST_WORK = 4000000 };

static void enter(struct ledger *ledger, int32_t v, int32_t p) {
    ledger->part[v] = p;
    ledger->previous[v] = NO_VERTEX;
    ledger->next[v] = ledger->head[p];
    if (ledger->head[p] != NO_VERTEX) ledger->previous[ledger->head[p]] = v;
    ledger->head[p] = v;
    for (int32_t kind = 0; kind < ledger->bounds->kinds; kind++)
        ledger->load[bounds_at(ledger->bounds, p, kind)] += vertex_load(ledger->graph, v, kind);
}

bool ledger_open(struct ledger *ledger, const struct partition_problem *problem,
                 const struct bounds *bounds, int32_t *part) {
    const int32_t n = problem->graph->n;
    *ledger = (struct ledger){
        .graph = problem->graph,
        .bounds = bounds,
        .connected = problem->connected,
        .part = part,
        .load = array_new((size_t)bounds->kinds * bounds->parts, sizeof *ledger->load),
        .head = array_new(bounds->parts, sizeof *ledger->head),
        .next = array_new(n, sizeof *ledger->next),
        .previous = array_new(n, sizeof *ledger->previous),
        .mark = array_new(problem->connected ? n : 0, sizeof *ledger->mark)};
    if (!ledger->load || !ledger->head || !ledger->next || !ledger->previous || !ledger->mark)
        return false;
    for (int32_t p = 0; p < bounds->parts; p++) ledger->head[p] = NO_VERTEX;
    for (int32_t v = n - 1; v >= 0; v--) enter(ledger, v, part[v]);
    return true;
}

void ledger_close(struct ledger *ledger) {
    free(ledger->load);
    free(ledger->head);
    free(ledger->next);
    free(ledger->previous);
    free(ledger->mark);
}

void ledger_allow(struct ledger *ledger, int passes) {
    const struct graph *graph = ledger->graph;
    ledger->work = LEAST_WORK + passes * (graph->n + (int64_t)graph->start[graph->n]);
}

void ledger_move(struct ledger *ledger, int32_t v, int32_t to) {
    const int32_t from = ledger->part[v], next = ledger->next[v], previous = ledger->previous[v];
    *(previous == NO_VERTEX ? &ledger->head[from] : &ledger->next[previous]) = next;
    if (next != NO_VERTEX) ledger->previous[next] = previous;
    for (int32_t kind = 0; kind < ledger->bounds->kinds; kind++)
        ledger->load[bounds_at(ledger->bounds, from, kind)] -= vertex_load(ledger->graph, v, kind);
    enter(ledger, v, to);
}

static int64_t excess_of(const struct bounds *bounds, size_t at, int64_t load) {
    if (load > bounds->most[at]) return load - bounds->most[at];
    return load < bounds->least[at] ? load - bounds->least[at] : 0;
}

int64_t ledger_excess(const struct ledger *ledger, int32_t p, int32_t kind) {
    const size_t at = bounds_at(ledger->bounds, p, kind);
    return excess_of(ledger->bounds, at, ledger->load[at]);
}

double ledger_fault(const struct ledger *ledger, int32_t p, int32_t in, int32_t out) {
    double fault = 0;
    for (int32_t kind = 0; kind < ledger->bounds->kinds; kind++) {
        const size_t at = bounds_at(ledger->bounds, p, kind);
        int64_t load = ledger->load[at];
        if (in != NO_VERTEX) load += vertex_load(ledger->graph, in, kind);
        if (out != NO_VERTEX) load -= vertex_load(ledger->graph, out, kind);
        const int64_t excess = excess_of(ledger->bounds, at, load);
        if (!excess) continue;
        const double fraction = (double)excess / (double)ledger->bounds->total[kind];
        fault += fraction * fraction;
    }
    return fault;
}

bool ledger_fits(const struct ledger *ledger, int32_t v, int32_t p) {
    for (int32_t kind = 0; kind < ledger->bounds->kinds; kind++) {
        const size_t at = bounds_at(ledger->bounds, p, kind);
        const int64_t load = vertex_load(ledger->graph, v, kind);
        if (load && ledger->load[at] + load > ledger->bounds->most[at]) return false;
    }
    return true;
}

/* Searches a limited way from one of v's neighbours in its cluster for all the others. */
static bool has_detour(struct ledger *ledger, int32_t v) {
    const struct graph *graph = ledger->graph;
    const int64_t wanted = ++ledger->stamp, seen = ++ledger->stamp;
    int32_t queue[DETOUR_LIMIT], missing = -1, count = 1;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        if (ledger->part[graph->to[e]] != ledger->part[v]) continue;
        ledger->mark[queue[0] = graph->to[e]] = wanted;
        missing++;
    }
    if (missing <= 0) return true;
    ledger->mark[v] = ledger->mark[queue[0]] = seen;
    ledger->work -= missing;
    for (int32_t i = 0; i < count; i++)
        for (size_t e = graph->start[queue[i]]; e < graph->start[queue[i] + 1]; e++) {
            const int32_t u = graph->to[e];
            ledger->work--;
            if (ledger->part[u] != ledger->part[v] || ledger->mark[u] == seen) continue;
            if (ledger->mark[u] == wanted && --missing == 0) return true;
            if (count == DETOUR_LIMIT) return false;
            ledger->mark[queue[count++] = u] = seen;
        }
    return false;
}

bool ledger_may_leave(struct ledger *ledger, int32_t v) {
    if (ledger->next[v] == NO_VERTEX && ledger->previous[v] == NO_VERTEX) return false;
    return !ledger->connected || has_detour(ledger, v);
}

double pull_of(const struct graph *graph, const int32_t *part, int32_t v, int32_t p) {
    double pull = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        if (part[graph->to[e]] == p) pull += graph_weight(graph, e);
    return pull;
}
