/* Two good partitions are mostly good in different places. A multilevel pass that coarsens only
 * what both keep together has the borders of both to choose from, even on its coarsest level. */
#include "core/cut/evolve.h"

#include <math.h>
#include <string.h>

#include "core/base/rng.h"
#include "core/cut/multilevel.h"

enum {
    PASS_OVERHEAD = 30, /* what a pass costs before its first sweep, in sweeps */
    FEW_PARTS = 32,     /* with more, every pass stops at some hundred vertices or above */
    ELITE_SHARE = 4,    /* the best quarter of a generation may take the place of the worst */
};

struct population {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    struct cut_request request;
    int size, generations, sweeps;
    int generation;
    struct contest members, children;
};

/* The work goes about equally into longer annealing, more members and more generations. The size is
 * even, for two threads. */
static void plan(struct population *all, double work) {
    double sweeps = all->request.sweeps;
    if (sweeps == 0) sweeps = fmax(1, fmin(work / 2, PASS_OVERHEAD + sqrt(work)));
    const double passes = work / sweeps;
    all->size = passes < 2 && all->request.sweeps ? 1 : 2 * (int)fmax(1, round(sqrt(passes) / 2));
    all->generations = (int)fmax(1, round(passes / all->size));
    all->sweeps = (int)sweeps;
}

/* The fewest parts that can hold the graph or, for every second member, up to twice as many: it
 * may pay to leave room unused, but never to fill two parts that would fit in one. */
static int32_t parts_to_fill(const struct population *all, int index, struct rng *rng) {
    const struct bounds *bounds = all->bounds;
    int32_t parts = 0;
    for (int64_t left = cut_graph_size(all->graph); parts < bounds->parts && left > 0; parts++)
        left -= bounds->most[parts];
    if (index % 2 == 0 && parts > 0) parts += index ? 1 + rng_below(rng, parts) : parts;
    const bool all_needed = parts >= bounds->parts || bounds->least[parts] > 0 || bounds->filled;
    return parts < 1 || all_needed ? bounds->parts : parts;
}

/* A member that has no partition yet gets a new cut; any other is crossed with a random mate. */
static bool breed(void *context, int index, struct candidate *child) {
    const struct population *all = context;
    const struct cut_request *request = &all->request;
    const struct candidate *member = all->members.entry;
    struct rng rng = rng_stream(request->seed, (uint64_t)all->generation * all->size + index);
    struct recipe recipe = {all->sweeps, request->flows,
                            .optional = request->start || all->generation > 0 || index > 0};
    if (member[index].fault == INFINITY) {
        recipe.shallow = request->branching > 0 && index % 2 && all->bounds->parts <= FEW_PARTS;
        recipe.branching = request->branching;
        recipe.orderly = request->branching > 0 && index == 0;
        recipe.parts = parts_to_fill(all, index, &rng);
    } else {
        const int mate = (index + 1 + rng_below(&rng, all->size - 1)) % all->size;
        recipe.start = member[index].part;
        recipe.mate = member[mate].part;
        recipe.polish = request->branching > 0;
    }
    const int threads = request->threads > all->size ? request->threads / all->size : 1;
    return multilevel(all->graph, all->bounds, &recipe, rng_next(&rng), threads, child);
}

/* Makes `from` the index-th member if it is no worse. */
static void offer(struct population *all, int index, const struct candidate *from) {
    struct candidate *member = &all->members.entry[index];
    if (from->fault < INFINITY && !candidate_beats(member, from))
        contest_copy(&all->members, from, member);
}

/* Each member has a child that may take its place. Then `start` and the best
 * members may take the last places, so that the work gathers on the best lines. */
static bool next_generation(struct population *all, const struct candidate *start) {
    if (!contest_run(&all->children, breed, all)) return false;
    for (int i = 0; i < all->size; i++) offer(all, i, &all->children.entry[i]);
    contest_rank(&all->members);
    for (int i = 0; i < all->size / ELITE_SHARE; i++)
        offer(all, all->size - 1 - i, &all->members.entry[i]);
    offer(all, all->size - 1, start);
    contest_rank(&all->members);
    all->generation++;
    return true;
}

static bool is_over(const struct population *all) {
    const struct candidate *best = all->members.entry;
    return (best->fault == 0 && best->score == 0) || search_expired(all->bounds->search);
}

static bool run_generations(struct population *all, const struct candidate *start) {
    /* Bisection cannot see distances between parts. */
    for (int i = 0; i < all->size && (all->request.only_refine || all->bounds->tree); i++)
        offer(all, i, start);
    do {
        if (!next_generation(all, start)) return false;
    } while (all->generation < all->generations && !is_over(all));
    return true;
}

bool search_cut(const struct cut_graph *graph, const struct bounds *bounds,
                struct cut_request request, int32_t *part, double *fault) {
    struct candidate best = {part, INFINITY, INFINITY, NULL};
    if (request.start && !candidate_finish(graph, bounds, &best)) return false;
    *fault = best.fault;
    if (best.fault == 0 && best.score == 0) return true;
    struct population all = {graph, bounds, .request = request};
    plan(&all, request.work);
    all.members = all.children = (struct contest){all.size, request.threads, .vertices = graph->n};
    const bool ok =
        contest_open(&all.members) && contest_open(&all.children) && run_generations(&all, &best);
    if (ok && candidate_beats(all.members.entry, &best))
        contest_copy(&all.members, all.members.entry, &best);
    *fault = best.fault;
    contest_close(&all.members);
    contest_close(&all.children);
    return ok;
}
