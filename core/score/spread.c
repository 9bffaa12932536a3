/* Let a vertex send one unit to each vertex of a tree of k vertices around it. At least k - room
 * of them lie in other groups, so the cut edges carry at least that much. Add up many such trees,
 * each times a factor: if in all F must cross the cut, and the edges are loaded beyond their
 * weights by X in all, then the cut weighs at least F - X.
 *
 * That holds for any trees and factors. The rest of this file only looks for good ones, in the
 * manner of Garg and Koenemann: an edge's price grows exponentially with its load, and trees
 * follow the cheapest paths. */
#include "core/score/spread.h"

#include <math.h>

#include "core/base/memory.h"
#include "core/base/rng.h"

enum {
    VISIT_STEPS = 16,  /* what reaching a vertex counts for, beside its edges */
    MOST_SWEEPS = 500, /* small graphs gain nothing from more visits to each vertex */
    STEEPNESS = 10,    /* an edge's price grows by e^10 between no load and a full one */
};
static const double price_rise = 0.6; /* the logarithm of what one tree adds to its own price */

struct reached {
    double price; /* of the path from the root */
    size_t edge;  /* the path's last */
    int32_t vertex, parent;
};

struct spreading {
    const struct graph *graph;
    int32_t room;
    double forced; /* F */
    double *load;  /* by edge, the same from both ends */
    float *price;  /* likewise */
    struct reached *heap, *tree;
    int32_t *place;     /* by vertex: 0 unseen, -1 in the tree, else its index in the heap */
    int32_t *below;     /* by index in the tree: the size of the subtree */
    int32_t heap_count; /* the heap starts at index 1 */
    int64_t steps;
    double mean_weight;
};

static void heap_put(struct spreading *s, int32_t at, struct reached item) {
    s->heap[at] = item;
    s->place[item.vertex] = at;
}

static void heap_offer(struct spreading *s, struct reached item) {
    int32_t at = s->place[item.vertex];
    if (at < 0 || (at > 0 && s->heap[at].price <= item.price)) return;
    if (at == 0) at = ++s->heap_count;
    for (; at > 1 && s->heap[at / 2].price > item.price; at /= 2) heap_put(s, at, s->heap[at / 2]);
    heap_put(s, at, item);
}

static struct reached heap_take(struct spreading *s) {
    const struct reached top = s->heap[1], last = s->heap[s->heap_count--];
    int32_t at = 1;
    for (int32_t child = 2; child <= s->heap_count; at = child, child *= 2) {
        child += child < s->heap_count && s->heap[child + 1].price < s->heap[child].price;
        if (s->heap[child].price >= last.price) break;
        heap_put(s, at, s->heap[child]);
    }
    heap_put(s, at, last);
    s->place[top.vertex] = -1;
    return top;
}

/* Dijkstra's search, for as long as a further vertex lowers the price of a unit that must cross.
 * Returns the tree's size. */
static int32_t grow_tree(struct spreading *s, int32_t root) {
    const struct graph *graph = s->graph;
    int32_t size = 0;
    double paid = 0;
    heap_offer(s, (struct reached){.vertex = root});
    while (s->heap_count && (size <= s->room || s->heap[1].price * (size - s->room) < paid)) {
        const struct reached at = s->tree[size] = heap_take(s);
        for (size_t e = graph->start[at.vertex]; e < graph->start[at.vertex + 1]; e++)
            heap_offer(s, (struct reached){at.price + s->price[e], e, graph->to[e], size});
        s->steps += VISIT_STEPS + (int64_t)(graph->start[at.vertex + 1] - graph->start[at.vertex]);
        paid += at.price;
        s->below[size++] = 1;
    }
    for (; s->heap_count; s->heap_count--) s->place[s->heap[s->heap_count].vertex] = 0;
    for (int32_t i = 0; i < size; i++) s->place[s->tree[i].vertex] = 0;
    for (int32_t i = size - 1; i > 0; i--) s->below[s->tree[i].parent] += s->below[i];
    return size;
}

static size_t edge_between(const struct graph *graph, int32_t from, int32_t to) {
    size_t low = graph->start[from], high = graph->start[from + 1] - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (graph->to[middle] < to)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void set_load(struct spreading *s, size_t e, double load) {
    const double weight = graph_weight(s->graph, e);
    const double price = sqrt(s->mean_weight / weight) * exp(STEEPNESS * (load / weight - 1));
    s->load[e] = load;
    s->price[e] = (float)fmin(price, 1); /* an excess costs no more than its size */
}

/* Loads the tree's edges, if that adds more to F than it is likely to add to X. No edge needs to
 * carry more than all that must cross. */
static void load_tree(struct spreading *s, int32_t size) {
    const double crossing = size - s->room;
    double price = 0, slope = 0;
    for (int32_t i = 1; i < size; i++) {
        const size_t e = s->tree[i].edge;
        const double carried = fmin(s->below[i], crossing);
        price += carried * s->price[e];
        if (s->price[e] < 1) slope += carried * carried * s->price[e] / graph_weight(s->graph, e);
    }
    if (crossing <= 0 || price >= crossing || slope == 0) return;
    const double factor = fmin(price_rise, log(crossing / price)) * price / (STEEPNESS * slope);
    for (int32_t i = 1; i < size; i++) {
        const struct reached *at = &s->tree[i];
        const size_t back = edge_between(s->graph, at->vertex, s->tree[at->parent].vertex);
        set_load(s, at->edge, s->load[at->edge] + factor * fmin(s->below[i], crossing));
        s->load[back] = s->load[at->edge];
        s->price[back] = s->price[at->edge];
    }
    s->forced += factor * crossing;
}

/* F - X with all factors multiplied by `scale`, less a margin far above the sums' rounding. */
static double proven(const struct spreading *s, double scale) {
    long double excess = 0;
    for (size_t e = 0; e < s->graph->start[s->graph->n]; e++) {
        const double over = scale * s->load[e] - graph_weight(s->graph, e);
        if (over > 0) excess += over;
    }
    return (double)(scale * s->forced * (1 - 1e-7) - excess / 2);
}

static double search(struct spreading *s, int64_t steps) {
    const struct graph *graph = s->graph;
    const size_t edges = graph->start[graph->n];
    for (size_t e = 0; e < edges; e++) s->mean_weight += graph_weight(graph, e) / (double)edges;
    for (size_t e = 0; e < edges; e++) set_load(s, e, 0);
    for (struct rng rng = {0}; s->steps < steps;)
        load_tree(s, grow_tree(s, rng_below(&rng, graph->n)));
    /* F - X is concave in the scale: climb until it falls. */
    double best = 0;
    for (int i = 0;; i++) {
        const double bound = proven(s, 0.5 * pow(1.05, i));
        if (!isfinite(bound) || bound <= best) return best;
        best = bound;
    }
}

bool cut_by_spreading(const struct graph *graph, int32_t room, int64_t steps, double *cut) {
    const size_t n = graph->n, edges = graph->start[n];
    const int64_t sweep = (int64_t)(edges + VISIT_STEPS * n);
    *cut = 0;
    if (sweep > steps) return true;
    struct spreading s = {.graph = graph,
                          .room = room,
                          .load = array_new(edges, sizeof *s.load),
                          .price = array_new(edges, sizeof *s.price),
                          .heap = array_new(n + 1, sizeof *s.heap),
                          .tree = array_new(n, sizeof *s.tree),
                          .place = array_new(n, sizeof *s.place),
                          .below = array_new(n, sizeof *s.below)};
    const bool allocated = s.load && s.price && s.heap && s.tree && s.place && s.below;
    if (allocated) *cut = search(&s, steps / MOST_SWEEPS < sweep ? steps : MOST_SWEEPS * sweep);
    free(s.load);
    free(s.price);
    free(s.heap);
    free(s.tree);
    free(s.place);
    free(s.below);
    return allocated;
}
