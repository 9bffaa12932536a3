#include "core/cut/goal.h"

#include <math.h>

#include "core/base/memory.h"

/* A fifth less on the busiest link is worth 1% of the cost. */
#define BUSIEST_POWER 0.05

int64_t *goal_loads(const struct goal *goal, const struct cut_graph *graph, const int32_t *part) {
    int64_t *load = array_new(goal->parts, sizeof *load);
    for (int32_t v = 0; load && v < graph->n; v++) load[part[v]] += graph->size[v];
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

double goal_cost(const struct goal *goal, const struct cut_graph *graph, const int32_t *part) {
    double cost = (double)crossing(graph, part, NULL);
    for (int l = 0; goal->tree && l + 1 < goal->tree->depth; l++) {
        const struct level *level = &goal->tree->level[l];
        cost += (level->distance - level[1].distance) * (double)crossing(graph, part, level->group);
    }
    return cost;
}

bool goal_score(const struct goal *goal, const struct cut_graph *graph, const int32_t *part,
                double *score) {
    *score = goal_cost(goal, graph, part);
    if (!goal->linked) return true;
    int64_t *traffic = array_new(goal->parts, sizeof *traffic), busiest = 0;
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
