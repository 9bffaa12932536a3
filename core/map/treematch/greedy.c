#include "core/base/memory.h"
#include "core/map/treematch/grouping.h"

struct growth {
    const struct grouping *grouping;
    double *pull;      /* by item: its traffic with the growing group */
    int32_t *frontier; /* the items with some pull */
    int32_t count;
    bool *placed;
    int32_t *lowest; /* by kind: no item before this one is left */
    int32_t *next;   /* by item: the next of its kind */
};

static int32_t pick(struct growth *g, int32_t kind) {
    int32_t best = -1, kept = 0;
    for (int32_t i = 0; i < g->count; i++) {
        const int32_t v = g->frontier[i];
        if (g->placed[v]) continue;
        g->frontier[kept++] = v;
        if (g->grouping->kind[v] != kind) continue;
        if (best < 0 || g->pull[v] > g->pull[best]) best = v;
    }
    g->count = kept;
    if (best >= 0) return best;
    while (g->placed[g->lowest[kind]]) g->lowest[kind] = g->next[g->lowest[kind]];
    return g->lowest[kind];
}

static void place(struct growth *g, int32_t v) {
    const struct graph *graph = g->grouping->graph;
    g->placed[v] = true;
    for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
        const int32_t u = graph->to[e];
        if (g->placed[u]) continue;
        if (g->pull[u] == 0) g->frontier[g->count++] = u;
        g->pull[u] += graph_weight(graph, e);
    }
}

int group_greedily(const struct grouping *grouping, int32_t *order, struct error *err) {
    const int32_t n = grouping->graph->n;
    struct growth g = {.grouping = grouping,
                       .pull = array_new(n, sizeof *g.pull),
                       .frontier = array_new(n, sizeof *g.frontier),
                       .placed = array_new(n, sizeof *g.placed),
                       .lowest = array_new(grouping->kinds, sizeof *g.lowest),
                       .next = array_new(n, sizeof *g.next)};
    const bool ok = g.pull && g.frontier && g.placed && g.lowest && g.next;
    for (int32_t v = n - 1; v >= 0 && ok; v--) {
        g.next[v] = g.lowest[grouping->kind[v]];
        g.lowest[grouping->kind[v]] = v;
    }
    for (int32_t group = 0; group < grouping->groups && ok; group++) {
        for (int32_t s = grouping->first[group]; s < grouping->first[group + 1]; s++) {
            order[s] = pick(&g, grouping->kind[s]);
            place(&g, order[s]);
        }
        while (g.count > 0) g.pull[g.frontier[--g.count]] = 0;
    }
    free(g.pull);
    free(g.frontier);
    free(g.placed);
    free(g.lowest);
    free(g.next);
    return ok ? 0 : error_memory(err);
}
