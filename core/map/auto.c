/* The default: the optimum where it can be had, else multisection from the best start known. */
#include "core/base/memory.h"
#include "core/map/strategies.h"

int map_auto(const struct map_problem *problem, int32_t *slot, struct error *err) {
    const struct graph *graph = problem->graph;
    if (graph->n <= EXACT_RANKS) return map_exact(problem, slot, err);
    int32_t *tiled = array_new(graph->n, sizeof *tiled);
    int rc = tiled ? map_packed(problem, slot, err) : error_memory(err);
    if (rc == 0) rc = map_grid_try(problem, tiled, err);
    if (rc > 0) map_keep_cheaper(problem, tiled, slot);
    free(tiled);
    return rc < 0 ? -1 : map_multisection_from(problem, slot, err);
}
