/* The methods that cut a graph: start from METIS, repair, refine, and keep the best of several. */
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/partition/methods.h"
#include "core/partition/metrics.h"
#include "core/partition/repair.h"
#include "core/partition/starts.h"
#include "core/rng.h"

enum { RETRIES = 8 };

struct candidate {
    int32_t *part;
    double fault;
    struct amount cut;
};

static int find(const struct partition_problem *problem, const struct bounds *bounds,
                bool recursive, struct candidate *best, struct error *err) {
    const size_t bytes = problem->graph->n * sizeof *best->part;
    struct candidate next = {.part = array_new(bytes, 1)};
    int rc = next.part ? 0 : error_memory(err);
    for (int i = 0; rc == 0 && best->fault > 0 && i < RETRIES + !problem->connected; i++) {
        const uint64_t seed = rng_stream(problem->search.seed, i).state;
        rc = i < RETRIES
                 ? start_from_metis(problem, bounds, recursive != i % 2, seed, next.part, err)
                 : start_by_packing(problem->graph, bounds, next.part, err);
        if (rc == 0 && !partition_repair(problem, bounds, next.part, seed, &next.fault))
            rc = error_memory(err);
        if (rc < 0 || next.fault >= best->fault) continue;
        best->fault = next.fault;
        memcpy(best->part, next.part, bytes);
    }
    free(next.part);
    return rc;
}

static int least_cut(const struct partition_problem *problem, bool recursive, int32_t *part,
                     struct error *err) {
    struct bounds bounds;
    if (bounds_build(problem, &bounds, err) < 0) return -1;
    struct candidate best = {.part = part, .fault = INFINITY};
    int rc = find(problem, &bounds, recursive, &best, err);
    if (rc == 0 && best.fault > 0) rc = repair_refusal(problem, &bounds, part, err);
    bounds_free(&bounds);
    return rc < 0 ? -1 : renumber_clusters(problem, part, err);
}

int partition_kway(const struct partition_problem *problem, struct partition *out,
                   struct error *err) {
    return least_cut(problem, false, out->part, err);
}

int partition_recursive(const struct partition_problem *problem, struct partition *out,
                        struct error *err) {
    return least_cut(problem, true, out->part, err);
}
