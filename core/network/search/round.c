#include "core/network/search/round.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/network/prediction.h"
#include "core/network/search/stencil.h"

/* A site for each rank, and what that is worth: the lower the better. */
struct candidate {
    int32_t *site;
    double value;
};

/* Between hosts only: the places inside them are chosen later. */
static bool rate(const struct network_problem *problem, const int32_t *site, double *value) {
    const struct graph *graph = problem->graph;
    int32_t *core = array_new(graph->n, sizeof *core);
    if (!core) return false;
    for (int32_t v = 0; v < graph->n; v++)
        core[v] = problem->machine->hosts[problem->host[site[v]]].first_core;
    struct prediction prediction = {0};
    struct error err;
    const bool ok =
        !problem->by_time || predict_on(&problem->routes, graph, core, &prediction, &err) == 0;
    *value = problem->by_time ? prediction.seconds
                              : (double)amount_value(machine_cost(problem->machine, graph, core));
    prediction_free(&prediction);
    free(core);
    return ok;
}

enum { MAX_CHAINS = 4 };

/* Each chain has two: by hops, and by links. Of equal candidates the earlier one wins. */
enum { EARLIER_ROUND, STENCIL, GROUPED, FIRST_CHAIN, CANDIDATES = FIRST_CHAIN + 2 * MAX_CHAINS };

struct round {
    const struct network_problem *problem;
    struct candidate candidates[CANDIDATES];
    const struct candidate
        *polished; /* what the last chain starts from; NULL if it starts afresh */
    int chains;
    double work; /* of each chain */
};

/* A predicted gain below this share is within the model's error. It is not worth leaving a mapping
 * that is cheaper or more regular, or the default order. */
static const double LEAST_TIME_GAIN = 0.02;

static bool beats(const struct network_problem *problem, const struct candidate *a,
                  const struct candidate *b) {
    return a->value < b->value * (problem->by_time ? 1 - LEAST_TIME_GAIN : 1);
}

static const struct candidate *best_candidate(const struct round *round) {
    const struct candidate *best = round->candidates, *annealed = best + FIRST_CHAIN;
    for (const struct candidate *other = best; other < round->candidates + CANDIDATES; other++) {
        if (other < round->candidates + FIRST_CHAIN && beats(round->problem, other, best))
            best = other;
        if (other > annealed && other->value < annealed->value) annealed = other;
    }
    return beats(round->problem, annealed, best) ? annealed : best;
}

/* On a torus, few hops are the best start for light links, and much cheaper to search for. */
static bool run_chain(void *context, size_t index, int worker) {
    (void)worker;
    static const double HOPS_BEFORE_LINKS = 0.4; /* of the work */
    struct round *round = context;
    const bool polishes = round->polished && (int)index == round->chains - 1;
    const struct candidate *start = polishes ? round->polished : &round->candidates[GROUPED];
    const bool by_time = round->problem->by_time;
    const bool by_hops = !by_time || (!polishes && shape_is_lattice(round->problem->shape));
    const size_t bytes = round->problem->ranks.items * sizeof *start->site;
    struct candidate *own = &round->candidates[FIRST_CHAIN + 2 * index];
    struct rng rng = rng_stream(round->problem->search->seed, index);
    struct chain chain = {BY_HOPS, !polishes, round->work * (by_time ? HOPS_BEFORE_LINKS : 1)};
    memcpy(own->site, start->site, bytes);
    if (by_hops && !(chain_run(round->problem, chain, &rng, own->site) &&
                     rate(round->problem, own->site, &own->value)))
        return false;
    if (!by_time) return true;
    memcpy(own[1].site, own->site, bytes);
    chain =
        (struct chain){BY_LINKS, !polishes && !by_hops, round->work - (by_hops ? chain.work : 0)};
    return chain_run(round->problem, chain, &rng, own[1].site) &&
           rate(round->problem, own[1].site, &own[1].value);
}

/* A middling job gets two chains of about a second each. Small jobs spend that on more chains, and
 * large ones get more, though less for each rank. */
static void choose_work(struct round *round) {
    static const double WORK_FOR_PAIR = 3000, LARGE_RANKS = 16384;
    const double ranks = round->problem->ranks.items, usual = round->problem->by_time ? 48e6 : 36e6;
    const struct candidate *best = best_candidate(round);
    const enum effort effort = round->problem->search->effort;
    round->work = fmin(WORK_FOR_PAIR * ranks * ranks, usual * sqrt(fmax(1, ranks / LARGE_RANKS)));
    round->chains = (int)fmax(2, fmin(MAX_CHAINS, usual / round->work));
    if (best != &round->candidates[GROUPED] || round->problem->shape->kind == WIRING_TREE)
        round->polished = best;
    /* A stencil laid by rule is hard to beat. */
    if (best == &round->candidates[STENCIL]) {
        round->chains = 2;
        round->work = fmin(round->work, usual) / 3;
    }
    if (effort == EFFORT_FAST) round->work /= 8;
    if (effort == EFFORT_STRONG) {
        round->chains = MAX_CHAINS;
        round->work *= 4;
    }
}

static bool enter(struct round *round, int index, const int32_t *site) {
    struct candidate *candidate = &round->candidates[index];
    memmove(candidate->site, site, round->problem->ranks.items * sizeof *site);
    return rate(round->problem, site, &candidate->value);
}

static int compete(struct round *round, const int32_t *earlier, int32_t *site, struct error *err) {
    const struct network_problem *problem = round->problem;
    const struct search *search = problem->search;
    int32_t *laid = round->candidates[STENCIL].site;
    const int found =
        shape_is_lattice(problem->shape) && !problem->whole_groups
            ? lay_stencil(problem->graph, problem->shape, &problem->sites, problem->room, laid, err)
            : 0;
    if (found < 0) return -1;
    const bool builds_on = earlier && search->effort == EFFORT_STRONG;
    if (!enter(round, GROUPED, site) || (found && !enter(round, STENCIL, laid)) ||
        (builds_on && !enter(round, EARLIER_ROUND, earlier)))
        return error_memory(err);
    choose_work(round);
    search_progress(search, "placing on the network", 0);
    if (!parallel_for(search->threads, round->chains, run_chain, round) ||
        (earlier && !enter(round, EARLIER_ROUND, earlier)))
        return error_memory(err);
    memcpy(site, best_candidate(round)->site, problem->ranks.items * sizeof *site);
    return 0;
}

int round_run(const struct network_problem *problem, const int32_t *earlier, int32_t *site,
              struct error *err) {
    const size_t ranks = (size_t)problem->ranks.items;
    struct round round = {.problem = problem};
    int32_t *sites = array_new(CANDIDATES * ranks, sizeof *sites);
    if (!sites) return error_memory(err);
    for (int i = 0; i < CANDIDATES; i++)
        round.candidates[i] = (struct candidate){sites + i * ranks, INFINITY};
    const int rc = compete(&round, earlier, site, err);
    free(sites);
    return rc;
}

int sites_beat(const struct network_problem *problem, const int32_t *a, const int32_t *b,
               struct error *err) {
    struct candidate first = {0}, second = {0};
    if (!rate(problem, a, &first.value) || !rate(problem, b, &second.value))
        return error_memory(err);
    return beats(problem, &first, &second);
}
