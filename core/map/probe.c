/* Two short passes run side by side: one cuts anew, and one refines the cut in hand. That cut is
 * settled if refining gains nothing and the new one is either far worse or costs exactly the same,
 * which two unrelated cuts hardly do unless both are optimal. */
#include "core/map/probe.h"

#include <math.h>

#include "core/base/rng.h"
#include "core/cut/multilevel.h"

enum { ANEW, REFINED, PASSES };
enum { FEWEST_SWEEPS = 4, MOST_SWEEPS = 30, WORK_PER_SWEEP = 16 };

/* What a full search may gain on a short pass. It is more where it can also choose the sizes. */
#define REACH_AT_EXACT_SIZES 1.05
#define REACH_WITH_ROOM 1.15

struct probe {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    const int32_t *part;
    int sweeps;
    uint64_t seed;
    double score[PASSES];
};

static bool run_pass(void *context, int index, struct candidate *out) {
    struct probe *probe = context;
    const struct recipe recipe = {
        .sweeps = probe->sweeps, .start = index == REFINED ? probe->part : NULL, .optional = true};
    const uint64_t seed = rng_stream(~probe->seed, index).state;
    const bool ok = multilevel(probe->graph, probe->bounds, &recipe, seed, 1, out);
    probe->score[index] = out->score;
    return ok;
}

static bool has_room(const struct bounds *bounds) {
    for (int32_t p = 0; p < bounds->parts; p++)
        if (bounds->least[p] < bounds->most[p]) return true;
    return false;
}

bool probe_cut(const struct cut_graph *graph, const struct bounds *bounds,
               struct cut_request request, int32_t *part, bool *settled) {
    struct candidate best = {.part = part};
    if (!bounds_score(bounds, graph, part, &best.score)) return false;
    const double before = best.score;
    *settled = before == 0;
    if (*settled) return true;
    const int sweeps = (int)fmin(MOST_SWEEPS, FEWEST_SWEEPS + request.work / WORK_PER_SWEEP);
    struct probe probe = {graph, bounds, part, sweeps, request.seed, {0}};
    const struct contest contest = {PASSES, request.threads, .vertices = graph->n};
    if (!contest_hold(contest, run_pass, &probe, &best)) return false;
    const double reach = has_room(bounds) ? REACH_WITH_ROOM : REACH_AT_EXACT_SIZES;
    *settled =
        best.score == before && (probe.score[ANEW] == before || probe.score[ANEW] > reach * before);
    return true;
}
