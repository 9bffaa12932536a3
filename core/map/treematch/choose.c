/* Groups in each of the ways that apply, and keeps the best. */
#include <string.h>

#include "core/base/memory.h"
#include "core/map/factor.h"
#include "core/map/treematch/grouping.h"

static bool is_even(const struct grouping *grouping) {
    for (int32_t g = 0; g < grouping->groups; g++)
        if (grouping->first[g + 1] - grouping->first[g] != grouping->first[1]) return false;
    return grouping->kinds == 1;
}

/* The traffic inside groups. Leaves each item's group in `group`. */
static double traffic_kept(const struct grouping *grouping, const int32_t *order, int32_t *group) {
    const struct graph *graph = grouping->graph;
    for (int32_t g = 0; g < grouping->groups; g++)
        for (int32_t s = grouping->first[g]; s < grouping->first[g + 1]; s++) group[order[s]] = g;
    double kept = 0;
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++)
            if (group[v] == group[graph->to[e]]) kept += graph_weight(graph, e);
    return kept;
}

static int group_evenly(const struct graph *graph, int32_t size, bool quick, int32_t *order,
                        struct error *err) {
    const int32_t groups = graph->n / size;
    int32_t *first = array_new((size_t)groups + 1, sizeof *first);
    int32_t *kind = array_new(graph->n, sizeof *kind);
    int rc = first && kind ? 0 : error_memory(err);
    for (int32_t g = 0; g <= groups && rc == 0; g++) first[g] = g * size;
    if (rc == 0)
        rc = group_items(&(struct grouping){graph, groups, 1, first, kind, quick}, order, err);
    free(first);
    free(kind);
    return rc;
}

/* Makes groups of `small` items, and then groups of those. */
static int group_in_stages(const struct grouping *grouping, int32_t small, int32_t *order,
                           struct error *err) {
    const int32_t n = grouping->graph->n;
    int32_t *inner = array_new(n, sizeof *inner), *outer = array_new(n, sizeof *outer);
    struct graph between = {0};
    int rc = inner && outer ? group_evenly(grouping->graph, small, grouping->quick, inner, err)
                            : error_memory(err);
    for (int32_t s = 0; s < n && rc == 0; s++) outer[inner[s]] = s / small;
    if (rc == 0) rc = graph_quotient(grouping->graph, outer, n / small, &between, err);
    if (rc == 0)
        rc = group_evenly(&between, grouping->first[1] / small, grouping->quick, outer, err);
    for (int32_t s = 0; s < n && rc == 0; s++)
        order[s] = inner[outer[s / small] * small + s % small];
    graph_free(&between);
    free(inner);
    free(outer);
    return rc < 0 || grouping->quick ? rc : group_improve(grouping, order, err);
}

int group_items(const struct grouping *grouping, int32_t *order, struct error *err) {
    if (group_greedily(grouping, order, err) < 0) return -1;
    if (!grouping->quick && group_improve(grouping, order, err) < 0) return -1;
    const int32_t n = grouping->graph->n, small = smallest_factor(grouping->first[1]);
    int32_t *staged = array_new(n, sizeof *staged), *group = array_new(n, sizeof *group);
    int rc = staged && group ? 0 : error_memory(err);
    if (rc == 0 && is_even(grouping) && small < grouping->first[1]) {
        rc = group_in_stages(grouping, small, staged, err);
        if (rc == 0 &&
            traffic_kept(grouping, staged, group) >= traffic_kept(grouping, order, group))
            memcpy(order, staged, n * sizeof *order);
    }
    if (rc == 0 && !grouping->quick)
        rc = group_exactly(grouping, traffic_kept(grouping, order, group), order, err);
    free(staged);
    free(group);
    return rc;
}
