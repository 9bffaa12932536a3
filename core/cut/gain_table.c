#include "core/cut/gain_table.h"

#include "core/base/memory.h"

bool gains_init(struct gain_table *gains, const struct cut_graph *graph,
                const struct bounds *bounds, int32_t *part_of) {
    const size_t parts = (size_t)bounds->parts;
    *gains = (struct gain_table){.graph = graph,
                                 .bounds = bounds,
                                 .part_of = part_of,
                                 .part = array_new(parts + 1, sizeof *gains->part),
                                 .loss = array_new(parts, sizeof *gains->loss),
                                 .sum = array_new(2 * parts, sizeof *gains->sum)};
    if (gains->part && gains->loss && gains->sum &&
        dense_init(graph, bounds->parts, part_of, &gains->dense))
        return true;
    gains_free(gains);
    return false;
}

void gains_free(struct gain_table *gains) {
    dense_free(&gains->dense);
    free(gains->part);
    free(gains->loss);
    free(gains->sum);
    *gains = (struct gain_table){0};
}

void gains_look_up(struct gain_table *gains, int32_t v) {
    const int32_t parts = gains->count = gains->bounds->parts, own = gains->part[0];
    for (int32_t i = 1; i < parts; i++) gains->part[i] = i - (i <= own);
    for (int32_t p = 0; p < parts; p++)
        gains->sum[p] = gains->dense.traffic[p * gains->dense.n + v];
}

void gains_add_levels(struct gain_table *gains) {
    const struct tree *tree = gains->bounds->tree;
    const int32_t *part = gains->part;
    int32_t *sum = gains->sum + gains->bounds->parts;
    for (int32_t i = 0; i < gains->count; i++) gains->loss[i] = 0;
    for (int l = 0; l + 1 < tree->depth; l++) {
        const int32_t *group = tree->level[l].group;
        const float step = (float)(tree->level[l].distance - tree->level[l + 1].distance);
        for (int32_t i = 0; i < gains->count; i++) sum[group[part[i]]] += gains->sum[part[i]];
        for (int32_t i = 1; i < gains->count; i++)
            gains->loss[i] += step * (float)(sum[group[part[0]]] - sum[group[part[i]]]);
        for (int32_t i = 0; i < gains->count; i++) sum[group[part[i]]] = 0;
    }
}
