/* A pass over all of many parts gains in some places and loses in others, and is kept or dropped as
 * a whole. Here each round divides the parts into regions, and cuts each region again by itself.
 * Edges that leave a region are cut whatever happens inside, so each gain can be kept alone. */
#include "core/map/regions.h"

#include <stdatomic.h>

#include "core/base/memory.h"
#include "core/base/parallel.h"
#include "core/base/rng.h"
#include "core/cut/multilevel.h"

/* A part and the ring of neighbours that it has in the plane. Anything from 5 to 10 does as well.
 */
enum { REGION_PARTS = 7 };
/* On each level of a pass: about what the rest of the pass costs. */
enum { SWEEPS = 40 };
/* Parts seldom get new neighbours, and only one thread can look for them. */
enum { ROUNDS_PER_CONTRACTION = 6 };
enum { NO_REGION = -1 };

/* Of the passes. New cuts find other layouts, and the rest refine those that are there. */
#define ANEW_SHARE 0.5
/* Of the rounds: when so many in a row gain nothing, the rest seldom do. */
#define IDLE_SHARE 0.25

struct round {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    int32_t *part;
    uint64_t seed;
    int32_t count;
    int32_t *of_part, *of_vertex; /* their regions */
    struct members parts, vertices;
    struct cut_graph between; /* the parts, as they were a few rounds ago */
    atomic_bool gained;
};

/* The free part that has most traffic with the region's `size` parts, give or take a half. */
static int32_t best_neighbour(const struct round *round, const struct cut_graph *between,
                              const int32_t *member, int32_t size, float *pull, struct rng *rng) {
    int32_t best = NO_REGION;
    for (int32_t i = 0; i < size; i++)
        for (int32_t e = between->start[member[i]]; e < between->start[member[i] + 1]; e++) {
            const int32_t q = between->to[e];
            if (round->of_part[q] != NO_REGION) continue;
            pull[q] += (float)between->weight[e] * (0.5F + (float)rng_unit(rng));
            if (best == NO_REGION || pull[q] > pull[best]) best = q;
        }
    for (int32_t i = 0; i < size; i++)
        for (int32_t e = between->start[member[i]]; e < between->start[member[i] + 1]; e++)
            pull[between->to[e]] = 0;
    return best;
}

static bool choose_regions(struct round *round, struct rng *rng) {
    const int32_t parts = round->bounds->parts;
    int32_t *order = array_new(parts, sizeof *order);
    float *pull = array_new(parts, sizeof *pull);
    const bool ok = order && pull;
    for (int32_t p = 0; ok && p < parts; p++) {
        order[p] = p;
        round->of_part[p] = NO_REGION;
    }
    if (ok) rng_shuffle(rng, order, parts);
    round->count = 0;
    for (int32_t i = 0; ok && i < parts; i++) {
        int32_t member[REGION_PARTS], size = 0, next = order[i];
        if (round->of_part[next] != NO_REGION) continue;
        while (next != NO_REGION) {
            round->of_part[member[size++] = next] = round->count;
            next = size < REGION_PARTS
                       ? best_neighbour(round, &round->between, member, size, pull, rng)
                       : NO_REGION;
        }
        round->count++;
    }
    free(order);
    free(pull);
    return ok;
}

static bool recut_region(void *context, size_t index, int worker) {
    (void)worker;
    struct round *round = context;
    const int32_t region = (int32_t)index, parts = members_count(&round->parts, region);
    const int32_t *member = round->parts.vertex + round->parts.first[region];
    const int32_t *vertex = round->vertices.vertex + round->vertices.first[region];
    if (parts < 2 || search_expired(round->bounds->search)) return true;
    int64_t least[REGION_PARTS], most[REGION_PARTS];
    for (int32_t p = 0; p < parts; p++) {
        least[p] = round->bounds->least[member[p]];
        most[p] = round->bounds->most[member[p]];
    }
    const struct bounds bounds = {parts, least, most, .search = round->bounds->search};
    struct cut_graph graph;
    if (!cut_graph_extract(round->graph, round->of_vertex, &round->vertices, region, &graph))
        return false;
    int32_t *start = array_new(2 * (size_t)graph.n, sizeof *start);
    if (!start) {
        cut_graph_free(&graph);
        return false;
    }
    for (int32_t i = 0; i < graph.n; i++) start[i] = round->parts.local[round->part[vertex[i]]];
    struct rng rng = rng_stream(round->seed, index);
    struct candidate found = {.part = start + graph.n};
    const struct recipe recipe = {SWEEPS, .start = rng_unit(&rng) < ANEW_SHARE ? NULL : start,
                                  .optional = true};
    const bool ok = graph.n == 0 || multilevel(&graph, &bounds, &recipe, rng_next(&rng), 1, &found);
    const double gain =
        ok && found.fault == 0 ? bounds_cost(&bounds, &graph, start) - found.score : -1;
    for (int32_t i = 0; ok && gain >= 0 && i < graph.n; i++)
        round->part[vertex[i]] = member[found.part[i]];
    if (gain > 0) round->gained = true;
    free(start);
    cut_graph_free(&graph);
    return ok;
}

static bool run_round(struct round *round, struct rng *rng, int threads) {
    const int32_t n = round->graph->n;
    round->seed = rng_next(rng);
    round->gained = false;
    bool ok = choose_regions(round, rng);
    for (int32_t v = 0; ok && v < n; v++) round->of_vertex[v] = round->of_part[round->part[v]];
    ok = ok && members_sort(round->of_part, round->bounds->parts, round->count, &round->parts) &&
         members_sort(round->of_vertex, n, round->count, &round->vertices) &&
         parallel_for(threads, round->count, recut_region, round);
    members_free(&round->parts);
    members_free(&round->vertices);
    return ok;
}

bool refine_regions(const struct cut_graph *graph, const struct bounds *bounds,
                    struct cut_request request, int32_t *part) {
    if (bounds->parts <= REGION_PARTS) return true;
    struct round round = {graph, bounds, part,
                          .of_part = array_new(bounds->parts, sizeof *round.of_part),
                          .of_vertex = array_new(graph->n, sizeof *round.of_vertex)};
    struct rng rng = {request.seed};
    const int rounds = (int)(request.work / SWEEPS), patience = 1 + (int)(IDLE_SHARE * rounds);
    bool ok = round.of_part && round.of_vertex;
    for (int r = 0, idle = 0; ok && r < rounds && idle < patience; r++) {
        if (search_expired(bounds->search)) break;
        if (r % ROUNDS_PER_CONTRACTION == 0) {
            cut_graph_free(&round.between);
            ok = cut_graph_contract(graph, part, bounds->parts, &round.between);
        }
        ok = ok && run_round(&round, &rng, request.threads);
        idle = round.gained ? 0 : idle + 1;
    }
    cut_graph_free(&round.between);
    free(round.of_part);
    free(round.of_vertex);
    return ok;
}
