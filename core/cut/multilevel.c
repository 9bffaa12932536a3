/* On a coarse level one move shifts a whole region, so the layout is settled there, where the graph
 * is small. Each finer level then has only the borders left to improve. The bisections that make
 * the coarsest level's first cut are passes of this same driver, with a cheaper recipe. */
#include "core/cut/multilevel.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/balance.h"
#include "core/cut/bisection.h"
#include "core/cut/coarsen.h"
#include "core/cut/grow.h"
#include "core/cut/pieces.h"
#include "core/cut/refine.h"
#include "core/cut/split.h"

enum {
    /* Coarsening ends at COARSEST vertices and so many more for each part. A new cut needs finer
     * ones to choose from than one that is only refined. */
    COARSEST = 60,
    NEW_PER_PART = 10,
    REFINED_PER_PART = 5,
    BISECTION_COARSEST = 32, /* without annealing, which cannot mend a poor start */
    VERTICES_TO_FILL = 4,    /* no coarse vertex is larger than this share of a part */
    SHALLOW_VERTICES = 260,  /* in place of COARSEST in a shallow pass; none holds a larger share */
    BISECTION_STARTS = 3,    /* more gain nothing that annealing would not */
    BISECTION_SWEEPS = 20,   /* with several kinds of size, which only annealing can hold */
    MOST_TRIES = 64,         /* on one level, which bounds their memory */
    LARGE_ARCS = 6000000,    /* see shrink() */
};

/* What is the same on all levels of one pass. */
struct pass {
    const struct bounds *bounds;
    const struct recipe *recipe;
    int64_t coarsest, largest; /* in vertices, and the size of one */
};

struct level_job {
    const struct pass *pass;
    const struct cut_graph *graph;
    const int32_t *start, *mate;
    bool coarse;
    double tries; /* a fraction carries over to the next level */
    uint64_t seed;
    int threads;
};

static bool cut_level(struct level_job job, struct candidate *out);
static bool run_pass(const struct cut_graph *graph, const struct bounds *bounds,
                     const struct recipe *recipe, uint64_t seed, int threads,
                     struct candidate *out);

static bool is_withdrawn(const struct pass *pass) {
    return pass->recipe->optional && search_expired(pass->bounds->search);
}

/* A large graph skips a level, which would be the largest of all that stay in memory. */
static bool shrink(const struct level_job *job, struct rng *rng, struct coarse *out) {
    const struct pass *pass = job->pass;
    const struct cut_graph *graph = job->graph;
    if (graph->n <= pass->coarsest) return true;
    if (!coarsen(graph, job->start, job->mate, pass->largest, rng, out)) return false;
    if (graph->start[graph->n] < LARGE_ARCS || out->graph.n <= pass->coarsest) return true;
    struct coarse next;
    const bool ok =
        coarsen(&out->graph, job->start ? out->part : NULL, out->mate, pass->largest, rng, &next);
    if (next.graph.n > 0) {
        for (int32_t v = 0; v < graph->n; v++) out->vertex[v] = next.vertex[out->vertex[v]];
        const struct coarse skipped = {out->graph, next.vertex, out->part, out->mate};
        *out = (struct coarse){next.graph, out->vertex, next.part, next.mate};
        next = skipped;
    }
    coarse_free(&next);
    return ok;
}

static bool cut_coarse(struct level_job job, struct coarse *coarse, struct rng *rng,
                       struct candidate *out) {
    const int32_t n = job.graph->n;
    const double shrinkage = (double)(n + job.graph->start[n]) /
                             (coarse->graph.n + coarse->graph.start[coarse->graph.n]);
    job.graph = &coarse->graph;
    job.start = job.start ? coarse->part : NULL;
    job.mate = coarse->mate;
    job.coarse = true;
    if (job.pass->recipe->branching > 0) job.tries *= pow(shrinkage, job.pass->recipe->branching);
    job.seed = rng_next(rng);
    if (!cut_level(job, &(struct candidate){coarse->part, INFINITY, INFINITY, out->price}))
        return false;
    coarse_project(coarse, n, out->part);
    return true;
}

static bool bisect(const void *context, const struct cut_graph *graph, const struct bounds *bounds,
                   struct rng *rng, int32_t *side) {
    const struct recipe *whole = context;
    const struct recipe recipe = {.sweeps = graph->extra_kinds ? BISECTION_SWEEPS : 0,
                                  .orderly = whole->orderly};
    float price[2 * (1 + MAX_LOADS)];
    struct candidate halves = {side, .price = price};
    return run_pass(graph, bounds, &recipe, rng_next(rng), 1, &halves);
}

/* Recursive bisection mostly gives the better shapes. But it knows nothing of fixed vertices, would
 * leave a connected part astride two components, and may be far from any connected parts. */
static bool cut_anew(const struct level_job *job, struct rng *rng, int32_t *part) {
    const struct cut_graph *graph = job->graph;
    const struct bounds *bounds = job->pass->bounds;
    const int32_t parts = job->pass->recipe->parts ? job->pass->recipe->parts : bounds->parts;
    int32_t strays = 0;
    if (graph->fixed) return grow_parts(graph, bounds, rng, part);
    if (bounds->connected) {
        memset(part, 0, graph->n * sizeof *part);
        if (!pieces_join(graph, 1, part, &strays)) return false;
        if (strays > 0 || rng_below(rng, 2)) return grow_parts(graph, bounds, rng, part);
    }
    if (bounds->parts == 2 && parts == 2)
        return bisection_improve(graph, bounds, job->coarse, BISECTION_STARTS, rng, part);
    return split(graph, bounds, parts, bisect, job->pass->recipe, rng, part);
}

static bool cut_coarsest(const struct level_job *job, struct rng *rng, struct candidate *out) {
    const struct bounds *bounds = job->pass->bounds;
    int32_t strays;
    memset(out->price, 0, bounds_count(bounds, job->graph) * sizeof *out->price);
    if (job->start)
        memmove(out->part, job->start, job->graph->n * sizeof *out->part);
    else if (!cut_anew(job, rng, out->part))
        return false;
    return !bounds->connected || pieces_join(job->graph, bounds->parts, out->part, &strays);
}

static bool try_level(const struct level_job *job, int index, struct candidate *out) {
    if (is_withdrawn(job->pass)) return true;
    struct rng rng = rng_stream(job->seed, index);
    struct coarse coarse = {0};
    bool ok = shrink(job, job->pass->recipe->orderly && index == 0 ? NULL : &rng, &coarse);
    const bool coarsest = coarse.graph.n == 0;
    if (ok) ok = coarsest ? cut_coarsest(job, &rng, out) : cut_coarse(*job, &coarse, &rng, out);
    coarse_free(&coarse);
    if (!ok || is_withdrawn(job->pass)) return ok;
    const struct depth depth = {job->coarse, coarsest};
    return refine_level(job->graph, job->pass->bounds, job->pass->recipe, depth, &rng, out);
}

/* Prices hold all tries near their bounds, so the cost alone tells them apart. */
static bool enter_try(void *context, int index, struct candidate *out) {
    const struct level_job *job = context;
    if (index > 0 && search_expired(job->pass->bounds->search)) return true;
    if (!try_level(job, index, out)) return false;
    out->fault = 0;
    return bounds_score(job->pass->bounds, job->graph, out->part, &out->score);
}

static bool cut_level(struct level_job job, struct candidate *out) {
    const int tries = (int)fmin(job.tries, MOST_TRIES);
    if (tries < 2) return try_level(&job, 0, out);
    const struct contest contest = {tries, job.threads, job.graph->n,
                                    .prices = bounds_count(job.pass->bounds, job.graph)};
    job.tries /= tries;
    job.threads = job.threads > tries ? job.threads / tries : 1;
    return contest_hold(contest, enter_try, &job, out);
}

bool candidate_finish(const struct cut_graph *graph, const struct bounds *bounds,
                      struct candidate *candidate) {
    return balance(graph, bounds, candidate->price, candidate->part, &candidate->fault) &&
           bounds_score(bounds, graph, candidate->part, &candidate->score);
}

static bool run_pass(const struct cut_graph *graph, const struct bounds *bounds,
                     const struct recipe *recipe, uint64_t seed, int threads,
                     struct candidate *out) {
    const int64_t per_part = recipe->start ? REFINED_PER_PART : NEW_PER_PART;
    int64_t coarsest = (recipe->shallow ? SHALLOW_VERTICES : COARSEST) + per_part * bounds->parts;
    if (recipe->sweeps == 0) coarsest = BISECTION_COARSEST;
    int64_t fewest = VERTICES_TO_FILL * (int64_t)bounds->parts;
    if (recipe->shallow && fewest < SHALLOW_VERTICES) fewest = SHALLOW_VERTICES;
    const struct pass pass = {bounds, recipe, coarsest, 1 + cut_graph_size(graph) / fewest};
    const struct level_job job = {&pass,      graph,        recipe->start,     recipe->mate,
                                  .tries = 1, .seed = seed, .threads = threads};
    return cut_level(job, out);
}

bool multilevel(const struct cut_graph *graph, const struct bounds *bounds,
                const struct recipe *recipe, uint64_t seed, int threads, struct candidate *out) {
    float *price = array_new(bounds_count(bounds, graph), sizeof *price);
    struct candidate found = {out->part, INFINITY, INFINITY, price};
    bool ok = price && run_pass(graph, bounds, recipe, seed, threads, &found);
    if (ok && !(recipe->optional && search_expired(bounds->search)))
        ok = candidate_finish(graph, bounds, &found);
    out->fault = found.fault;
    out->score = found.score;
    free(price);
    return ok;
}
