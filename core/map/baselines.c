/* The orders that launchers use when nobody maps. */
#include "core/base/memory.h"
#include "core/map/strategies.h"

int map_packed(const struct map_problem *problem, int32_t *slot, struct error *err) {
    (void)err;
    for (int32_t v = 0; v < problem->graph->n; v++) slot[v] = v;
    return 0;
}

/* Deals the ranks to the hosts in turn or, on one host, to the groups of its top level. */
int map_round_robin(const struct map_problem *problem, int32_t *slot, struct error *err) {
    if (problem->tree->depth == 0) return map_packed(problem, slot, err);
    const struct level *level =
        &problem->tree->level[problem->host_level < 0 ? 0 : problem->host_level];
    int32_t *open = array_new(level->count, sizeof *open);
    if (!open) return error_memory(err);
    int32_t count = level->count;
    for (int32_t g = 0; g < count; g++) open[g] = g;
    for (int32_t v = 0, round = 0; v < problem->graph->n; round++) {
        int32_t kept = 0;
        for (int32_t i = 0; i < count && v < problem->graph->n; i++) {
            slot[v] = level->first[open[i]] + round;
            if (slot[v++] + 1 < level->first[open[i] + 1]) open[kept++] = open[i];
        }
        count = kept;
    }
    free(open);
    return 0;
}
