#include "core/base/memory.h"
#include "core/map/treematch/grouping.h"

enum { MAX_PASSES = 12 };

/* The groups take turns, and each of its items in turn looks for a partner in another. */
struct swaps {
    const struct grouping *grouping;
    int32_t *order;
    int32_t *group;   /* by item */
    double *inside;   /* by item: its traffic with its own group */
    double *to_turn;  /* by item: with the group whose turn it is */
    double *to_item;  /* by item: with the item whose turn it is */
    double *by_group; /* that item's traffic with each group; zero between turns */
};

static void add_row(const struct graph *graph, int32_t v, double sign, double *sum) {
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
        sum[graph->to[e]] += sign * graph_weight(graph, e);
}

static void move(struct swaps *w, int32_t v, int32_t group) {
    const struct graph *graph = w->grouping->graph;
    w->inside[v] = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t u = graph->to[e];
        if (w->group[u] == w->group[v]) w->inside[u] -= graph_weight(graph, e);
        if (w->group[u] != group) continue;
        w->inside[u] += graph_weight(graph, e);
        w->inside[v] += graph_weight(graph, e);
    }
    w->group[v] = group;
}

/* The position of the item that v gains most by swapping with, or -1. One of two such items prefers
 * the other's group to its own, so it is enough to look in the groups that v prefers. */
static int32_t best_partner(struct swaps *w, int32_t v) {
    const struct grouping *grouping = w->grouping;
    const struct graph *graph = grouping->graph;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        w->to_item[graph->to[e]] = graph_weight(graph, e);
        w->by_group[w->group[graph->to[e]]] += graph_weight(graph, e);
    }
    int32_t best = -1;
    double most = 0;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t other = w->group[graph->to[e]];
        const double own_gain = w->by_group[other] - w->inside[v];
        w->by_group[other] = 0;
        if (other == w->group[v] || own_gain <= 0) continue;
        for (int32_t s = grouping->first[other]; s < grouping->first[other + 1]; s++) {
            const int32_t u = w->order[s];
            const double gain = own_gain + w->to_turn[u] - w->inside[u] - 2 * w->to_item[u];
            if (gain <= most || grouping->kind[u] != grouping->kind[v]) continue;
            most = gain;
            best = s;
        }
    }
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) w->to_item[graph->to[e]] = 0;
    return best;
}

static bool take_turn(struct swaps *w, int32_t group) {
    const struct graph *graph = w->grouping->graph;
    const int32_t first = w->grouping->first[group], end = w->grouping->first[group + 1];
    bool changed = false;
    for (int32_t s = first; s < end; s++) add_row(graph, w->order[s], 1, w->to_turn);
    for (int32_t s = first; s < end; s++) {
        const int32_t v = w->order[s], partner = best_partner(w, v);
        if (partner < 0) continue;
        const int32_t u = w->order[s] = w->order[partner];
        w->order[partner] = v;
        move(w, v, w->group[u]);
        move(w, u, group);
        add_row(graph, v, -1, w->to_turn);
        add_row(graph, u, 1, w->to_turn);
        changed = true;
    }
    for (int32_t s = first; s < end; s++) add_row(graph, w->order[s], -1, w->to_turn);
    return changed;
}

int group_improve(const struct grouping *grouping, int32_t *order, struct error *err) {
    const size_t n = grouping->graph->n;
    int32_t *group = array_new(n, sizeof *group);
    double *sums = array_new(4 * n, sizeof *sums);
    const bool ok = group && sums;
    if (ok) {
        struct swaps w = {grouping, order, group, sums, sums + n, sums + 2 * n, sums + 3 * n};
        for (size_t v = 0; v < n; v++) group[v] = -1 - (int32_t)v;
        for (int32_t g = 0; g < grouping->groups; g++)
            for (int32_t s = grouping->first[g]; s < grouping->first[g + 1]; s++)
                move(&w, order[s], g);
        bool changed = true;
        for (int pass = 0; pass < MAX_PASSES && changed; pass++) {
            changed = false;
            for (int32_t g = 0; g < grouping->groups; g++) changed |= take_turn(&w, g);
        }
    }
    free(group);
    free(sums);
    return ok ? 0 : error_memory(err);
}
