#include "core/cut/cycle.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/cut/anneal.h"
#include "core/cut/balance.h"
#include "core/cut/coarsen.h"
#include "core/cut/split.h"

/* Coarsening ends at this many vertices and so many more for each part. */
enum { COARSEST = 60, FRESH_PER_PART = 10, LATER_PER_PART = 5 };
/* It takes at least this many coarse vertices to fill a part. */
enum { CLUSTERS_PER_PART = 4 };

struct cycle {
    const struct bounds *bounds;
    int32_t fresh_parts; /* 0: the vertices carry labels, each equal to a part modulo their count */
    int64_t largest;     /* cluster */
    int sweeps;
    struct rng *rng;
    float *price;
};

static bool descend(const struct cycle *cycle, const struct cut_graph *graph, int32_t *part) {
    const struct bounds *bounds = cycle->bounds;
    if (search_expired(bounds->search)) return true;
    struct coarse coarse = {0};
    const int64_t per_part = cycle->fresh_parts ? FRESH_PER_PART : LATER_PER_PART;
    bool ok = graph->n <= COARSEST + per_part * bounds->parts ||
              coarsen(graph, cycle->fresh_parts ? NULL : part, cycle->largest, cycle->rng, &coarse);
    const bool coarsest = coarse.graph.n == 0;
    if (!coarsest) {
        ok = descend(cycle, &coarse.graph, coarse.part);
        if (ok) coarse_project(&coarse, graph->n, part);
    } else if (cycle->fresh_parts) {
        ok = ok && split(graph, bounds, cycle->fresh_parts, SPLIT_STARTS, cycle->rng, part);
    } else {
        for (int32_t v = 0; v < graph->n; v++) part[v] %= bounds->parts;
    }
    coarse_free(&coarse);
    if (!ok || search_expired(bounds->search)) return ok;
    const struct schedule schedule = {cycle->sweeps, coarsest ? FIRST_HEAT : LATER_HEAT};
    return anneal(graph, bounds, schedule, cycle->rng, cycle->price, part);
}

static bool run(struct cycle cycle, const struct cut_graph *graph, struct candidate *out) {
    const struct bounds *bounds = cycle.bounds;
    cycle.largest = 1 + cut_graph_size(graph) / bounds->parts / CLUSTERS_PER_PART;
    cycle.price = array_new(bounds->parts, sizeof *cycle.price);
    bool balanced = false;
    out->score = INFINITY;
    const bool ok = cycle.price && descend(&cycle, graph, out->part) &&
                    (search_expired(bounds->search) ||
                     balance(graph, bounds, cycle.price, out->part, &balanced)) &&
                    (!balanced || bounds_score(bounds, graph, out->part, &out->score));
    free(cycle.price);
    return ok;
}

bool cycle_fresh(const struct cut_graph *graph, const struct bounds *bounds, int32_t parts,
                 int sweeps, struct rng *rng, struct candidate *out) {
    return run((struct cycle){bounds, parts, .sweeps = sweeps, .rng = rng}, graph, out);
}

bool cycle_from(const struct cut_graph *graph, const struct bounds *bounds, const int32_t *start,
                const int32_t *mate, int sweeps, struct rng *rng, struct candidate *out) {
    const int32_t room = INT32_MAX / bounds->parts;
    for (int32_t v = 0; v < graph->n; v++)
        out->part[v] = start[v] + (mate ? mate[v] % room * bounds->parts : 0);
    return run((struct cycle){bounds, .sweeps = sweeps, .rng = rng}, graph, out);
}
