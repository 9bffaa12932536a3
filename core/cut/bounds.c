#include "core/cut/bounds.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/cut/volume.h"

/* A fifth less on the busiest link is worth 1% of the cost. */
#define BUSIEST_POWER 0.05

int64_t *bounds_loads(const struct bounds *bounds, const struct cut_graph *graph,
                      const int32_t *part) {
    int64_t *load = array_new(bounds_count(bounds, graph), sizeof *load);
    for (int32_t kind = 0; load && kind <= graph->extra_kinds; kind++)
        for (int32_t v = 0; v < graph->n; v++)
            load[bounds_at(bounds, part[v], kind)] += vertex_size(graph, v, kind);
    return load;
}

/* The weight between different groups of parts; between different parts without `group`. */
static int64_t crossing(const struct cut_graph *graph, const int32_t *part, const int32_t *group) {
    int64_t twice = 0;
    for (int32_t v = 0; v < graph->n; v++)
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t a = part[v], b = part[graph->to[e]];
            twice += graph->weight[e] & -(group ? group[a] != group[b] : a != b);
        }
    return twice / 2;
}

double bounds_cost(const struct bounds *bounds, const struct cut_graph *graph,
                   const int32_t *part) {
    double cost = (double)crossing(graph, part, NULL);
    for (int l = 0; bounds->tree && l + 1 < bounds->tree->depth; l++) {
        const struct level *level = &bounds->tree->level[l];
        cost += (level->distance - level[1].distance) * (double)crossing(graph, part, level->group);
    }
    return cost;
}

bool bounds_score(const struct bounds *bounds, const struct cut_graph *graph, const int32_t *part,
                  double *score) {
    if (bounds->volume_weight) return volume_cost(graph, bounds, part, score);
    *score = bounds_cost(bounds, graph, part);
    if (!bounds->linked) return true;
    int64_t *traffic = array_new(bounds->parts, sizeof *traffic), busiest = 0;
    if (!traffic) return false;
    for (int32_t v = 0; v < graph->n; v++) {
        int32_t foreign = 0;
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            foreign += graph->weight[e] & -(part[graph->to[e]] != part[v]);
        traffic[part[v]] += foreign;
        if (traffic[part[v]] > busiest) busiest = traffic[part[v]];
    }
    free(traffic);
    *score *= pow((double)busiest, BUSIEST_POWER);
    return true;
}
