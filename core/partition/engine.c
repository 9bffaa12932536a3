#include "core/partition/engine.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/cut/anneal.h"
#include "core/cut/balance.h"
#include "core/cut/branch.h"
#include "core/cut/evolve.h"

/* A graph with fewer arcs and vertices than this gets as many more tries. */
enum { SMALL = 8000 };

enum { UNDERFILL = 5 };

static const double warm = 0.05, cold = 0.003;

static const struct {
    struct branching cut;
    int warm_sweeps, cold_sweeps;
    double evolution_sweeps;
} efforts[] = {
    [EFFORT_FAST] = {{1, 0.45, 12}, .cold_sweeps = 16},
    [EFFORT_DEFAULT] = {{1, 0.7, 30}, .warm_sweeps = 100, .cold_sweeps = 48},
    [EFFORT_STRONG] = {{2, 0.8, 120},
                       .warm_sweeps = 1500,
                       .cold_sweeps = 200,
                       .evolution_sweeps = 300},
};

/* The bounds would let a few of many clusters shrink to one vertex. The search may take a cluster
 * only UNDERFILL times as far below its share as it may go above. */
static int64_t least_wanted(const struct partition_problem *problem,
                            const struct load_bounds *loads, int32_t p) {
    const double fair = cluster_share(problem, p) * (double)loads->total[0];
    const int64_t wanted = (int64_t)fmax(1, fair * (1 - UNDERFILL * problem->imbalance / 100));
    return wanted > loads->least[p] ? wanted : loads->least[p];
}

bool engine_open(struct engine *engine, const struct partition_problem *problem,
                 const struct load_bounds *loads) {
    const struct search *search = &problem->search;
    engine->original = array_new(problem->graph->n, sizeof *engine->original);
    engine->part = array_new(problem->graph->n, sizeof *engine->part);
    engine->least = array_new(problem->parts, sizeof *engine->least);
    if (!engine->original || !engine->part || !engine->least) return false;
    for (int32_t p = 0; p < problem->parts; p++) engine->least[p] = least_wanted(problem, loads, p);
    engine->bounds = (struct bounds){
        .parts = problem->parts, .least = engine->least, .most = loads->most, .search = search};
    return cut_graph_import(problem->graph, true, search->threads, engine->original,
                            &engine->graph);
}

void engine_close(struct engine *engine) {
    cut_graph_free(&engine->graph);
    free(engine->original);
    free(engine->part);
    free(engine->least);
}

static void take(struct engine *engine, const int32_t *part) {
    for (int32_t v = 0; v < engine->graph.n; v++) engine->part[v] = part[engine->original[v]];
}

static bool give(const struct engine *engine, int32_t *part) {
    for (int32_t v = 0; v < engine->graph.n; v++) part[engine->original[v]] = engine->part[v];
    return true;
}

bool engine_cut(struct engine *engine, int threads, int32_t *part) {
    const struct search *search = engine->bounds.search;
    const struct cut_graph *graph = &engine->graph;
    struct branching branching = efforts[search->effort].cut;
    branching.tries *= fmax(1, SMALL / (100.0 + graph->n + graph->start[graph->n]));
    return branch(graph, &engine->bounds, branching, search->seed, threads, engine->part) &&
           give(engine, part);
}

bool engine_evolve(struct engine *engine, int32_t *part) {
    const struct search *search = engine->bounds.search;
    take(engine, part);
    return evolve(&engine->graph, &engine->bounds,
                  budget_for(efforts[search->effort].evolution_sweeps), search->seed,
                  search->threads, engine->part) &&
           give(engine, part);
}

bool engine_smooth(struct engine *engine, bool reheat, int32_t *part) {
    const struct search *search = engine->bounds.search;
    const struct schedule passes[] = {{efforts[search->effort].warm_sweeps, warm},
                                      {efforts[search->effort].cold_sweeps, cold}};
    struct rng rng = {search->seed};
    float *price = array_new(engine->bounds.parts, sizeof *price);
    bool ok = price, balanced;
    take(engine, part);
    for (size_t i = !reheat; ok && i < COUNT_OF(passes); i++)
        ok = anneal(&engine->graph, &engine->bounds, passes[i], &rng, price, engine->part);
    ok = ok && balance(&engine->graph, &engine->bounds, price, engine->part, &balanced);
    free(price);
    return ok && give(engine, part);
}
