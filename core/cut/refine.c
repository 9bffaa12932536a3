/* Annealing moves all borders at once, and lets load pass from part to part. It leaves them a
 * little rough, so flows, which find the exact best border of two parts, come after it. */
#include "core/cut/refine.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/bisection.h"
#include "core/cut/flow.h"
#include "core/cut/volume.h"

enum {
    SHALLOW_SWEEPS = 3, /* times those of a level, to let the melt set */
    POLISH_SWEEPS = 4,  /* likewise: borders in 3D take that long to become flat */
    SMALL_PART = 2000,  /* vertices. Flows between such parts are quick... */
};
static const double POLISH_FLOWS = 2.5; /* ...so polishing gives them so many times their share */
static const double SHALLOW_HEAT = 0.3; /* melts the cut altogether */

static struct schedule schedule_for(const struct recipe *recipe, struct depth depth) {
    if (depth.coarsest && recipe->shallow)
        return (struct schedule){SHALLOW_SWEEPS * recipe->sweeps, .heat = SHALLOW_HEAT};
    const bool longer = recipe->polish && !depth.coarse;
    return (struct schedule){recipe->sweeps * (longer ? POLISH_SWEEPS : 1),
                             .heat = depth.coarsest ? FIRST_HEAT : LATER_HEAT};
}

static double flows_for(const struct cut_graph *graph, const struct bounds *bounds,
                        const struct recipe *recipe, struct depth depth) {
    if (!recipe->polish) return recipe->flows;
    /* Borders that flows have drawn on the finest level, they rarely better on a coarse one. */
    if (depth.coarse) return 0;
    return recipe->flows * (graph->n / bounds->parts < SMALL_PART ? POLISH_FLOWS : 1);
}

static bool improve(const struct cut_graph *graph, const struct bounds *bounds,
                    const struct recipe *recipe, struct depth depth, struct rng *rng,
                    struct candidate *candidate) {
    const struct schedule schedule = schedule_for(recipe, depth);
    int32_t *part = candidate->part;
    if (bounds->volume_weight)
        return volume_anneal(graph, bounds, schedule, rng, candidate->price, part);
    if (!anneal(graph, bounds, schedule, rng, candidate->price, part)) return false;
    if (recipe->flows == 0) return true;
    /* A flow has to beat the present border, so that should be within the bounds. */
    const bool halves = bounds->parts == 2 && graph->extra_kinds == 0 && !bounds->connected;
    if (halves && !bisection_improve(graph, bounds, depth.coarse, 0, rng, part)) return false;
    return flow_refine(graph, bounds, flows_for(graph, bounds, recipe, depth), rng, part);
}

/* The score, or INFINITY if a load is outside its bounds. */
static bool score_if_within(const struct cut_graph *graph, const struct bounds *bounds,
                            const int32_t *part, double *score) {
    int64_t *load = bounds_loads(bounds, graph, part);
    if (!load) return false;
    bool within = true;
    for (size_t i = 0; i < bounds_count(bounds, graph); i++)
        within &= load[i] >= bounds->least[i] && load[i] <= bounds->most[i];
    free(load);
    *score = INFINITY;
    return !within || bounds_score(bounds, graph, part, score);
}

/* Annealing finds better shapes than bisection does, unless that has hit on a rare one, such as the
 * cut of a ladder along its length. So a new cut that keeps the bounds has to be beaten. */
static bool improve_new_cut(const struct cut_graph *graph, const struct bounds *bounds,
                            const struct recipe *recipe, struct depth depth, struct rng *rng,
                            struct candidate *candidate) {
    double before, after;
    if (!score_if_within(graph, bounds, candidate->part, &before)) return false;
    if (before == INFINITY) return improve(graph, bounds, recipe, depth, rng, candidate);
    const size_t bytes = graph->n * sizeof *candidate->part;
    int32_t *kept = malloc(bytes);
    if (!kept) return false;
    memcpy(kept, candidate->part, bytes);
    const bool ok = improve(graph, bounds, recipe, depth, rng, candidate) &&
                    bounds_score(bounds, graph, candidate->part, &after);
    if (ok && before < after) {
        memcpy(candidate->part, kept, bytes);
        memset(candidate->price, 0, bounds_count(bounds, graph) * sizeof *candidate->price);
    }
    free(kept);
    return ok;
}

bool refine_level(const struct cut_graph *graph, const struct bounds *bounds,
                  const struct recipe *recipe, struct depth depth, struct rng *rng,
                  struct candidate *candidate) {
    if (recipe->sweeps == 0)
        return depth.coarsest ||
               bisection_improve(graph, bounds, depth.coarse, 0, rng, candidate->part);
    /* A shallow pass is there for its melt, whose worth shows only on the finer levels. */
    const bool melts = recipe->shallow && depth.coarse;
    if (depth.coarsest && !recipe->start && !melts)
        return improve_new_cut(graph, bounds, recipe, depth, rng, candidate);
    return improve(graph, bounds, recipe, depth, rng, candidate);
}
