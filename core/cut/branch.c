#include "core/cut/branch.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/cut/anneal.h"
#include "core/cut/balance.h"
#include "core/cut/coarsen.h"
#include "core/cut/split.h"

/* Coarsening ends below the first, and no coarse vertex is larger than the second allows. */
enum { VERTICES_PER_PART = 24, CLUSTERS_PER_PART = 10 };

enum { MOST_TRIES = 64, LARGE_ARCS = 6000000 };

struct attempt {
    int32_t *part;
    float *price; /* as annealing left it */
    double cost;
};

/* The tries on one level. */
struct fork {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    struct branching branching;
    bool finest;
    uint64_t seed;
    int threads;
    struct attempt *attempts;
};

static bool best_of(struct fork fork, struct attempt *out);

/* A large graph skips a level, which would be the largest of all that stay in memory. */
static bool shrink(const struct fork *fork, struct rng *rng, struct coarse *out) {
    const struct cut_graph *graph = fork->graph;
    const int32_t parts = fork->bounds->parts;
    const int64_t largest = 1 + cut_graph_size(graph) / parts / CLUSTERS_PER_PART;
    if (graph->n / VERTICES_PER_PART < parts) return true;
    if (!coarsen(graph, NULL, largest, rng, out)) return false;
    if (graph->start[graph->n] < LARGE_ARCS || out->graph.n / VERTICES_PER_PART < parts)
        return true;
    struct coarse next;
    const bool ok = coarsen(&out->graph, NULL, largest, rng, &next);
    if (next.graph.n > 0) {
        for (int32_t v = 0; v < graph->n; v++) out->vertex[v] = next.vertex[out->vertex[v]];
        const struct cut_graph skipped = out->graph;
        out->graph = next.graph;
        next.graph = skipped;
    }
    coarse_free(&next);
    return ok;
}

static bool cut_coarse(struct fork fork, struct coarse *coarse, struct rng *rng,
                       struct attempt *out) {
    const int32_t n = fork.graph->n;
    const double shrinkage = (double)(n + fork.graph->start[n]) /
                             (coarse->graph.n + coarse->graph.start[coarse->graph.n]);
    fork.graph = &coarse->graph;
    fork.branching.tries *= pow(shrinkage, fork.branching.growth);
    fork.finest = false;
    fork.seed = rng_next(rng);
    if (!best_of(fork, &(struct attempt){coarse->part, out->price, 0})) return false;
    coarse_project(coarse, n, out->part);
    return true;
}

static bool try_once(void *context, size_t index, int worker) {
    (void)worker;
    const struct fork *fork = context;
    const struct cut_graph *graph = fork->graph;
    const struct bounds *bounds = fork->bounds;
    struct attempt *attempt = &fork->attempts[index];
    attempt->cost = INFINITY;
    if (index > 0 && search_expired(bounds->search)) return true;
    struct rng rng = rng_stream(fork->seed, index);
    struct coarse coarse = {0};
    bool ok = shrink(fork, &rng, &coarse), balanced = true;
    const bool coarsest = coarse.graph.n == 0;
    if (ok)
        ok = coarsest ? split(graph, bounds, bounds->parts, SPLIT_STARTS, &rng, attempt->part)
                      : cut_coarse(*fork, &coarse, &rng, attempt);
    coarse_free(&coarse);
    const struct schedule schedule = {fork->branching.sweeps, coarsest ? FIRST_HEAT : LATER_HEAT};
    ok = ok && anneal(graph, bounds, schedule, &rng, attempt->price, attempt->part) &&
         (!fork->finest || balance(graph, bounds, attempt->price, attempt->part, &balanced));
    if (ok && balanced) attempt->cost = bounds_cost(bounds, graph, attempt->part);
    return ok;
}

static bool best_of(struct fork fork, struct attempt *out) {
    const size_t n = (size_t)fork.graph->n, parts = (size_t)fork.bounds->parts;
    const int tries = (int)fmin(fork.branching.tries, MOST_TRIES), threads = fork.threads;
    fork.attempts = out;
    if (tries < 2) return try_once(&fork, 0, 0);
    fork.branching.tries /= tries;
    fork.threads = threads > tries ? threads / tries : 1;
    const struct attempt *best = fork.attempts = array_new(tries, sizeof *fork.attempts);
    int32_t *part = array_new(tries * n, sizeof *part);
    float *price = array_new(tries * parts, sizeof *price);
    bool ok = best && part && price;
    for (int i = 0; ok && i < tries; i++)
        fork.attempts[i] = (struct attempt){part + i * n, price + i * parts, 0};
    ok = ok && parallel_for(threads, tries, try_once, &fork);
    for (int i = 0; ok && i < tries; i++)
        if (fork.attempts[i].cost < best->cost) best = &fork.attempts[i];
    if (ok) {
        memcpy(out->part, best->part, n * sizeof *part);
        memcpy(out->price, best->price, parts * sizeof *price);
        out->cost = best->cost;
    }
    free(fork.attempts);
    free(part);
    free(price);
    return ok;
}

bool branch(const struct cut_graph *graph, const struct bounds *bounds, struct branching branching,
            uint64_t seed, int threads, int32_t *part) {
    struct attempt best = {part, array_new(bounds->parts, sizeof *best.price), 0};
    const bool ok =
        best.price &&
        best_of((struct fork){graph, bounds, branching, true, seed, threads, NULL}, &best);
    free(best.price);
    return ok;
}
