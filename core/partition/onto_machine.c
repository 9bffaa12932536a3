#include "core/partition/onto_machine.h"

#include "core/base/memory.h"
#include "core/map/sized.h"
#include "core/partition/metrics.h"

/* See least_wanted(). At the default imbalance a core gets half its share, which costs nothing on
 * meshes; asking for more would keep the hosts from using their slack. */
enum { UNDERFILL = 16 };

static void sum_kinds(const struct graph *graph, const struct load_bounds *loads, int64_t *size,
                      int64_t *most) {
    for (int32_t kind = 0; kind < loads->kinds; kind++) {
        const double unit = load_bounds_unit(loads, kind);
        for (int32_t v = 0; v < graph->n; v++)
            size[v] += (int64_t)((double)vertex_load(graph, v, kind) * unit);
        for (int32_t p = 0; p < loads->parts; p++)
            most[p] += 1 + (int64_t)((double)loads->most[load_bounds_at(loads, p, kind)] * unit);
    }
}

int cut_onto_machine(const struct partition_problem *problem, const struct load_bounds *loads,
                     int32_t *part, bool *finished, struct error *err) {
    const struct graph *graph = problem->graph;
    const bool summed = loads->kinds > 1, last = !summed && !problem->connected && !problem->fixed;
    int64_t *least = array_new(2 * (size_t)loads->parts + (summed ? graph->n : 0), sizeof *least);
    if (!least) return error_memory(err);
    struct sizes sizes = {graph->load_count ? graph->load : NULL, least, loads->most};
    for (int32_t p = 0; p < loads->parts; p++)
        least[p] = summed ? 1 : least_wanted(problem, loads, p, 0, UNDERFILL);
    if (summed) {
        int64_t *most = least + loads->parts, *size = most + loads->parts;
        sum_kinds(graph, loads, size, most);
        sizes = (struct sizes){size, least, most};
    }
    struct map_problem mapping = {graph, problem->tree, .host_level = -1, .search = problem->search,
                                  .until_expired = last};
    /* A strong search has to pass through the default's result, which the engine then makes. */
    if (!last && mapping.search.effort == EFFORT_STRONG) mapping.search.effort = EFFORT_DEFAULT;
    const int rc = map_sized(&mapping, &sizes, part, finished, err);
    *finished = rc == 0 && *finished && last;
    free(least);
    return rc;
}
