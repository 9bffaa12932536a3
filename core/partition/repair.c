#include "core/partition/repair.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/partition/metrics.h"

/* More than loads can ever miss their bounds by. */
enum { STRAY_FAULT = 1000 };

/* The vertices that are held least by their clusters go, from large clusters if there are any. */
static bool take_loosest(const struct graph *graph, int32_t parts, int32_t *part, int32_t *size) {
    struct keyed *order = array_new(graph->n, sizeof *order);
    if (!order) return false;
    for (int32_t v = 0; v < graph->n; v++)
        order[v] = (struct keyed){-pull_of(graph, part, v, part[v]), v};
    keyed_sort(order, graph->n);
    const int32_t keeps[] = {(graph->n + parts - 1) / parts, 1};
    int32_t empty = 0;
    for (size_t pass = 0; pass < COUNT_OF(keeps); pass++)
        for (int32_t i = 0; i < graph->n; i++) {
            const int32_t v = order[i].id;
            while (empty < parts && size[empty] > 0) empty++;
            if (empty == parts || size[part[v]] <= keeps[pass]) continue;
            size[part[v]]--;
            size[part[v] = empty]++;
        }
    free(order);
    return true;
}

bool fill_empty_clusters(const struct graph *graph, int32_t parts, int32_t *part) {
    int32_t *size = array_new(parts, sizeof *size), used = 0;
    if (!size) return false;
    for (int32_t v = 0; v < graph->n; v++) used += size[part[v]]++ == 0;
    const bool ok = used == parts || take_loosest(graph, parts, part, size);
    free(size);
    return ok;
}

/* The vertices in `queue` keep their clusters, and the others take that of the first to reach
 * them. */
static void flood(const struct graph *graph, int32_t *part, int32_t *queue, int32_t count,
                  bool *reached) {
    for (int32_t i = 0; i < count; i++) reached[queue[i]] = true;
    for (int32_t i = 0; i < count; i++)
        for (size_t e = graph->start[queue[i]]; e < graph->start[queue[i] + 1]; e++) {
            const int32_t u = graph->to[e];
            if (reached[u]) continue;
            reached[u] = true;
            part[u] = part[queue[i]];
            queue[count++] = u;
        }
}

/* Leaves each cluster its largest piece, and shares out the others among their neighbours. Sets
 * *strays to the pieces too many that remain, in components where no cluster stayed. */
static bool join_pieces(const struct graph *graph, int32_t parts, int32_t *part, int32_t *strays) {
    int32_t *piece = array_new(graph->n, sizeof *piece), *size = array_new(graph->n, sizeof *size);
    struct keyed *largest = array_new(parts, sizeof *largest);
    bool *reached = array_new(graph->n, sizeof *reached);
    const bool ok = piece && size && largest && reached;
    if (ok && partition_pieces(graph, part, piece) > parts) {
        for (int32_t v = 0; v < graph->n; v++)
            if (++size[piece[v]] > largest[part[v]].key)
                largest[part[v]] = (struct keyed){size[piece[v]], piece[v]};
        int32_t *queue = size, count = 0;
        for (int32_t v = 0; v < graph->n; v++)
            if (piece[v] == largest[part[v]].id) queue[count++] = v;
        flood(graph, part, queue, count, reached);
        *strays = partition_pieces(graph, part, piece) - parts;
    }
    free(piece);
    free(size);
    free(largest);
    free(reached);
    return ok;
}

static double total_fault(const struct partition_state *state) {
    double fault = 0;
    for (int32_t p = 0; p < state->bounds->parts; p++)
        fault += state_fault(state, p, NO_VERTEX, NO_VERTEX);
    return fault;
}

bool partition_repair(const struct partition_problem *problem, const struct load_bounds *bounds,
                      int32_t *part, uint64_t seed, double *fault) {
    int32_t strays = 0;
    if (problem->connected && !join_pieces(problem->graph, problem->parts, part, &strays))
        return false;
    struct partition_state state;
    bool ok = state_open(&state, problem, bounds, part);
    if (ok && total_fault(&state) > 0) ok = repair_by_chains(&state, seed);
    if (ok && total_fault(&state) > 0) ok = repair_by_trades(&state);
    if (ok) *fault = total_fault(&state) + STRAY_FAULT * (double)strays;
    state_close(&state);
    return ok;
}

/* The cluster and kind furthest above a bound for their share, else any that are below one. */
struct breach {
    size_t at;
    int32_t kind;
    double fullness; /* the load over the share if it is too high, else 0 */
};

static struct breach worst_breach(const struct partition_problem *problem,
                                  const struct partition_state *state) {
    const struct load_bounds *bounds = state->bounds;
    struct breach worst = {0};
    for (int32_t kind = 0; kind < bounds->kinds; kind++)
        for (int32_t p = 0; p < bounds->parts; p++) {
            const int64_t excess = state_excess(state, p, kind);
            const size_t at = load_bounds_at(bounds, p, kind);
            const double fair = (double)bounds->total[kind] * cluster_share(problem, p);
            const double fullness = excess > 0 ? (double)state->load[at] / fair : 0;
            if (excess && fullness >= worst.fullness) worst = (struct breach){at, kind, fullness};
        }
    return worst;
}

static int refuse(const struct partition_problem *problem, const struct partition_state *state,
                  struct error *err) {
    const struct breach worst = worst_breach(problem, state);
    const struct load_bounds *bounds = state->bounds;
    const bool over = worst.fullness > 0;
    char kind[32] = "";
    if (bounds->kinds > 1) snprintf(kind, sizeof kind, " in vertex weight %d", worst.kind + 1);
    error_fill(
        err, false, NULL, 0, NULL,
        "found no %d %sclusters within an imbalance of %g%%: the best has one with a %s of %" PRId64
        "%s, where the %s allowed is %" PRId64,
        bounds->parts, problem->connected ? "connected " : "", problem->imbalance,
        problem->graph->load_count ? "weight" : "size", state->load[worst.at], kind,
        over ? "most" : "least", (over ? bounds->most : bounds->least)[worst.at]);
    error_hint(err, "that takes --imbalance %.0f; or try another -k%s",
               fmax(1, ceil(100 * (worst.fullness - 1))),
               problem->connected ? ", or without --connected" : "");
    return -1;
}

int repair_refusal(const struct partition_problem *problem, const struct load_bounds *bounds,
                   int32_t *part, struct error *err) {
    struct partition_state state;
    const int rc = state_open(&state, problem, bounds, part) ? refuse(problem, &state, err)
                                                             : error_memory(err);
    state_close(&state);
    return rc;
}
