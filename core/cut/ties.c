#include "core/cut/ties.h"

#include "core/memory.h"

bool ties_init(struct ties *ties, const struct cut_graph *graph, const struct goal *goal) {
    const size_t parts = (size_t)goal->parts;
    *ties = (struct ties){.graph = graph,
                          .goal = goal,
                          .part = array_new(parts + 1, sizeof *ties->part),
                          .loss = array_new(parts, sizeof *ties->loss),
                          .sum = array_new(2 * parts, sizeof *ties->sum)};
    if (ties->part && ties->loss && ties->sum) return true;
    ties_free(ties);
    return false;
}

void ties_free(struct ties *ties) {
    free(ties->part);
    free(ties->loss);
    free(ties->sum);
    *ties = (struct ties){0};
}

void ties_add_levels(struct ties *ties) {
    const struct tree *tree = ties->goal->tree;
    const int32_t *part = ties->part;
    int32_t *sum = ties->sum + ties->goal->parts;
    for (int l = 0; l + 1 < tree->depth; l++) {
        const int32_t *group = tree->level[l].group;
        const float step = (float)(tree->level[l].distance - tree->level[l + 1].distance);
        for (int32_t i = 0; i < ties->count; i++) sum[group[part[i]]] += ties->sum[part[i]];
        for (int32_t i = 1; i < ties->count; i++)
            ties->loss[i] += step * (float)(sum[group[part[0]]] - sum[group[part[i]]]);
        for (int32_t i = 0; i < ties->count; i++) sum[group[part[i]]] = 0;
    }
}
