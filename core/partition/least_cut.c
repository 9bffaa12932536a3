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
    /* A graph with fewer vertices and arcs than SMALL gets as much more work, up to ten times:
     * it costs no time that anyone notices, and its bounds are the hardest to meet. */
    SMALL = 8000,
    OVERHEAD = 800, /* of a pass, in vertices and arcs */
    TINY_VERTICES = 16,
    RANDOM_TRIES = 400,
    RETRIES = 4, /* each with twice the work, while no partition keeps the constraints */
    /* The volume has wide plateaus, across which borders take long to wander. */
    VOLUME_SWEEPS = 3,
    /* Against a time limit, the work of a round doubles up to so many times the first's. Beyond
     * that, more rounds gain as much and take less memory. */
    MOST_GROWTH = 16,
};

static const struct stage {
    int passes, sweeps;
    double branching, flows;
} stages[] = {
    [EFFORT_FAST] = {1, 12, .branching = 0.45},
    [EFFORT_DEFAULT] = {4, 20, .branching = 0.7, .flows = 0.2},
    [EFFORT_STRONG] = {16, 40, .branching = 0.7, .flows = 0.5},
};

struct cutting {
    const struct partition_problem *problem;
    struct instance instance;
    bool started; /* instance.part holds a partition */
    double fault; /* of that, once it has been searched from */
    uint64_t round;
};

static bool run_stage(struct cutting *c, enum effort effort, int growth) {
    const struct partition_problem *problem = c->problem;
    const struct cut_graph *graph = &c->instance.graph;
    const double size = (double)graph->n + graph->start[graph->n];
    struct stage stage = stages[effort];
    if (problem->objective == PARTITION_VOLUME) {
        /* Nets shrink more slowly than graphs do, so coarse levels are dearer. */
        stage.branching /= 2;
        stage.sweeps *= VOLUME_SWEEPS;
    }
    const struct cut_request request = {
        .work = (double)growth * stage.passes * stage.sweeps * fmax(1, SMALL / (OVERHEAD + size)),
        .seed = rng_stream(problem->search.seed, c->round++).state,
        .threads = problem->search.threads,
        .start = c->started,
        .only_refine = problem->from || (problem->first_cut && c->fault == 0),
        .branching = stage.branching,
        .flows = stage.flows,
        .sweeps = stage.sweeps};
    c->started = true;
    return search_cut(graph, &c->instance.bounds, request, c->instance.part, &c->fault);
}

static bool enter_at_random(void *context, int index, struct candidate *out) {
    const struct cutting *c = context;
    const struct cut_graph *graph = &c->instance.graph;
    struct rng rng = rng_stream(~c->problem->search.seed, index);
    for (int32_t v = 0; v < graph->n; v++)
        out->part[v] =
            vertex_is_fixed(graph, v) ? graph->fixed[v] : rng_below(&rng, c->problem->parts);
    return candidate_finish(graph, &c->instance.bounds, out);
}

/* On a tiny graph, tight bounds leave few partitions, and no way from one to another by single
 * moves. Random ones, rebalanced, land on them all. */
static bool try_at_random(struct cutting *c) {
    const struct cut_graph *graph = &c->instance.graph;
    if (graph->n - graph->anchors > TINY_VERTICES) return true;
    struct candidate best = {.part = c->instance.part};
    const struct contest contest = {RANDOM_TRIES, .threads = 1, .vertices = graph->n};
    const bool ok = candidate_finish(graph, &c->instance.bounds, &best) &&
                    contest_hold(contest, enter_at_random, c, &best);
    c->fault = best.fault;
    return ok;
}

/* `strong` goes on from where `default` ends, so it is never worse. */
static bool cut(struct cutting *c) {
    const struct search *search = &c->problem->search;
    search_progress(search, "cutting", 0);
    if (!run_stage(c, search->effort == EFFORT_FAST ? EFFORT_FAST : EFFORT_DEFAULT, 1))
        return false;
    if (!try_at_random(c)) return false;
    for (int i = 0; i < RETRIES && c->fault > 0; i++)
        if (!run_stage(c, EFFORT_DEFAULT, 1 << i)) return false;
    for (int growth = 1; search->effort == EFFORT_STRONG && !search_expired(search);) {
        search_progress(search, "refining", 0.5);
        if (!run_stage(c, EFFORT_STRONG, growth)) return false;
        if (!search->expired) break;
        if (growth < MOST_GROWTH) growth *= 2;
    }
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
