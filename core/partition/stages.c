#include "core/partition/stages.h"

#include <math.h>

#include "core/base/rng.h"
#include "core/cut/evolve.h"
#include "core/cut/multilevel.h"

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
    /* With more parts, most vertices lie on a border and every sweep visits them, so they get fewer
     * sweeps: half for eight times the parts. */
    MANY_PARTS = 3000,
    FEWEST_SWEEPS = 5,
};

static const struct stage {
    int passes, sweeps;
    double branching, flows;
} efforts[] = {
    [EFFORT_FAST] = {1, 12, .branching = 0.45},
    [EFFORT_DEFAULT] = {4, 20, .branching = 0.7, .flows = 0.2},
    [EFFORT_STRONG] = {16, 40, .branching = 0.7, .flows = 0.5},
};

/* A single border leaves fewer layouts to try, and its corridor would be deep. The default's tries
 * and flows would take a third longer there, for much the same cut. */
static const struct stage default_bisection = {4, 20, .branching = 0.5, .flows = 0.1};

bool run_stage(struct stages *stages, enum effort effort, int growth) {
    const struct partition_problem *problem = stages->problem;
    const struct cut_graph *graph = &stages->instance.graph;
    const double size = (double)graph->n + graph->start[graph->n];
    struct stage stage = efforts[effort];
    if (effort == EFFORT_DEFAULT && problem->parts == 2) stage = default_bisection;
    if (stages->instance.bounds.volume_weight) {
        /* Nets shrink more slowly than graphs do, so coarse levels are dearer. */
        stage.branching /= 2;
        stage.sweeps *= VOLUME_SWEEPS;
    }
    if (problem->parts > MANY_PARTS) {
        const double fewer = stage.sweeps * cbrt((double)MANY_PARTS / problem->parts);
        stage.sweeps = (int)fmax(FEWEST_SWEEPS, fewer);
    }
    /* A retry has its own growth, and without a solution each of its passes is slow. */
    const bool retry = stages->round > 0 && stages->fault > 0;
    const double more = retry ? 1 : fmax(1, SMALL / (OVERHEAD + size));
    const struct cut_request request = {
        .work = growth * more * stage.passes * stage.sweeps,
        .seed = rng_stream(problem->search.seed, stages->round++).state,
        .threads = problem->search.threads,
        .start = stages->started,
        .only_refine = problem->from || (problem->first_cut && stages->fault == 0),
        .branching = stage.branching,
        .flows = stage.flows,
        .sweeps = stage.sweeps};
    stages->started = true;
    return search_cut(graph, &stages->instance.bounds, request, stages->instance.part,
                      &stages->fault);
}

static bool enter_at_random(void *context, int index, struct candidate *out) {
    const struct stages *stages = context;
    const struct cut_graph *graph = &stages->instance.graph;
    struct rng rng = rng_stream(~stages->problem->search.seed, index);
    for (int32_t v = 0; v < graph->n; v++)
        out->part[v] =
            vertex_is_fixed(graph, v) ? graph->fixed[v] : rng_below(&rng, stages->problem->parts);
    return candidate_finish(graph, &stages->instance.bounds, out);
}

/* On a tiny graph, tight bounds leave few partitions, and no way from one to another by single
 * moves. Random ones, rebalanced, land on them all. */
static bool try_at_random(struct stages *stages) {
    const struct cut_graph *graph = &stages->instance.graph;
    if (graph->n - graph->anchors > TINY_VERTICES) return true;
    struct candidate best = {.part = stages->instance.part};
    const struct contest contest = {RANDOM_TRIES, .threads = 1, .vertices = graph->n};
    const bool ok = candidate_finish(graph, &stages->instance.bounds, &best) &&
                    contest_hold(contest, enter_at_random, stages, &best);
    stages->fault = best.fault;
    return ok;
}

/* A cut is much cheaper to search for than a volume, so it can try many more layouts. On meshes the
 * best for one is among the best for the other. */
static bool start_by_cut(struct stages *stages) {
    struct instance *instance = &stages->instance;
    const int32_t volume_weight = instance->bounds.volume_weight;
    const struct nets nets = instance->graph.nets;
    instance->bounds.volume_weight = 0;
    instance->graph.nets = (struct nets){0};
    const bool ok = run_stage(stages, EFFORT_DEFAULT, 1);
    instance->bounds.volume_weight = volume_weight;
    instance->graph.nets = nets;
    return ok;
}

bool run_first_stages(struct stages *stages) {
    const struct search *search = &stages->problem->search;
    search_progress(search, "cutting", 0);
    const bool volume = stages->instance.bounds.volume_weight;
    if (volume && !stages->started && search->effort != EFFORT_FAST && !start_by_cut(stages))
        return false;
    if (!run_stage(stages, search->effort == EFFORT_FAST ? EFFORT_FAST : EFFORT_DEFAULT, 1) ||
        !try_at_random(stages))
        return false;
    /* No time limit excuses a partition that breaks a constraint. */
    struct search unhurried = *search;
    unhurried.expired = NULL;
    stages->instance.bounds.search = &unhurried;
    bool ok = true;
    for (int i = 0; ok && i < RETRIES && stages->fault > 0; i++)
        ok = run_stage(stages, EFFORT_DEFAULT, 1 << i);
    stages->instance.bounds.search = search;
    return ok;
}
