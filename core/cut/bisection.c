/* With two parts, a vertex has one move, whose gain is cheap to keep up to date. So a pass can make
 * the best move again and again, also at a loss, and then go back to the best state on its way. */
#include "core/cut/bisection.h"

#include <math.h>
#include <string.h>

#include "core/base/invariant.h"
#include "core/base/memory.h"
#include "core/cut/queue.h"

enum {
    PASSES = 4,         /* later ones rarely gain */
    LEAST_PATIENCE = 8, /* a pass ends after so many moves without a gain, and sqrt(n) more */
    SMALL = 32,         /* up to so many vertices, a pass may start with any of them */
};

struct halves {
    const struct cut_graph *graph;
    int64_t least, most, load; /* of side 0 */
    int64_t slack;             /* by which a pass may leave the bounds on its way */
    int64_t cut;
    int32_t *side;
    int32_t *gain, *degree; /* what a move takes off the cut; the weight of all edges */
    int32_t *moved;         /* in this pass, in order */
    int32_t *locked;        /* not 0 for the vertices that have moved, and for fixed ones */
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
    const int32_t patience = LEAST_PATIENCE + (int32_t)sqrt(n);
    int64_t best_cut = h->cut, best_excess = excess(h, h->load);
    for (int32_t v = 0; v < n; v++) {
        const bool on_border = h->gain[v] > -h->degree[v] || h->degree[v] == 0;
        const bool too_many = best_excess > 0 && h->side[v] == (h->load < h->least);
        if ((n <= SMALL || on_border || too_many) && !h->locked[v])
            queue_set(&h->queue[h->side[v]], v, (float)h->gain[v]);
    }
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
    INVARIANT((double)h->cut == bounds_cost(&(struct bounds){.parts = 2}, h->graph, h->side));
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

static void start_best(struct halves *h, int starts, struct rng *rng, int32_t *best) {
    const size_t bytes = h->graph->n * sizeof *h->side;
    int64_t best_cut = 0, best_excess = INT64_MAX;
    for (int i = 0; i < starts; i++) {
        grow(h, rng);
        improve(h);
        const int64_t now = excess(h, h->load);
        if (now > best_excess || (now == best_excess && h->cut >= best_cut)) continue;
        best_excess = now;
        best_cut = h->cut;
        memcpy(best, h->side, bytes);
    }
    memcpy(h->side, best, bytes);
}

/* Coarse vertices cannot meet narrow bounds, so those are widened to two vertices' worth. */
static void set_bounds(struct halves *h, const struct bounds *bounds, bool coarse) {
    const int64_t total = cut_graph_size(h->graph), mean = 1 + (total - 1) / h->graph->n;
    const struct load_range range = bounds_of_pair(bounds, 0, 1, total);
    const int64_t missing = mean - (range.most - range.least) / 2;
    const int64_t widening = coarse && missing > 0 ? missing : 0;
    h->least = range.least - widening;
    h->most = range.most + widening;
    h->slack = coarse ? 2 * mean : mean;
}

bool bisection_improve(const struct cut_graph *graph, const struct bounds *bounds, bool coarse,
                       int starts, struct rng *rng, int32_t *side) {
    const size_t n = (size_t)graph->n;
    int32_t *numbers = array_new((starts ? 6 : 5) * n, sizeof *numbers);
    struct queue_entry *entries = malloc((2 * n + 2) * sizeof *entries);
    const bool ok = numbers && entries;
    if (ok) {
        struct halves h = {.graph = graph,
                           .side = side,
                           .gain = numbers + n,
                           .degree = numbers + 2 * n,
                           .moved = numbers + 3 * n,
                           .locked = numbers + 4 * n,
                           .queue = {{entries, numbers, 0}, {entries + n + 1, numbers, 0}}};
        set_bounds(&h, bounds, coarse);
        for (size_t v = 0; graph->fixed && v < n; v++) h.locked[v] = graph->fixed[v] != FREE;
        if (starts) {
            start_best(&h, starts, rng, numbers + 5 * n);
        } else {
            count_gains(&h);
            improve(&h);
        }
    }
    free(numbers);
    free(entries);
    return ok;
}
