/* The methods that cut a graph: how much of the engine's work each effort gets. */
#include <math.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/cut/evolve.h"
#include "core/cut/multilevel.h"
#include "core/partition/instance.h"
#include "core/partition/methods.h"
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

int partition_kway(const struct partition_problem *problem, struct partition *out,
                   struct error *err) {
    struct load_bounds loads = {0};
    struct cutting c = {problem, .started = problem->from || problem->first_cut};
    int rc = load_bounds_build(problem, &loads, err);
    if (rc == 0) rc = refuse_contradictions(problem, &loads, err);
    if (rc == 0 && problem->parts > 1) {
        bool ok = instance_open(&c.instance, problem, &loads);
        if (ok && problem->first_cut) instance_take(&c.instance, problem->first_cut);
        ok = ok && cut(&c);
        if (ok) instance_give(&c.instance, out->part);
        if (!ok) rc = error_memory(err);
    }
    instance_close(&c.instance);
    if (rc == 0 && c.fault > 0) rc = refuse_partition(problem, &loads, out->part, err);
    load_bounds_free(&loads);
    return rc < 0 ? -1 : renumber_clusters(problem, out->part, err);
}
