/* The methods that cut a graph: which searches run, and which of their results is kept. */
#include <math.h>

#include "core/base/memory.h"
#include "core/partition/methods.h"
#include "core/partition/metrics.h"
#include "core/partition/onto_machine.h"
#include "core/partition/refusals.h"
#include "core/partition/stages.h"

/* Against a time limit, the work of a strong stage doubles up to so many times the first's. Beyond
 * that, more stages gain as much and take less memory. */
enum { MOST_GROWTH = 16 };

/* The share of the cost that clusters in one piece are worth after a start. */
static const double PIECE_WORTH = 0.01;

struct cutting {
    const struct partition_problem *problem;
    struct stages stages;
    int32_t *best, *scratch; /* in the input's order */
    double best_fault;
    struct amount best_cost;
};

/* By the input's own weights, where the engine's are rounded. The volume has none, and the price
 * of moves is known to the engine alone. */
static bool cost_of(const struct cutting *c, struct amount *cost) {
    const struct partition_problem *problem = c->problem;
    const struct instance *instance = &c->stages.instance;
    if (instance->graph.anchors || instance->bounds.volume_weight) {
        double score;
        const bool ok = bounds_score(&instance->bounds, &instance->graph, instance->part, &score);
        *cost = (struct amount){.real = score};
        return ok;
    }
    instance_give(instance, c->scratch);
    *cost = problem->tree ? tree_cost(problem->tree, problem->graph, c->scratch)
                          : partition_cut(problem->graph, c->scratch);
    return true;
}

/* Makes the instance's partition the result, unless that is better by more than `allowance`, which
 * is a share of its cost. */
static bool offer(struct cutting *c, double allowance) {
    struct amount cost, allowed = c->best_cost;
    if (!cost_of(c, &cost)) return false;
    if (allowance > 0) amount_add_scaled(&allowed, c->best_cost, allowance);
    if (c->stages.fault > c->best_fault ||
        (c->stages.fault == c->best_fault && amount_compare(cost, allowed) > 0))
        return true;
    instance_give(&c->stages.instance, c->best);
    c->best_fault = c->stages.fault;
    c->best_cost = cost;
    return true;
}

static bool cut_once(struct cutting *c) {
    return run_first_stages(&c->stages) && offer(c, 0);
}

/* After a start, a stray piece is mostly a region that leapt to a cluster with room. To join it to
 * its neighbours, its load has to spread through them, which takes a search. Many strays are in the
 * graph's nature, and are left. */
static bool join_strays(struct cutting *c) {
    const struct partition_problem *problem = c->problem;
    struct instance *instance = &c->stages.instance;
    const int32_t strays = partition_pieces(problem->graph, c->best, c->scratch) - problem->parts;
    if (c->best_fault > 0 || strays <= 0 || strays > 1 + problem->parts / 2) return true;
    instance->bounds.connected = true;
    const bool ok = run_stage(&c->stages, EFFORT_FAST, 2);
    instance->bounds.connected = false;
    return ok && offer(c, PIECE_WORTH);
}

/* `strong` goes on from where `default` ends, so it is never worse. */
static bool cut(struct cutting *c) {
    const struct partition_problem *problem = c->problem;
    const struct search *search = &problem->search;
    if (!cut_once(c)) return false;
    const bool joins = problem->from && problem->move_cost > 0 && !problem->connected;
    if (joins && !join_strays(c)) return false;
    for (int growth = 1; search->effort == EFFORT_STRONG && !search_expired(search);) {
        search_progress(search, "refining", 0.5);
        if (!run_stage(&c->stages, EFFORT_STRONG, growth) || !offer(c, 0)) return false;
        if (!search->expired || (c->best_fault == 0 && amount_value(c->best_cost) == 0)) break;
        if (growth < MOST_GROWTH) growth *= 2;
    }
    return true;
}

static void start_from(struct cutting *c, const int32_t *start) {
    c->stages.started = start;
    if (start) instance_take(&c->stages.instance, start);
}

static int cut_flat(struct cutting *c, const struct load_bounds *loads, struct error *err) {
    const struct partition_problem *problem = c->problem;
    if (!instance_open(&c->stages.instance, problem, loads)) return error_memory(err);
    start_from(c, problem->from ? problem->from : problem->first_cut);
    return cut(c) ? 0 : error_memory(err);
}

/* The engine goes on from the mapper's partition only for what the mapper does not know. */
static int cut_for_machine(struct cutting *c, const struct load_bounds *loads, struct error *err) {
    const struct partition_problem *problem = c->problem;
    bool finished;
    if (cut_onto_machine(problem, loads, c->best, &finished, err) < 0) return -1;
    if (finished) {
        c->best_fault = 0;
        return 0;
    }
    if (!instance_open(&c->stages.instance, problem, loads)) return error_memory(err);
    start_from(c, c->best);
    if (problem->fixed) {
        /* Where many are fixed, clusters that grow from them are the better start. */
        if (!cut_once(c)) return error_memory(err);
        start_from(c, NULL);
    }
    return cut(c) ? 0 : error_memory(err);
}

static int cut_and_check(const struct partition_problem *problem, const struct load_bounds *loads,
                         int32_t *part, struct error *err) {
    struct cutting c = {problem, .stages.problem = problem, .best = part, .best_fault = INFINITY,
                        .scratch = array_new(problem->graph->n, sizeof *part)};
    int rc = c.scratch ? 0 : error_memory(err);
    if (rc == 0)
        rc = (problem->tree && !problem->from ? cut_for_machine : cut_flat)(&c, loads, err);
    instance_close(&c.stages.instance);
    free(c.scratch);
    return rc == 0 && c.best_fault > 0 ? refuse_partition(problem, loads, part, err) : rc;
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
