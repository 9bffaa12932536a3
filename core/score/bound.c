#include "core/score/bound.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/score/spread.h"

enum { SPREAD_STEPS = 40000000 }; /* over all levels */

struct bounding {
    const struct graph *graph;
    const struct tree *tree;
    const int32_t *room;
    struct amount cut[MAX_LEVELS];
};

static int compare_whole(const void *a, const void *b) {
    const union weight *x = a, *y = b;
    return (x->whole > y->whole) - (x->whole < y->whole);
}

static int compare_real(const void *a, const void *b) {
    const union weight *x = a, *y = b;
    return (x->real > y->real) - (x->real < y->real);
}

/* A rank has at most `room` - 1 partners in its group, so at least its lightest other edges are
 * cut. The sum over the ranks meets each edge from at most two ends. */
static bool cut_by_partners(const struct graph *graph, int32_t room, struct amount *cut) {
    union weight *row = array_new(graph->n, sizeof *row);
    if (!row) return false;
    struct amount ends = {0};
    for (int32_t v = 0; v < graph->n; v++) {
        const size_t degree = graph->start[v + 1] - graph->start[v];
        if (degree < (size_t)room) continue;
        for (size_t i = 0; i < degree; i++) row[i] = graph->weight[graph->start[v] + i];
        if (room > 1) qsort(row, degree, sizeof *row, graph->real ? compare_real : compare_whole);
        for (size_t i = 0; i + room <= degree; i++) amount_add(&ends, row[i], graph->real);
    }
    free(row);
    *cut = (struct amount){(ends.whole + 1) / 2, ends.real / 2};
    return true;
}

static bool bound_level(void *context, size_t l, int worker) {
    (void)worker;
    struct bounding *bounding = context;
    const struct graph *graph = bounding->graph;
    const int32_t room = bounding->room[l];
    if (room >= graph->n) return true;
    if (!cut_by_partners(graph, room, &bounding->cut[l])) return false;
    double spread = 0;
    const int64_t steps = SPREAD_STEPS / bounding->tree->depth;
    if (room > 1 && !cut_by_spreading(graph, room, steps, &spread)) return false;
    if (spread > amount_value(bounding->cut[l]))
        bounding->cut[l] = graph->real ? (struct amount){.real = spread}
                                       : (struct amount){.whole = (int64_t)ceil(spread)};
    return true;
}

int cost_bound(const struct graph *graph, const struct tree *tree, const int32_t *room, int threads,
               struct amount *out, struct error *err) {
    struct bounding bounding = {.graph = graph, .tree = tree, .room = room};
    if (!parallel_for(threads, tree->depth, bound_level, &bounding)) return error_memory(err);
    struct amount cost = {0}, cut = {0};
    for (int l = 0; l < tree->depth; l++) {
        /* What crosses a level crosses all those below it. */
        if (amount_compare(bounding.cut[l], cut) > 0) cut = bounding.cut[l];
        const double below = l + 1 < tree->depth ? tree->level[l + 1].distance : 0;
        amount_add_scaled(&cost, cut, tree->level[l].distance - below);
    }
    *out = cost;
    return 0;
}
