#include "core/cut/bisect.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/cut/coarsen.h"
#include "core/cut/queue.h"

enum { COARSEST = 32, PASSES = 4 };

struct halves {
    const struct cut_graph *graph;
    int64_t least, most, load; /* of side 0 */
    int64_t slack;             /* by which a pass may leave the bounds on its way */
    int64_t cut;
    int32_t *side;
    /* The arrays below have room for the finest graph, and serve all levels. */
    int32_t *gain, *degree; /* what a move takes off the cut; the weight of all edges */
    int32_t *moved;         /* in this pass, in order */
    bool *locked;
    struct queue queue[2];
};

static int64_t excess(const struct halves *h, int64_t load) {
    return load > h->most ? load - h->most : load < h->least ? h->least - load : 0;
}

static void count_gains(struct halves *h) {
    const struct cut_graph *graph = h->graph;
    h->load = h->cut = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        int32_t all = 0, across = 0;
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            all += graph->weight[e];
            across += graph->weight[e] & -(h->side[graph->to[e]] ^ h->side[v]);
        }
        h->degree[v] = all;
        h->gain[v] = 2 * across - all;
        h->load += h->side[v] ? 0 : graph->size[v];
        h->cut += h->side[v] ? 0 : across;
    }
}

static inline void flip(struct halves *h, int32_t v, bool requeue) {
    const struct cut_graph *graph = h->graph;
    const int32_t to = h->side[v] ^= 1;
    h->load += to ? -graph->size[v] : graph->size[v];
    h->cut -= h->gain[v];
    h->gain[v] = -h->gain[v];
    for (int32_t e = graph->start[v], end = graph->start[v + 1]; e < end; e++) {
        const int32_t u = graph->to[e];
        h->gain[u] += (4 * (h->side[u] ^ to) - 2) * graph->weight[e];
        if (requeue && !h->locked[u]) queue_set(&h->queue[h->side[u]], u, (float)h->gain[u]);
    }
}

/* The side to move from: the one with the better gain, of those that stay near the bounds. */
static int next_side(const struct halves *h) {
    int best = -1;
    for (int s = 0; s < 2; s++) {
        if (h->queue[s].count == 0) continue;
        const int64_t size = h->graph->size[h->queue[s].entry[1].item];
        const bool outward = s ? h->load + size > h->most : h->load - size < h->least;
        const bool beyond = s ? h->load >= h->most + h->slack : h->load <= h->least - h->slack;
        if (outward && beyond) continue;
        if (best < 0 || h->queue[1].entry[1].key > h->queue[0].entry[1].key ||
            (h->queue[1].entry[1].key == h->queue[0].entry[1].key && h->load < h->least))
            best = s;
    }
    return best;
}

/* Moves each vertex at most once, the best first, and returns to the best state on the way. In all
 * but small graphs it starts from the border, loose vertices and a side that is too large. */
static bool pass(struct halves *h) {
    const int32_t n = h->graph->n;
    const int32_t patience = 8 + (int32_t)sqrt(n);
    int64_t best_cut = h->cut, best_excess = excess(h, h->load);
    for (int32_t v = 0; v < n; v++)
        if (n <= COARSEST || h->gain[v] > -h->degree[v] || h->degree[v] == 0 ||
            (best_excess > 0 && h->side[v] == (h->load < h->least)))
            queue_set(&h->queue[h->side[v]], v, (float)h->gain[v]);
    int32_t count = 0, kept = 0;
    for (int s; count - kept < patience && (s = next_side(h)) >= 0;) {
        const int32_t v = h->moved[count++] = queue_pop(&h->queue[s]);
        h->locked[v] = true;
        flip(h, v, true);
        const int64_t now = excess(h, h->load);
        if (now < best_excess || (now == best_excess && h->cut < best_cut)) {
            best_excess = now;
            best_cut = h->cut;
            kept = count;
        }
    }
    while (count-- > 0) {
        h->locked[h->moved[count]] = false;
        if (count >= kept) flip(h, h->moved[count], false);
    }
    queue_clear(&h->queue[0]);
    queue_clear(&h->queue[1]);
    return kept > 0;
}

static void improve(struct halves *h) {
    for (int i = 0; i < PASSES && pass(h); i++) continue;
}

/* Grows side 0 from a random vertex, always by the one that adds least to the cut. */
static void grow(struct halves *h, struct rng *rng) {
    const int32_t n = h->graph->n;
    for (int32_t v = 0; v < n; v++) h->side[v] = 1;
    count_gains(h);
    const int64_t target = h->least + (int64_t)((double)(h->most - h->least) * rng_unit(rng));
    int32_t count = 0;
    for (int32_t next = rng_below(rng, n); count < n && h->load < target; count++) {
        while (h->locked[next]) next = (next + 1) % n;
        const int32_t v = h->queue[1].count ? queue_pop(&h->queue[1]) : next;
        h->locked[v] = true;
        flip(h, v, true);
    }
    memset(h->locked, 0, n * sizeof *h->locked);
    queue_clear(&h->queue[1]);
}

static bool start_best(struct halves *h, int starts, struct rng *rng) {
    const size_t bytes = h->graph->n * sizeof *h->side;
    int32_t *best = malloc(bytes);
    if (!best) return false;
    int64_t best_cut = 0, best_excess = INT64_MAX;
    for (int i = 0; i == 0 || i < starts; i++) {
        grow(h, rng);
        improve(h);
        const int64_t now = excess(h, h->load);
        if (now > best_excess || (now == best_excess && h->cut >= best_cut)) continue;
        best_excess = now;
        best_cut = h->cut;
        memcpy(best, h->side, bytes);
    }
    memcpy(h->side, best, bytes);
    free(best);
    return true;
}

/* `h` is a copy, so each level has its own graph and bounds. */
static bool bisect_level(struct halves h, int64_t total, bool finest, int starts, struct rng *rng) {
    const int32_t n = h.graph->n;
    struct coarse coarse = {0};
    bool ok = n <= COARSEST || coarsen(h.graph, NULL, 1 + total / (COARSEST / 3), rng, &coarse);
    if (ok && coarse.graph.n > 0) {
        struct halves below = h;
        below.graph = &coarse.graph;
        below.side = coarse.part;
        ok = bisect_level(below, total, false, starts, rng);
    }
    const int64_t mean = 1 + (total - 1) / n;
    h.slack = finest ? mean : 2 * mean;
    if (!finest) {
        h.least -= mean;
        h.most += mean;
    }
    if (ok && coarse.graph.n > 0) {
        coarse_project(&coarse, n, h.side);
        count_gains(&h);
        improve(&h);
    } else if (ok) {
        ok = start_best(&h, starts, rng);
    }
    coarse_free(&coarse);
    return ok;
}

bool bisect(const struct cut_graph *graph, int64_t least, int64_t most, int starts, struct rng *rng,
            int32_t *side) {
    const size_t n = (size_t)graph->n;
    if (n == 0) return true;
    int32_t *numbers = array_new(4 * n, sizeof *numbers);
    struct queue_entry *entries = array_new(2 * n + 2, sizeof *entries);
    bool *locked = array_new(n, sizeof *locked);
    bool ok = numbers && entries && locked;
    if (ok) {
        const struct halves h = {.graph = graph,
                                 .least = least,
                                 .most = most,
                                 .side = side,
                                 .gain = numbers + n,
                                 .degree = numbers + 2 * n,
                                 .moved = numbers + 3 * n,
                                 .locked = locked,
                                 .queue = {{entries, numbers, 0}, {entries + n + 1, numbers, 0}}};
        ok = bisect_level(h, cut_graph_size(graph), true, starts, rng);
    }
    free(numbers);
    free(entries);
    free(locked);
    return ok;
}
