/* Relieves the busiest host. In each round, a few trials anneal the best mapping so far in ways of
 * their own, and the least busy one that keeps to the budget goes on. */
#include "core/map/bottleneck/bottleneck.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/cut/multilevel.h"
#include "core/map/bottleneck/hosts.h"
#include "core/map/bottleneck/relieve.h"

enum { TRIALS = 4, RETREATS = 4, FEWEST_SWEEPS = 40, MOST_SWEEPS = 3000 };
static const double COST_ALLOWED = 1.03;

static const struct {
    int rounds;
    double work; /* arcs looked at in one trial */
} efforts[] = {[EFFORT_FAST] = {1, 1e7}, [EFFORT_DEFAULT] = {3, 1e8}, [EFFORT_STRONG] = {12, 4e8}};

/* How the trials of a round differ. Which hosts are busy depends on the whole layout, which
 * annealing hardly changes, so some trials start from a new one. */
static const struct {
    double heat, stress;
    bool afresh;
} ways[TRIALS] = {{0.15, 2, false}, {0.35, 1, false}, {0.2, 2, true}, {0.3, 0.7, true}};

struct trial {
    int32_t *part, *slot;
    long double busiest, cost;
};

struct trials {
    struct hosts hosts;
    long double budget;
    int round, sweeps;
    struct trial best, trials[TRIALS];
};

static bool map_trial(const struct hosts *hosts, enum effort effort, struct trial *trial) {
    if (!hosts_map(hosts, trial->part, effort, trial->slot)) return false;
    trial->cost = amount_value(tree_cost(hosts->problem.tree, hosts->problem.graph, trial->slot));
    return true;
}

/* A trial that ends above the budget retreats: it goes on, and minds the cost more. */
static bool run_trial(void *context, size_t index, int worker) {
    (void)worker;
    struct trials *c = context;
    const struct hosts *hosts = &c->hosts;
    struct trial *trial = &c->trials[index];
    struct rng rng = rng_stream(hosts->problem.search.seed, (uint64_t)c->round * TRIALS + index);
    memcpy(trial->part, c->best.part, hosts->graph.n * sizeof *trial->part);
    if (ways[index].afresh &&
        !multilevel(&hosts->graph, &hosts->bounds, &(struct recipe){.sweeps = c->sweeps / 8},
                    rng_next(&rng), 1, &(struct candidate){.part = trial->part}))
        return false;
    struct relief relief = {c->sweeps, ways[index].heat, ways[index].stress};
    trial->cost = INFINITY;
    for (int i = 0; i <= RETREATS && trial->cost > c->budget; i++) {
        if (!relieve(&hosts->graph, &hosts->bounds, relief, &rng, trial->part) ||
            !hosts_busiest(hosts, trial->part, &trial->busiest))
            return false;
        if (trial->busiest > c->best.busiest) break;
        if (!map_trial(hosts, EFFORT_FAST, trial)) return false;
        relief = (struct relief){c->sweeps / 3, relief.heat, relief.stress / 4};
    }
    return true;
}

static void offer(struct trials *c, struct trial *trial) {
    const struct trial best = c->best;
    if (trial->cost > c->budget || trial->busiest > best.busiest ||
        (trial->busiest == best.busiest && trial->cost >= best.cost))
        return;
    c->best = *trial;
    *trial = best;
}

/* `arrays` has room for two arrays per trial, and two for the best. */
static bool start_contest(struct trials *c, int32_t *arrays) {
    const struct hosts *hosts = &c->hosts;
    const size_t n = hosts->graph.n;
    for (size_t i = 0; i <= TRIALS; i++)
        *(i < TRIALS ? &c->trials[i] : &c->best) =
            (struct trial){.part = arrays + 2 * i * n, .slot = arrays + (2 * i + 1) * n};
    const double sweep = (double)n + hosts->graph.start[n];
    c->sweeps = (int)fmax(FEWEST_SWEEPS,
                          fmin(efforts[hosts->problem.search.effort].work / sweep, MOST_SWEEPS));
    memcpy(c->best.part, hosts->part, n * sizeof *arrays);
    if (!map_trial(hosts, EFFORT_FAST, &c->best)) return false;
    c->budget = fminl(c->budget, COST_ALLOWED * c->best.cost);
    return hosts_busiest(hosts, c->best.part, &c->best.busiest);
}

static bool run_contest(struct trials *c, const struct search *search) {
    const int rounds = efforts[search->effort].rounds;
    for (; c->round < rounds && c->best.busiest > 0 && !search_expired(search); c->round++) {
        search_progress(search, "relieving hosts", (double)c->round / rounds);
        if (!parallel_for(search->threads, TRIALS, run_trial, c)) return false;
        for (int i = 0; i < TRIALS; i++) offer(c, &c->trials[i]);
    }
    struct trial *last = &c->trials[0];
    memcpy(last->part, c->best.part, c->hosts.graph.n * sizeof *last->part);
    last->busiest = c->best.busiest;
    if (!map_trial(&c->hosts, search->effort, last)) return false;
    offer(c, last);
    return true;
}

int map_bottleneck(const struct strategy *strategy, const struct map_problem *problem,
                   int32_t *slot, struct error *err) {
    const size_t n = problem->graph->n;
    if (problem->host_level < 0 || graph_pairs(problem->graph) == 0) return 0;
    struct trials c = {0};
    int32_t *arrays = array_new(2 * n * (TRIALS + 1), sizeof *arrays);
    if (arrays) map_default_order(problem, arrays);
    if (arrays) c.budget = amount_value(tree_cost(problem->tree, problem->graph, arrays));
    const bool ok = arrays && hosts_init(&c.hosts, strategy, problem, slot) &&
                    start_contest(&c, arrays) && run_contest(&c, &problem->search);
    if (ok) memcpy(slot, c.best.slot, n * sizeof *slot);
    hosts_free(&c.hosts);
    free(arrays);
    return ok ? 0 : error_memory(err);
}
