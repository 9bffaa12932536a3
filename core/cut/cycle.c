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
    const struct goal *goal;
    int32_t fresh_parts; /* 0: the vertices carry labels, each equal to a part modulo their count */
    int64_t largest;     /* cluster */
    int sweeps;
    struct rng *rng;
    float *price;
};

static bool descend(const struct cycle *cycle, const struct cut_graph *graph, int32_t *part) {
    const struct goal *goal = cycle->goal;
    if (search_expired(goal->search)) return true;
    struct coarse coarse = {0};
    const int64_t per_part = cycle->fresh_parts ? FRESH_PER_PART : LATER_PER_PART;
    bool ok = graph->n <= COARSEST + per_part * goal->parts ||
              coarsen(graph, cycle->fresh_parts ? NULL : part, cycle->largest, cycle->rng, &coarse);
    const bool coarsest = coarse.graph.n == 0;
    if (!coarsest) {
        ok = descend(cycle, &coarse.graph, coarse.part);
        if (ok) coarse_project(&coarse, graph->n, part);
    } else if (cycle->fresh_parts) {
        ok = ok && split(graph, goal, cycle->fresh_parts, SPLIT_STARTS, cycle->rng, part);
    } else {
        for (int32_t v = 0; v < graph->n; v++) part[v] %= goal->parts;
    }
    coarse_free(&coarse);
    if (!ok || search_expired(goal->search)) return ok;
    const struct schedule schedule = {cycle->sweeps, coarsest ? FIRST_HEAT : LATER_HEAT};
    return anneal(graph, goal, schedule, cycle->rng, cycle->price, part);
}

static bool run(struct cycle cycle, const struct cut_graph *graph, struct candidate *out) {
    const struct goal *goal = cycle.goal;
    cycle.largest = 1 + cut_graph_size(graph) / goal->parts / CLUSTERS_PER_PART;
    cycle.price = array_new(goal->parts, sizeof *cycle.price);
    bool balanced = false;
    out->score = INFINITY;
    const bool ok =
        cycle.price && descend(&cycle, graph, out->part) &&
        (search_expired(goal->search) || balance(graph, goal, cycle.price, out->part, &balanced)) &&
        (!balanced || goal_score(goal, graph, out->part, &out->score));
    free(cycle.price);
    return ok;
}

bool cycle_fresh(const struct cut_graph *graph, const struct goal *goal, int32_t parts, int sweeps,
                 struct rng *rng, struct candidate *out) {
    return run((struct cycle){goal, parts, .sweeps = sweeps, .rng = rng}, graph, out);
}

bool cycle_from(const struct cut_graph *graph, const struct goal *goal, const int32_t *start,
                const int32_t *mate, int sweeps, struct rng *rng, struct candidate *out) {
    const int32_t room = INT32_MAX / goal->parts;
    for (int32_t v = 0; v < graph->n; v++)
        out->part[v] = start[v] + (mate ? mate[v] % room * goal->parts : 0);
    return run((struct cycle){goal, .sweeps = sweeps, .rng = rng}, graph, out);
}
