/* The tree's mapper groups the ranks by host. Several chains of annealing then find the groups
 * their hosts and trade ranks among them; a stencil is also laid out by rule. The best of all,
 * counted exactly, goes back to the tree's mapper for the places inside each host. */
#include "core/network/search/search.h"

#include <math.h>
#include <string.h>

#include "core/base/invariant.h"
#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/map/align.h"
#include "core/map/rounds.h"
#include "core/network/prediction.h"
#include "core/network/search/chain.h"
#include "core/network/search/stencil.h"

bool network_matters(const struct machine *machine, const struct map_problem *problem) {
    if (problem->host_level < 0 || graph_pairs(problem->graph) == 0) return false;
    return problem->objective == OBJECTIVE_TIME || shape_is_lattice(&machine->wiring.shape);
}

struct searching {
    const struct machine *machine;
    const struct binding *bindings; /* by slot */
    const struct strategy *strategy;
    const struct level *hosts; /* of the problem's tree: the sites */
    struct routes routes;
    int32_t *host; /* by site, in the machine */
    struct network_problem shared;
};

/* A site for each rank, and what that is worth: the lower the better. */
struct candidate {
    int32_t *site;
    double value;
};

/* Between hosts only: the places inside them are chosen later. */
static bool rate(const struct searching *job, struct candidate *candidate) {
    const struct graph *graph = job->shared.graph;
    int32_t *core = array_new(graph->n, sizeof *core);
    if (!core) return false;
    for (int32_t v = 0; v < graph->n; v++)
        core[v] = job->bindings[job->hosts->first[candidate->site[v]]].core;
    struct prediction prediction = {0};
    struct error err;
    const bool ok =
        !job->shared.by_time || predict_on(&job->routes, graph, core, &prediction, &err) == 0;
    candidate->value = job->shared.by_time
                           ? prediction.seconds
                           : (double)amount_value(machine_cost(job->machine, graph, core));
    prediction_free(&prediction);
    free(core);
    return ok;
}

enum { MAX_CHAINS = 4 };

/* Each chain has two: by hops, and by links. Of equal candidates the earlier one wins. */
enum { EARLIER_ROUND, STENCIL, GROUPED, FIRST_CHAIN, CANDIDATES = FIRST_CHAIN + 2 * MAX_CHAINS };

struct round {
    const struct searching *job;
    const struct map_problem *problem;
    struct network_problem shared;
    struct candidate candidates[CANDIDATES];
    const struct candidate
        *polished; /* what the last chain starts from; NULL if it starts afresh */
    int chains;
    double work; /* of each chain */
};

/* A predicted gain below this share is within the model's error. It is not worth leaving a mapping
 * that is cheaper or more regular, or the default order. */
static const double LEAST_TIME_GAIN = 0.02;

static bool beats(const struct searching *job, const struct candidate *a,
                  const struct candidate *b) {
    return a->value < b->value * (job->shared.by_time ? 1 - LEAST_TIME_GAIN : 1);
}

static const struct candidate *best_candidate(const struct round *round) {
    const struct candidate *best = round->candidates, *annealed = best + FIRST_CHAIN;
    for (const struct candidate *other = best; other < round->candidates + CANDIDATES; other++) {
        if (other < round->candidates + FIRST_CHAIN && beats(round->job, other, best)) best = other;
        if (other > annealed && other->value < annealed->value) annealed = other;
    }
    return beats(round->job, annealed, best) ? annealed : best;
}

/* On a torus, few hops are the best start for light links, and much cheaper to search for. */
static bool run_chain(void *context, size_t index, int worker) {
    (void)worker;
    static const double HOPS_BEFORE_LINKS = 0.4; /* of the work */
    struct round *round = context;
    const bool polishes = round->polished && (int)index == round->chains - 1;
    const struct candidate *start = polishes ? round->polished : &round->candidates[GROUPED];
    const bool by_time = round->shared.by_time;
    const bool by_hops = !by_time || (!polishes && shape_is_lattice(round->shared.shape));
    const size_t bytes = round->shared.ranks.items * sizeof *start->site;
    struct candidate *own = &round->candidates[FIRST_CHAIN + 2 * index];
    struct rng rng = rng_stream(round->problem->search.seed, index);
    struct chain chain = {BY_HOPS, !polishes, round->work * (by_time ? HOPS_BEFORE_LINKS : 1)};
    memcpy(own->site, start->site, bytes);
    if (by_hops && !(chain_run(&round->shared, chain, &rng, own->site) && rate(round->job, own)))
        return false;
    if (!by_time) return true;
    memcpy(own[1].site, own->site, bytes);
    chain =
        (struct chain){BY_LINKS, !polishes && !by_hops, round->work - (by_hops ? chain.work : 0)};
    return chain_run(&round->shared, chain, &rng, own[1].site) && rate(round->job, &own[1]);
}

/* A middling job gets about a second of work. Small ones spend it on several chains, and large ones
 * get more, though less for each rank. One long annealing finds fewer hops than two short ones, but
 * the busiest link depends more on luck. */
static void choose_work(struct round *round) {
    static const double USUAL_WORK = 48e6, WORK_FOR_PAIR = 3000, LARGE_RANKS = 16384;
    const double ranks = round->shared.ranks.items;
    const struct candidate *best = best_candidate(round);
    const enum effort effort = round->problem->search.effort;
    round->work =
        fmin(WORK_FOR_PAIR * ranks * ranks, USUAL_WORK * pow(fmax(1, ranks / LARGE_RANKS), 0.7));
    round->chains =
        (int)fmax(round->shared.by_time ? 2 : 1, fmin(MAX_CHAINS, USUAL_WORK / round->work));
    if (best != &round->candidates[GROUPED] || round->shared.shape->kind == WIRING_TREE)
        round->polished = best;
    /* A stencil laid by rule is hard to beat. */
    if (best == &round->candidates[STENCIL]) {
        round->chains = 2;
        round->work = fmin(round->work, USUAL_WORK) / 3;
    }
    if (effort == EFFORT_FAST) round->work /= 8;
    if (effort == EFFORT_STRONG) {
        round->chains = MAX_CHAINS;
        round->work *= 4;
    }
    if (round->chains == 1) round->polished = NULL;
}

static bool take_slots(const struct searching *job, const int32_t *slot, struct candidate *out) {
    for (int32_t v = 0; v < job->shared.ranks.items; v++) out->site[v] = job->hosts->group[slot[v]];
    return rate(job, out);
}

/* The mapper's result on the tree. Unless that is final, the inside of the hosts is left out. */
static int group_ranks(const struct searching *job, const struct map_problem *problem,
                       int32_t *slot, struct error *err) {
    enum { SMALL_GROUP = 12 };
    struct tree upper = *problem->tree;
    struct map_problem grouping = *problem;
    if (!job->shared.whole_groups) upper.depth = problem->host_level + 1;
    grouping.tree = &upper;
    grouping.best = NULL;
    grouping.strong_rounds = 0;
    grouping.until_expired = false;
    if (grouping.objective == OBJECTIVE_TIME) grouping.objective = OBJECTIVE_COST;
    /* The annealing forms small groups anew, so a rough start will do. */
    const bool small = problem->tree->leaves <= SMALL_GROUP * (int64_t)job->hosts->count;
    if (small && shape_is_lattice(job->shared.shape) && !job->shared.whole_groups)
        grouping.search.effort = EFFORT_FAST;
    return map_ranks(job->strategy, &grouping, slot, err);
}

/* Ranks that stayed together keep their places inside the host; others are seated in order. */
static bool seat_ranks(const struct searching *job, const int32_t *site, int32_t *slot) {
    const struct level *hosts = job->hosts;
    int32_t *taken = array_new(hosts->count, sizeof *taken);
    if (!taken) return false;
    for (int32_t v = 0; v < job->shared.ranks.items; v++) {
        const int32_t kept = slot[v] - hosts->first[hosts->group[slot[v]]];
        slot[v] = hosts->first[site[v]] + (job->shared.whole_groups ? kept : taken[site[v]]++);
    }
    free(taken);
    return true;
}

static int find_starts(struct round *round, int32_t *slot, struct error *err) {
    const struct searching *job = round->job;
    struct candidate *candidates = round->candidates;
    if (group_ranks(job, round->problem, slot, err) < 0) return -1;
    if (!take_slots(job, slot, &candidates[GROUPED])) return error_memory(err);
    if (!shape_is_lattice(round->shared.shape) || round->shared.whole_groups) return 0;
    const int found = lay_stencil(round->shared.graph, round->shared.shape, &round->shared.sites,
                                  round->shared.room, candidates[STENCIL].site, err);
    if (found <= 0) return found;
    return rate(job, &candidates[STENCIL]) ? 0 : error_memory(err);
}

static int run_round(struct round *round, int32_t *slot, struct error *err) {
    const struct map_problem *problem = round->problem;
    const struct searching *job = round->job;
    struct candidate *earlier = &round->candidates[EARLIER_ROUND];
    const bool builds_on =
        problem->best && problem->search.effort == EFFORT_STRONG && !job->shared.whole_groups;
    if (find_starts(round, slot, err) < 0) return -1;
    if (builds_on && !take_slots(job, problem->best, earlier)) return error_memory(err);
    choose_work(round);
    search_progress(&problem->search, "placing on the network", 0);
    if (!parallel_for(problem->search.threads, round->chains, run_chain, round) ||
        (problem->best && !take_slots(job, problem->best, earlier)))
        return error_memory(err);
    const struct candidate *best = best_candidate(round);
    if (best != earlier || !problem->best)
        return seat_ranks(job, best->site, slot) ? 0 : error_memory(err);
    memcpy(slot, problem->best, problem->graph->n * sizeof *slot);
    return 0;
}

static int search_round(const void *context, const struct map_problem *problem, int32_t *slot,
                        struct error *err) {
    const struct searching *job = context;
    const size_t ranks = (size_t)problem->graph->n;
    struct round round = {job, problem, .shared = job->shared};
    round.shared.search = &problem->search;
    int32_t *sites = array_new(CANDIDATES * ranks, sizeof *sites);
    if (!sites) return error_memory(err);
    for (int i = 0; i < CANDIDATES; i++)
        round.candidates[i] = (struct candidate){sites + i * ranks, INFINITY};
    const int rc = run_round(&round, slot, err);
    free(sites);
    return rc;
}

/* Where the hosts of the default order are as good, they are kept. */
static bool prefer_default(const struct searching *job, const struct map_problem *problem,
                           int32_t *slot) {
    const size_t ranks = (size_t)problem->graph->n;
    int32_t *order = array_new(2 * ranks, sizeof *order);
    if (!order) return false;
    struct candidate found = {order + ranks, 0}, usual = found;
    map_default_order(problem, order);
    const bool ok = take_slots(job, slot, &found) && take_slots(job, order, &usual);
    if (ok && !beats(job, &found, &usual)) memcpy(slot, order, ranks * sizeof *slot);
    free(order);
    return ok;
}

static bool prepare(struct searching *job) {
    const struct machine *machine = job->machine;
    struct network_problem *shared = &job->shared;
    const int32_t count = job->hosts->count;
    int32_t *point = array_new(count, sizeof *point);
    job->host = array_new(count, sizeof *job->host);
    shared->room = array_new(count, sizeof *shared->room);
    bool ok = point && job->host && shared->room;
    for (int32_t s = 0; ok && s < count; s++) {
        job->host[s] = machine_host_of(machine, job->bindings[shared->first_slot[s]].core);
        point[s] = machine->hosts[job->host[s]].point;
        shared->room[s] = shared->first_slot[s + 1] - shared->first_slot[s];
    }
    ok = ok && (shape_is_lattice(shared->shape)
                    ? sites_on_lattice(shared->shape, point, count, &shared->sites)
                    : sites_in_a_row(count, &shared->sites));
    free(point);
    const bool timed = shared->by_time && machine_has_bandwidth(machine);
    /* The cost counts the weights, which need not be the bytes that were sent. */
    struct graph counted = *shared->graph;
    if (!shared->by_time) counted.sent = counted.messages = NULL;
    return ok && traffic_of_ranks(&counted, timed, &shared->ranks) &&
           (!shared->by_time || route_table_build(&job->routes, job->host, count, &shared->table));
}

int network_map(const struct plan *plan, const struct strategy *strategy,
                const struct map_problem *problem, int32_t *slot, struct error *err) {
    const struct level *hosts = &problem->tree->level[problem->host_level];
    const struct machine *machine = plan->machine;
    if (machine->wiring.shape.kind == WIRING_TREE && !machine_has_bandwidth(machine))
        return error_usage(err, "give the links a bandwidth, or lower the cost",
                           "on a tree of switches, the objective time needs the links' bandwidth");
    struct searching job = {
        machine, plan->bindings, strategy, hosts,
        .shared = {problem->graph, &machine->wiring.shape, .first_slot = hosts->first,
                   .by_time = problem->objective == OBJECTIVE_TIME,
                   .whole_groups = problem->cluster || problem->objective == OBJECTIVE_BOTTLENECK}};
    int rc = job.shared.by_time ? routes_build(machine, &job.routes, err) : 0;
    if (rc == 0 && !prepare(&job)) rc = error_memory(err);
    if (rc == 0) rc = map_in_rounds(problem, search_round, &job, slot, err);
    if (rc == 0 && machine->wiring.shape.kind == WIRING_TREE)
        rc = align_with_default(problem, slot, err);
    if (rc == 0 && !job.shared.whole_groups) {
        struct map_problem inside = *problem;
        inside.until_expired = false;
        rc = prefer_default(&job, problem, slot) ? map_within_hosts(strategy, &inside, slot, err)
                                                 : error_memory(err);
    }
    INVARIANT(rc < 0 || map_is_valid(problem, slot));
    routes_free(&job.routes);
    route_table_free(&job.shared.table);
    traffic_free(&job.shared.ranks);
    sites_free(&job.shared.sites);
    free(job.shared.room);
    free(job.host);
    return rc;
}
