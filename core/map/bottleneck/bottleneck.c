/* Trials anneal the hosts' borders in the best mapping so far, each in a way of its own. Of those
 * that keep to the budget, the one with the least on its busiest link goes on. */
#include "core/map/bottleneck/bottleneck.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/balance.h"
#include "core/cut/multilevel.h"
#include "core/map/bottleneck/links.h"
#include "core/map/descent.h"
#include "core/map/rounds.h"

#define COST_ALLOWED 1.03

/* A trial that ends above the budget retreats: it anneals again, briefly, and minds the cost more.
 */
enum { RETREATS = 3, RETREAT_SHORTER = 3, RETREAT_CALMER = 4 };

/* The work inside the hosts, as a share of the usual. Most of their ranks keep their slots. */
#define INNER_WORK 0.2

struct way {
    double heat, stress;
    bool afresh; /* which hosts are busy depends on the whole layout, which annealing hardly changes
                  */
};

enum { WAYS = 2 };

/* Sweeps are shares of the search's work, and keep the time below five times that for the cost. A
 * tiling took next to no time to find, and nearly any change spoils it: it gets only the first
 * stage, unless the search is strong. */
static const struct stage {
    double sweeps;
    struct way way[WAYS];
} STAGES[] = {
    {0.02, {{0.05, 2, false}, {0.1, 1, false}}},
    {0.35, {{0.1, 1, false}, {0.1, 0.7, true}}},
    {0.35, {{0.07, 1.5, false}, {0.15, 0.7, false}}},
};

struct relief {
    struct descent descent;
    struct parts hosts;
    double budget;
    struct candidate best; /* a mapping, with its busiest link as the fault and its cost as score */
    const struct stage *stage;
    uint64_t seed;
};

static const struct level *hosts_of(const struct map_problem *problem) {
    return &problem->tree->level[problem->host_level];
}

/* By the original weights. */
static bool judge(const struct map_problem *problem, struct candidate *mapping) {
    const struct graph *graph = problem->graph;
    const int32_t *host = hosts_of(problem)->group, *slot = mapping->part;
    double *leaving = array_new(hosts_of(problem)->count, sizeof *leaving);
    if (!leaving) return false;
    mapping->fault = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        const int32_t own = host[slot[v]];
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++)
            if (host[slot[graph->to[e]]] != own) leaving[own] += graph_weight(graph, e);
        mapping->fault = fmax(mapping->fault, leaving[own]);
    }
    mapping->score = (double)amount_value(tree_cost(problem->tree, graph, slot));
    free(leaving);
    return true;
}

/* Turns a partition into a mapping. Ranks that stay on their hosts keep their slots, the others
 * take the free ones, and multisection then tidies the inside of each host. */
static bool map_partition(const struct relief *job, const int32_t *part, int32_t *slot) {
    const struct descent *descent = &job->descent;
    const struct level *hosts = hosts_of(descent->problem);
    bool *taken = array_new(descent->problem->tree->leaves, sizeof *taken);
    int32_t *next = array_new(hosts->count, sizeof *next);
    const bool ok = taken && next;
    if (ok) memcpy(next, hosts->first, hosts->count * sizeof *next);
    for (int pass = 0; ok && pass < 2; pass++)
        for (int32_t v = 0; v < descent->graph.n; v++) {
            const int32_t rank = descent->original[v], host = job->hosts.node[part[v]].id;
            const bool stays = hosts->group[job->best.part[rank]] == host;
            if (stays != (pass == 0)) continue;
            while (!stays && taken[next[host]]) next[host]++;
            slot[rank] = stays ? job->best.part[rank] : next[host];
            taken[slot[rank]] = true;
        }
    free(taken);
    free(next);
    struct map_problem alone = *descent->problem;
    alone.search.threads = 1;
    alone.search.progress = NULL;
    struct descent inside = *descent;
    inside.problem = &alone;
    inside.work *= INNER_WORK;
    return ok && descend(&inside, slot, alone.host_level, slot);
}

static bool relieve(const struct relief *job, struct way way, int sweeps, struct rng *rng,
                    int32_t *part) {
    const struct cut_graph *graph = &job->descent.graph;
    const struct bounds *bounds = &job->hosts.bounds;
    struct objective_hooks links = {0};
    double fault;
    float *price = array_new(bounds->parts, sizeof *price);
    bool ok = price && links_open(graph, bounds, part, way.stress, &links) &&
              anneal(graph, bounds, (struct schedule){sweeps, way.heat, &links}, rng, price, part);
    links_close(&links);
    ok = ok && balance(graph, bounds, price, part, &fault);
    free(price);
    return ok;
}

static bool run_trial(void *context, int index, struct candidate *out) {
    const struct relief *job = context;
    const struct descent *descent = &job->descent;
    const struct map_problem *problem = descent->problem;
    struct rng rng = rng_stream(job->seed, index);
    struct way way = job->stage->way[index];
    int sweeps = (int)ceil(job->stage->sweeps * descent->work);
    int32_t *part = array_new(descent->graph.n, sizeof *part);
    for (int32_t v = 0; part && v < descent->graph.n; v++)
        part[v] =
            job->hosts.part_of[hosts_of(problem)->group[job->best.part[descent->original[v]]]];
    bool ok = part;
    if (ok && way.afresh)
        ok = multilevel(&descent->graph, &job->hosts.bounds,
                        &(struct recipe){.sweeps = 1 + sweeps / 8}, rng_next(&rng), 1,
                        &(struct candidate){.part = part});
    for (int retreat = 0; ok && retreat <= RETREATS; retreat++) {
        ok = relieve(job, way, sweeps, &rng, part) && map_partition(job, part, out->part) &&
             judge(problem, out);
        if (out->score <= job->budget || out->fault > job->best.fault) break;
        if (retreat == 0) sweeps = 1 + sweeps / RETREAT_SHORTER;
        way.stress /= RETREAT_CALMER;
    }
    if (out->score > job->budget) out->fault = INFINITY;
    free(part);
    return ok;
}

static bool run_stages(struct relief *job, bool settled) {
    const struct search *search = &job->descent.problem->search;
    const struct contest contest = {WAYS, search->threads, .vertices = job->descent.graph.n};
    const size_t stages = COUNT_OF(STAGES);
    for (size_t i = 0; i < stages && !search_expired(search); i++) {
        search_progress(search, "relieving hosts", (double)i / (double)stages);
        job->stage = &STAGES[i];
        job->seed = rng_stream(search->seed, i).state;
        if (!contest_hold(contest, run_trial, job, &job->best)) return false;
        if (settled && search->effort != EFFORT_STRONG) break;
    }
    return true;
}

static bool open_hosts(struct relief *job, const struct map_problem *problem) {
    const int32_t n = problem->graph->n;
    const struct parts_request request = {
        problem->tree, &problem->search,
        .nodes = node_descendants(problem->tree, ROOT_NODE, problem->host_level), .load = n};
    int32_t *host = array_new(n, sizeof *host);
    for (int32_t v = 0; host && v < n; v++) host[v] = hosts_of(problem)->group[job->best.part[v]];
    const bool ok = host && parts_choose(&request, n, host, &job->hosts) &&
                    parts_add_distances(&job->hosts, problem->tree, problem->host_level);
    free(host);
    return ok;
}

struct cheapest {
    const int32_t *slot;
    double budget;
    bool settled;
};

static int bottleneck_round(const void *context, const struct map_problem *problem, int32_t *slot,
                            struct error *err) {
    const struct cheapest *cheapest = context;
    const size_t bytes = problem->graph->n * sizeof *slot;
    struct relief job = {.budget = cheapest->budget, .best.part = slot};
    struct candidate earlier = {(int32_t *)problem->best, INFINITY, INFINITY, NULL};
    const bool builds_on_best = problem->best && problem->search.effort == EFFORT_STRONG;
    memcpy(slot, builds_on_best ? problem->best : cheapest->slot, bytes);
    bool ok = judge(problem, &job.best) && (!problem->best || judge(problem, &earlier));
    if (ok && job.best.fault > 0)
        ok = descent_open(&job.descent, problem) && open_hosts(&job, problem) &&
             run_stages(&job, cheapest->settled);
    if (ok && problem->best && candidate_beats(&earlier, &job.best))
        memcpy(slot, problem->best, bytes);
    descent_close(&job.descent);
    parts_free(&job.hosts);
    return ok ? 0 : error_memory(err);
}

int map_bottleneck(const struct map_problem *problem, bool settled, int32_t *slot,
                   struct error *err) {
    const struct graph *graph = problem->graph;
    int32_t *start = array_new(graph->n, sizeof *start);
    if (!start) return error_memory(err);
    map_default_order(problem, start);
    const long double budget =
        fminl(amount_value(tree_cost(problem->tree, graph, start)),
              COST_ALLOWED * amount_value(tree_cost(problem->tree, graph, slot)));
    const struct cheapest cheapest = {memcpy(start, slot, graph->n * sizeof *slot), (double)budget,
                                      settled};
    const int rc = map_in_rounds(problem, bottleneck_round, &cheapest, slot, err);
    free(start);
    return rc;
}
