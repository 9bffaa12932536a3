#include "core/cut/evolve.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/cut/cycle.h"

struct population {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    struct budget budget;
    uint64_t seed;
    int generation;
    struct candidate *member, *child;
};

/* A cycle costs about 30 sweeps before it makes any. */
struct budget budget_for(double work) {
    const double sweeps = fmax(1, fmin(work / 2, 30 + sqrt(work)));
    const double cycles = work / sweeps;
    const int population = 2 * (int)fmax(1, round(sqrt(cycles) / 2));
    return (struct budget){population, (int)fmax(1, round(cycles / population)) - 1, (int)sweeps};
}

/* The fewest parts that can hold the graph or, for every second member, up to twice as many: it
 * may pay to leave room unused, but never to fill two parts that would fit in one. */
static int32_t parts_to_fill(const struct population *all, size_t index, struct rng *rng) {
    const struct bounds *bounds = all->bounds;
    int32_t parts = 0;
    for (int64_t left = cut_graph_size(all->graph); parts < bounds->parts && left > 0; parts++)
        left -= bounds->most[parts];
    if (index % 2 == 0 && parts > 0) parts += index ? 1 + rng_below(rng, parts) : parts;
    return parts < 1 || parts >= bounds->parts || bounds->least[parts] > 0 ? bounds->parts : parts;
}

static bool breed(void *context, size_t index, int worker) {
    (void)worker;
    const struct population *all = context;
    const int count = all->budget.population, sweeps = all->budget.sweeps;
    struct rng rng = rng_stream(all->seed, (uint64_t)all->generation * count + index);
    struct candidate *child = &all->child[index];
    child->score = INFINITY;
    if (search_expired(all->bounds->search)) return true;
    if (all->member[index].score == INFINITY)
        return cycle_fresh(all->graph, all->bounds, parts_to_fill(all, index, &rng), sweeps, &rng,
                           child);
    const struct candidate *mate = &all->member[(index + 1 + rng_below(&rng, count - 1)) % count];
    return cycle_from(all->graph, all->bounds, all->member[index].part, mate->part, sweeps, &rng,
                      child);
}

static int by_score(const void *a, const void *b) {
    const struct candidate *x = a, *y = b;
    if (x->score != y->score) return x->score < y->score ? -1 : 1;
    return (x->part > y->part) - (x->part < y->part);
}

/* Makes `from` the index-th member if it is no worse. */
static void offer(struct population *all, int index, const struct candidate *from) {
    struct candidate *member = &all->member[index];
    if (from->score > member->score || from->score == INFINITY) return;
    memcpy(member->part, from->part, all->graph->n * sizeof *from->part);
    member->score = from->score;
}

/* The first `count` members each have a child that may take their place. Then `start` and the best
 * quarter may take the last places, so that the work gathers on the best lines. */
static bool next_generation(struct population *all, int count, const struct candidate *start,
                            int threads) {
    const int size = all->budget.population;
    if (!parallel_for(threads, count, breed, all)) return false;
    for (int i = 0; i < count; i++) offer(all, i, &all->child[i]);
    qsort(all->member, size, sizeof *all->member, by_score);
    for (int i = 0; i < size / 4; i++) offer(all, size - 1 - i, &all->member[i]);
    offer(all, size - 1, start);
    qsort(all->member, size, sizeof *all->member, by_score);
    all->generation++;
    return true;
}

static bool search(struct population *all, const struct candidate *start, int threads) {
    const struct budget budget = all->budget;
    const struct candidate *best = all->member;
    if (!next_generation(all, budget.population, start, threads)) return false;
    /* A start that beats every fresh cut, and that a few more looks do not improve, is a structure
     * that annealing will not better, such as a perfect tiling. */
    for (int look = 0; look <= budget.generations / 4 && best->score == start->score; look++)
        if (!next_generation(all, 2, start, threads)) return false;
    while (best->score < start->score && best->score > 0 && all->generation <= budget.generations)
        if (!next_generation(all, budget.population, start, threads)) return false;
    return true;
}

bool evolve(const struct cut_graph *graph, const struct bounds *bounds, struct budget budget,
            uint64_t seed, int threads, int32_t *part) {
    struct candidate start = {part, 0};
    if (!bounds_score(bounds, graph, part, &start.score)) return false;
    if (start.score == 0) return true;
    const size_t n = (size_t)graph->n, count = (size_t)budget.population;
    struct candidate *candidates = array_new(2 * count, sizeof *candidates);
    int32_t *parts = array_new(2 * count * n, sizeof *parts);
    bool ok = candidates && parts;
    if (ok) {
        struct population all = {graph, bounds, budget, seed, 0, candidates, candidates + count};
        for (size_t i = 0; i < count; i++) {
            all.member[i] = (struct candidate){parts + i * n, INFINITY};
            all.child[i].part = parts + (count + i) * n;
            /* Bisection cannot see distances between parts. */
            if (bounds->tree) offer(&all, (int)i, &start);
        }
        ok = search(&all, &start, threads);
        if (ok && candidates->score < start.score) memcpy(part, candidates->part, n * sizeof *part);
    }
    free(candidates);
    free(parts);
    return ok;
}
