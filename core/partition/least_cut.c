/* The methods that cut a graph: how much of the engine's work each effort gets. */
#include <math.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/cut/evolve.h"
#include "core/cut/multilevel.h"
#include "core/partition/instance.h"
#include "core/partition/methods.h"
#include "core/partition/onto_machine.h"
#include "core/partition/refusals.h"

enum {
    /* A graph with fewer arcs and vertices than this gets as much more work. */
    SMALL = 8000,
    TINY = 200,
    FAST_SWEEPS = 12,
    DEFAULT_WORK = 100,
    STRONG_WORK = 1500,
    RETRIES = 4, /* each with twice the work, while no partition keeps the constraints */
};

struct cutting {
    const struct partition_problem *problem;
    struct instance instance;
    bool started; /* instance.part holds a partition */
    double fault; /* of that */
    uint64_t round;
};

static bool search(struct cutting *c, double work) {
    const struct partition_problem *problem = c->problem;
    const struct cut_graph *graph = &c->instance.graph;
    const double size = (double)graph->n + graph->start[graph->n];
    const struct cut_request request = {.work = work * fmax(1, SMALL / (TINY + size)),
                                        .seed = rng_stream(problem->search.seed, c->round++).state,
                                        .threads = problem->search.threads,
                                        .start = c->started,
                                        .only_refine =
                                            problem->from || (problem->first_cut && c->fault == 0),
                                        .persist = true,
                                        .branching = 0.7,
                                        .flow_depth = problem->parts == 2 ? 2 : 0};
    c->started = true;
    return search_cut(graph, &c->instance.bounds, request, c->instance.part, &c->fault);
}

static bool cut_fast(struct cutting *c) {
    const struct search *search = &c->problem->search;
    const struct recipe recipe = {FAST_SWEEPS, .branching = 0.45};
    struct candidate found = {.part = c->instance.part};
    c->started = true;
    if (!multilevel(&c->instance.graph, &c->instance.bounds, &recipe, search->seed, search->threads,
                    &found))
        return false;
    c->fault = found.fault;
    return true;
}

/* `strong` goes on from where `default` ends, so it is never worse. */
static bool cut(struct cutting *c) {
    const struct search *limits = &c->problem->search;
    const bool fast = limits->effort == EFFORT_FAST;
    search_progress(limits, "cutting", 0);
    if (!(fast && !c->started ? cut_fast(c) : search(c, fast ? 2 * FAST_SWEEPS : DEFAULT_WORK)))
        return false;
    for (int i = 0; i < RETRIES && c->fault > 0; i++)
        if (!search(c, DEFAULT_WORK << i)) return false;
    if (limits->effort != EFFORT_STRONG) return true;
    do {
        search_progress(limits, "refining", 0.5);
        if (!search(c, STRONG_WORK)) return false;
    } while (limits->expired && !search_expired(limits));
    return true;
}

/* Cuts by the engine, from `start` unless that is NULL, and offers the result to *best. */
static bool enter_engine(const struct partition_problem *problem, const struct load_bounds *loads,
                         const int32_t *start, struct candidate *best) {
    struct cutting c = {problem, .started = start};
    bool ok = instance_open(&c.instance, problem, loads);
    if (ok && start) instance_take(&c.instance, start);
    struct candidate found = {0};
    ok = ok && cut(&c);
    found.fault = c.fault;
    if (ok && problem->tree && problem->fixed)
        ok = bounds_score(&c.instance.bounds, &c.instance.graph, c.instance.part, &found.score);
    if (ok && candidate_beats(&found, best)) {
        instance_give(&c.instance, best->part);
        *best = (struct candidate){best->part, found.fault, .score = found.score};
    }
    instance_close(&c.instance);
    return ok;
}

static int cut_and_check(const struct partition_problem *problem, const struct load_bounds *loads,
                         int32_t *part, struct error *err) {
    const int32_t *start = problem->from ? problem->from : problem->first_cut;
    struct candidate best = {part, INFINITY, .score = INFINITY};
    if (problem->tree && !start) {
        bool finished;
        if (cut_onto_machine(problem, loads, part, &finished, err) < 0) return -1;
        if (finished) return 0;
        start = part;
    }
    if (!enter_engine(problem, loads, start, &best)) return error_memory(err);
    /* The mapper did not know of the fixed vertices, so parts grown from them may be cheaper. */
    if (start == part && problem->fixed && !enter_engine(problem, loads, NULL, &best))
        return error_memory(err);
    return best.fault == 0 ? 0 : refuse_partition(problem, loads, part, err);
}

int partition_kway(const struct partition_problem *problem, struct partition *out,
                   struct error *err) {
    struct load_bounds loads = {0};
    int rc = load_bounds_build(problem, &loads, err);
    if (rc == 0) rc = refuse_contradictions(problem, &loads, err);
    if (rc == 0 && problem->parts > 1) rc = cut_and_check(problem, &loads, out->part, err);
    load_bounds_free(&loads);
    return rc < 0 ? -1 : renumber_clusters(problem, out->part, err);
}
