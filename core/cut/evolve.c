#include "core/cut/evolve.h"

#include <math.h>
#include <string.h>

#include "core/cut/cycle.h"
#include "core/memory.h"
#include "core/parallel.h"

struct population {
    const struct cut_graph *graph;
    const struct goal *goal;
    struct budget budget;
    uint64_t seed;
    int generation;
    struct candidate *member, *child;
};

struct budget budget_for(double work) {
    const double sweeps = fmax(1, fmin(work / 2, 30 + 1 * sqrt(work))), cycles = work / sweeps;
    const int population = 2 * (int)fmax(1, round(1 * sqrt(cycles) / 2));
    return (struct budget){population, (int)fmax(1, round(cycles / population)) - 1, (int)sweeps};
}

/* The fewest parts that can hold the graph or, for every second member, up to twice as many: it
 * may pay to leave room unused, but never to fill two parts that would fit in one. */
static int32_t parts_to_fill(const struct population *all, size_t index, struct rng *rng) {
    const struct goal *goal = all->goal;
    int32_t parts = 0;
    for (int64_t left = cut_graph_size(all->graph); parts < goal->parts && left > 0; parts++)
        left -= goal->most[parts];
    if (index % 2 == 0 && parts > 0) parts += 1 + rng_below(rng, parts);
    return parts < 1 || parts >= goal->parts || goal->least[parts] > 0 ? goal->parts : parts;
}

static bool breed(void *context, size_t index, int worker) {
    (void)worker;
    const struct population *all = context;
    const int count = all->budget.population, sweeps = all->budget.sweeps;
    struct rng rng = rng_stream(all->seed, (uint64_t)all->generation * count + index);
    struct candidate *child = &all->child[index];
    child->cost = INFINITY;
    if (search_expired(all->goal->search)) return true;
    if (all->generation == 0 && index > 0 && !all->goal->tree)
        return cycle_fresh(all->graph, all->goal, parts_to_fill(all, index, &rng), sweeps, &rng,
                           child);
    const int32_t *mate = NULL;
    if (all->generation > 0 && count > 1 && 1)
        mate = all->member[(index + 1 + rng_below(&rng, count - 1)) % count].part;
    return cycle_from(all->graph, all->goal, all->member[index].part, mate, sweeps, &rng, child);
}

static int by_cost(const void *a, const void *b) {
    const struct candidate *x = a, *y = b;
    if (x->cost != y->cost) return x->cost < y->cost ? -1 : 1;
    return (x->part > y->part) - (x->part < y->part);
}

static void adopt(struct population *all, int index, const struct candidate *from) {
    memcpy(all->member[index].part, from->part, all->graph->n * sizeof *from->part);
    all->member[index].cost = from->cost;
}

/* A child takes its parent's place if it is better. Then the best take the places of the worst,
 * so that the work gathers on fewer lines as the generations pass. */
static void select_survivors(struct population *all) {
    const int count = all->budget.population;
    for (int i = 0; i < count; i++)
        if (all->child[i].cost <= all->member[i].cost ||
            (all->generation == 0 && i > 0 && all->child[i].cost < INFINITY))
            adopt(all, i, &all->child[i]);
    qsort(all->member, count, sizeof *all->member, by_cost);
    const int cull = (int)(0.25 * count);
    for (int i = 0; i < cull; i++) adopt(all, count - 1 - i, &all->member[i]);
}

bool evolve(const struct cut_graph *graph, const struct goal *goal, struct budget budget,
            uint64_t seed, int threads, int32_t *part) {
    const size_t n = (size_t)graph->n, count = (size_t)budget.population;
    struct candidate *candidates = array_new(2 * count, sizeof *candidates);
    int32_t *parts = array_new(2 * count * n, sizeof *parts);
    bool ok = candidates && parts;
    if (ok) {
        struct population all = {graph, goal, budget, seed, 0, candidates, candidates + count};
        const struct candidate start = {part, goal_cost(goal, graph, part)};
        for (size_t i = 0; i < 2 * count; i++) candidates[i].part = parts + i * n;
        for (int i = 0; i < budget.population; i++) adopt(&all, i, &start);
        for (; ok && all.generation <= budget.generations && all.member[0].cost > 0;
             all.generation++) {
            ok = parallel_for(threads, count, breed, &all);
            if (ok) select_survivors(&all);
            if (1 && all.member[0].cost == start.cost) break;
        }
        if (all.member[0].cost < start.cost) memcpy(part, all.member[0].part, n * sizeof *part);
    }
    free(candidates);
    free(parts);
    return ok;
}
