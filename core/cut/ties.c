#include "core/cut/ties.h"

#include "core/base/memory.h"

bool ties_init(struct ties *ties, const struct cut_graph *graph, const struct goal *goal,
               int32_t *part_of) {
    const size_t parts = (size_t)goal->parts;
    *ties = (struct ties){.graph = graph,
                          .goal = goal,
                          .part_of = part_of,
                          .part = array_new(parts + 1, sizeof *ties->part),
                          .loss = array_new(parts, sizeof *ties->loss),
                          .sum = array_new(2 * parts, sizeof *ties->sum)};
    if (ties->part && ties->loss && ties->sum &&
        dense_init(graph, goal->parts, part_of, &ties->dense))
        return true;
    ties_free(ties);
    return false;
}

void ties_free(struct ties *ties) {
    dense_free(&ties->dense);
    free(ties->part);
    free(ties->loss);
    free(ties->sum);
    *ties = (struct ties){0};
}

void ties_look_up(struct ties *ties, int32_t v) {
    const int32_t parts = ties->count = ties->goal->parts, own = ties->part[0];
    for (int32_t i = 1; i < parts; i++) ties->part[i] = i - (i <= own);
    for (int32_t p = 0; p < parts; p++) ties->sum[p] = ties->dense.tie[p * ties->dense.n + v];
}

void ties_add_levels(struct ties *ties) {
    const struct tree *tree = ties->goal->tree;
    const int32_t *part = ties->part;
    int32_t *sum = ties->sum + ties->goal->parts;
    for (int32_t i = 0; i < ties->count; i++) ties->loss[i] = 0;
    for (int l = 0; l + 1 < tree->depth; l++) {
        const int32_t *group = tree->level[l].group;
        const float step = (float)(tree->level[l].distance - tree->level[l + 1].distance);
        for (int32_t i = 0; i < ties->count; i++) sum[group[part[i]]] += ties->sum[part[i]];
        for (int32_t i = 1; i < ties->count; i++)
            ties->loss[i] += step * (float)(sum[group[part[0]]] - sum[group[part[i]]]);
        for (int32_t i = 0; i < ties->count; i++) sum[group[part[i]]] = 0;
    }
}
