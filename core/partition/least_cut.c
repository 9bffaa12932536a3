/* The methods that cut a graph. Partitions come from METIS and from the engine; each is repaired,
 * and the best is kept and refined. */
#include <math.h>
#include <string.h>
#include <time.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/partition/engine.h"
#include "core/partition/methods.h"
#include "core/partition/metrics.h"
#include "core/partition/repair.h"
#include "core/partition/starts.h"

enum { METIS_RETRIES = 6, RANDOM_TRIES = 400, RANDOM_WORK = 40000, TINY = 16 };

/* From so many edges on, METIS has returned its memory before the engine takes any. */
enum { LARGE = 3000000 };

struct contest {
    const struct partition_problem *problem;
    struct metis_call metis;
    struct load_bounds bounds;
    struct engine engine;
    struct rng rng;
    int32_t *entrant;
    int32_t *best;
    double fault; /* of the best, as is the cut */
    struct amount cut;
    struct error *err;
};

/* Takes whether the entrant was made, or memory ran out. Returns 1 if it is the new best. */
static int enter(struct contest *contest, bool made) {
    const struct partition_problem *problem = contest->problem;
    double fault;
    if (!made || !fill_empty_clusters(problem->graph, problem->parts, contest->entrant) ||
        !partition_repair(problem, &contest->bounds, contest->entrant, rng_next(&contest->rng),
                          &fault))
        return error_memory(contest->err);
    if (fault > contest->fault) return 0;
    const struct amount cut = partition_cut(problem->graph, contest->entrant);
    if (fault == contest->fault && amount_compare(cut, contest->cut) >= 0) return 0;
    memcpy(contest->best, contest->entrant, problem->graph->n * sizeof *contest->best);
    contest->fault = fault;
    contest->cut = cut;
    return 1;
}

static int enter_metis(struct contest *contest) {
    if (start_from_metis(contest->problem, &contest->bounds, &contest->metis, contest->entrant,
                         contest->err) < 0)
        return -1;
    return enter(contest, true);
}

static int enter_engine(struct contest *contest, int threads) {
    return enter(contest, engine_open(&contest->engine, contest->problem, &contest->bounds) &&
                              engine_cut(&contest->engine, threads, contest->entrant));
}

static bool is_out_of_time(const struct contest *contest) {
    return contest->fault == 0 && search_expired(&contest->problem->search);
}

/* METIS's process may take the place of one thread. It enters second either way. */
static int enter_engine_then_metis(struct contest *contest) {
    const struct search *search = &contest->problem->search;
    const bool overlap = search->effort == EFFORT_DEFAULT && search->threads > 1;
    struct metis_run run;
    if (!overlap && enter_engine(contest, search->threads) < 0) return -1;
    if (metis_begin(&contest->metis, &run, contest->err) < 0) return -1;
    const int rc = overlap ? enter_engine(contest, search->threads - 1) : 0;
    while (rc >= 0 && search->expired && !is_out_of_time(contest) && !metis_is_done(&run))
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    if (rc < 0 || (is_out_of_time(contest) && !metis_is_done(&run))) {
        metis_abandon(&run);
        return rc;
    }
    return metis_finish(&run, contest->entrant, contest->err) < 0 ? -1 : enter(contest, true);
}

/* Leaves the engine open. */
static int enter_first(struct contest *contest) {
    const struct partition_problem *problem = contest->problem;
    const bool only_metis = contest->metis.recursive || contest->bounds.kinds > 1;
    if (!only_metis && !problem->connected) {
        if (problem->search.effort == EFFORT_FAST)
            return enter_engine(contest, problem->search.threads);
        if (graph_pairs(problem->graph) < LARGE) return enter_engine_then_metis(contest);
    }
    if (enter_metis(contest) < 0) return -1;
    if (!only_metis && !is_out_of_time(contest))
        return enter_engine(contest, problem->search.threads);
    return engine_open(&contest->engine, problem, &contest->bounds) ? 0
                                                                    : error_memory(contest->err);
}

/* Further starts while no partition keeps the constraints. */
static int retry(struct contest *contest) {
    for (int i = 0; contest->fault > 0 && i < METIS_RETRIES; i++) {
        contest->metis.recursive = !contest->metis.recursive;
        contest->metis.seed = rng_next(&contest->rng);
        if (enter_metis(contest) < 0) return -1;
    }
    if (contest->fault == 0) return 0;
    return enter(contest,
                 start_by_packing(contest->problem->graph, &contest->bounds, contest->entrant));
}

/* On a small graph, repaired random clusters get where tight bounds let no single move go. */
static int enter_at_random(struct contest *contest) {
    const struct graph *graph = contest->problem->graph;
    const size_t work = graph->n + graph_pairs(graph);
    for (size_t i = 1; i <= RANDOM_TRIES && i * work <= RANDOM_WORK; i++) {
        if (contest->fault == 0 && graph->n > TINY) break;
        for (int32_t v = 0; v < graph->n; v++)
            contest->entrant[v] = rng_below(&contest->rng, contest->problem->parts);
        if (enter(contest, true) < 0) return -1;
    }
    return 0;
}

static int32_t *copy_of_best(struct contest *contest) {
    return memcpy(contest->entrant, contest->best, contest->problem->graph->n * sizeof(int32_t));
}

static int refine(struct contest *contest) {
    const struct search *search = &contest->problem->search;
    struct engine *engine = &contest->engine;
    int rc = 0;
    search_progress(search, "refining", 0.5);
    if (search->effort == EFFORT_STRONG && !search_expired(search) &&
        enter(contest, engine_evolve(engine, copy_of_best(contest))) < 0)
        return -1;
    search_progress(search, "refining", 0.75);
    if (search->effort != EFFORT_FAST && !search_expired(search))
        rc = enter(contest, engine_smooth(engine, true, copy_of_best(contest)));
    if (rc == 0 && !search_expired(search))
        rc = enter(contest, engine_smooth(engine, false, copy_of_best(contest)));
    return rc;
}

static int hold(struct contest *contest) {
    search_progress(&contest->problem->search, "cutting", 0);
    if (enter_first(contest) < 0 || retry(contest) < 0 || enter_at_random(contest) < 0) return -1;
    if (contest->fault > 0)
        return repair_refusal(contest->problem, &contest->bounds, contest->best, contest->err);
    return refine(contest);
}

static int least_cut(const struct partition_problem *problem, bool recursive, int32_t *part,
                     struct error *err) {
    struct contest contest = {.problem = problem,
                              .metis = {problem->graph, problem->parts, problem->share,
                                        problem->imbalance, recursive, problem->connected,
                                        problem->search.seed},
                              .rng = {problem->search.seed},
                              .entrant = array_new(problem->graph->n, sizeof *part),
                              .best = part,
                              .fault = INFINITY,
                              .err = err};
    int rc = contest.entrant ? load_bounds_build(problem, &contest.bounds, err) : error_memory(err);
    if (rc == 0 && (problem->parts > 1 || problem->connected)) rc = hold(&contest);
    engine_close(&contest.engine);
    load_bounds_free(&contest.bounds);
    free(contest.entrant);
    return rc < 0 ? -1 : renumber_clusters(problem, part, err);
}

int partition_kway(const struct partition_problem *problem, struct partition *out,
                   struct error *err) {
    return least_cut(problem, false, out->part, err);
}

int partition_recursive(const struct partition_problem *problem, struct partition *out,
                        struct error *err) {
    return least_cut(problem, true, out->part, err);
}
