/* The mapper knows nothing of needs, but finds good shapes. So it maps simpler problems, the
 * guides; each guide is made to fit by moving as few ranks as need be, and improved by exchanges
 * between hosts. The best is then shaken and improved again for as long as that is cheap. */
#include "core/place/needs/search.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/place/needs/exchange.h"
#include "core/place/needs/fill.h"
#include "core/place/needs/guide.h"
#include "core/place/needs/layout.h"
#include "core/score/score.h"

/* Ranks and edges that the shakes may go over, by effort. By default a job of 64 ranks gets all its
 * shakes, and one of 4,096 a few. */
static const int64_t shake_work[] = {
    [EFFORT_FAST] = 500, [EFFORT_DEFAULT] = 100000, [EFFORT_STRONG] = 2000000};
enum { SHAKES_PER_RANK = 8, RANKS_SHAKEN = 3 };

struct merit {
    struct crowding crowding;
    struct amount busiest; /* 0 unless it is the objective */
    struct amount cost;    /* between hosts */
};

struct contest {
    struct packing *packing;
    const struct map_problem *problem;
    struct merit best;
    int32_t *winner; /* by rank: its host */
    int32_t *wanted, *core;
};

static int measure(struct contest *contest, struct merit *merit, struct error *err) {
    const struct packing *packing = contest->packing;
    for (int32_t v = 0; v < packing->ranks; v++)
        contest->core[v] = packing->machine->hosts[packing->host[v]].first_core;
    struct score score = {.core = contest->core};
    const int rc = score_measure(&score, contest->problem->graph, packing->machine, err);
    *merit = (struct merit){packing_crowding(packing), .cost = score.cost};
    if (rc == 0 && contest->problem->objective == OBJECTIVE_BOTTLENECK)
        merit->busiest = score_busiest(&score);
    score.core = NULL;
    score_free(&score);
    return rc;
}

/* Each of these returns 1 if it has found a new winner, 0 if not, or -1. */

static int enter(struct contest *contest, struct error *err) {
    struct merit merit;
    if (measure(contest, &merit, err) < 0) return -1;
    int order = crowding_compare(merit.crowding, contest->best.crowding);
    if (!order) order = amount_compare(merit.busiest, contest->best.busiest);
    if (!order) order = amount_compare(merit.cost, contest->best.cost);
    if (order >= 0) return 0;
    contest->best = merit;
    memcpy(contest->winner, contest->packing->host,
           contest->packing->ranks * sizeof *contest->winner);
    return 1;
}

/* Exchanges lower the cost, which may raise the busiest host's traffic: both packings compete. */
static int improve(struct contest *contest, struct error *err) {
    const int before = enter(contest, err);
    if (before < 0 || packing_exchange(contest->packing, contest->problem->graph, err) < 0)
        return -1;
    const int after = enter(contest, err);
    return after ? after : before;
}

static int follow(struct contest *contest, struct error *err) {
    return fill_as_wanted(contest->packing, contest->wanted) ? improve(contest, err) : 0;
}

/* On a torus, or among unlike hosts, moving whole hosts can cost more than it saves. */
static int follow_both_ways(struct contest *contest, struct error *err) {
    const int plain = follow(contest, err);
    const int32_t moved = plain < 0 ? -1 : guide_align(contest->packing, contest->wanted, err);
    const int aligned = moved > 0 ? follow(contest, err) : moved;
    return aligned ? aligned : plain;
}

/* Either two hosts trade all their ranks, or a few ranks go anywhere. */
static void shake(struct contest *contest, struct rng *rng) {
    const int32_t ranks = contest->packing->ranks, hosts = contest->packing->hosts;
    int32_t *wanted = contest->wanted;
    memcpy(wanted, contest->winner, ranks * sizeof *wanted);
    if (rng_below(rng, 2)) {
        const int32_t a = wanted[rng_below(rng, ranks)], b = rng_below(rng, hosts);
        for (int32_t v = 0; v < ranks; v++)
            if (wanted[v] == a || wanted[v] == b) wanted[v] = a + b - wanted[v];
        return;
    }
    for (int i = 0; i < RANKS_SHAKEN; i++) {
        const int32_t v = rng_below(rng, ranks), u = rng_below(rng, ranks), host = wanted[v];
        wanted[v] = wanted[u];
        wanted[u] = i ? host : rng_below(rng, hosts);
    }
}

static int shake_winner(struct contest *contest, struct error *err) {
    const struct map_problem *problem = contest->problem;
    const struct packing *packing = contest->packing;
    const int64_t size = packing->ranks + packing->hosts + (int64_t)graph_pairs(problem->graph);
    int64_t shakes = shake_work[problem->search.effort] / size;
    if (shakes > SHAKES_PER_RANK * (int64_t)packing->ranks)
        shakes = SHAKES_PER_RANK * (int64_t)packing->ranks;
    struct rng rng = rng_stream(problem->search.seed, 0);
    int rc = 0;
    for (; shakes > 0 && rc >= 0 && !search_expired(&problem->search); shakes--) {
        shake(contest, &rng);
        rc = follow(contest, err);
    }
    return rc;
}

/* The guides' model of how much of each host to use: as few hosts and switches as can be, with
 * those first that some rank has no choice but to use. */
static int pack_compactly(struct packing *packing, const int32_t *fallback, struct error *err) {
    int32_t *hosts = array_new(packing->hosts, sizeof *hosts);
    bool *named = array_new(packing->hosts, sizeof *named);
    const bool allocated = hosts && named;
    for (int32_t v = 0; v < packing->ranks && allocated; v++)
        if (packing->demands[v].host != NO_HOST) named[packing->demands[v].host] = true;
    for (int32_t pass = 0, count = 0; pass < 2 && allocated; pass++)
        for (int32_t h = 0; h < packing->hosts; h++)
            if (named[h] == !pass) hosts[count++] = h;
    if (allocated && !fill_in_order(packing, hosts)) packing_put_all(packing, fallback);
    free(hosts);
    free(named);
    return allocated ? 0 : error_memory(err);
}

static bool fits_as_it_is(struct packing *packing, const int32_t *wanted) {
    return fill_as_wanted(packing, wanted) &&
           memcmp(packing->host, wanted, packing->ranks * sizeof *wanted) == 0;
}

static bool take_alike(const struct packing *packing) {
    for (int32_t v = 0; v < packing->ranks; v++)
        if (packing->demands[v].alone || !demands_match(&packing->demands[v], packing->demands))
            return false;
    return true;
}

typedef int host_guide(const struct guidance *guidance, int32_t *wanted, struct error *err);

static int follow_guide(struct contest *contest, host_guide *guide, const struct guidance *guidance,
                        const int32_t *model, struct error *err) {
    packing_put_all(contest->packing, model);
    return guide(guidance, contest->wanted, err) < 0 ? -1 : follow_both_ways(contest, err);
}

/* Returns whether the winner comes from the guide that has anchors, or -1. Where that one fits as
 * it is, counting ranks has nothing to add. Mapping the runs apart still has, if they differ: each
 * may be a grid, which the mapper recognises only by itself. */
static int follow_guides(struct contest *contest, const struct guidance *guidance, int32_t *model,
                         int32_t *anchor, struct error *err) {
    struct packing *packing = contest->packing;
    if (pack_compactly(packing, contest->winner, err) < 0) return -1;
    memcpy(model, packing->host, packing->ranks * sizeof *model);
    if (guide_by_cores(guidance, contest->wanted, anchor, err) < 0) return -1;
    const int by_cores = follow_both_ways(contest, err);
    if (by_cores < 0) return -1;
    for (int32_t v = 0; v < packing->ranks; v++)
        if (contest->winner[v] != contest->wanted[v]) anchor[v] = NO_ANCHOR;
    const bool fits = fits_as_it_is(packing, contest->wanted);
    if (fits && take_alike(packing)) return by_cores;
    const int by_runs = follow_guide(contest, guide_by_runs, guidance, model, err);
    if (by_runs < 0) return -1;
    const int by_counts = fits ? 0 : follow_guide(contest, guide_by_counts, guidance, model, err);
    return by_counts < 0 ? -1 : by_cores && !by_runs && !by_counts;
}

int packing_search(struct packing *packing, const struct strategy *strategy,
                   const struct map_problem *problem, int32_t *anchor, struct error *err) {
    const int32_t ranks = packing->ranks;
    const struct guidance guidance = {packing, strategy, problem};
    struct contest contest = {.packing = packing,
                              .problem = problem,
                              .winner = array_new(ranks, sizeof *contest.winner),
                              .wanted = array_new(ranks, sizeof *contest.wanted),
                              .core = array_new(ranks, sizeof *contest.core)};
    int32_t *model = array_new(ranks, sizeof *model);
    int rc = contest.winner && contest.wanted && contest.core && model ? 0 : error_memory(err);
    if (rc == 0 && packing->hosts == 1) {
        rc = guide_by_cores(&guidance, contest.wanted, anchor, err) < 0 ? -1 : 1;
    } else if (rc == 0) {
        memcpy(contest.winner, packing->host, ranks * sizeof *contest.winner);
        rc = measure(&contest, &contest.best, err);
        if (rc == 0) rc = improve(&contest, err);
        if (rc >= 0) rc = follow_guides(&contest, &guidance, model, anchor, err);
        if (rc >= 0 && shake_winner(&contest, err) < 0) rc = -1;
        packing_put_all(packing, contest.winner);
    }
    free(contest.winner);
    free(contest.wanted);
    free(contest.core);
    free(model);
    return rc;
}
