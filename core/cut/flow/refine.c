/* For two parts, all of the first outside a corridor around their border is the source, and all of
 * the second is the sink. A minimum cut of the corridor is the cheapest border, but seldom a
 * balanced one. So the side that is too light is tied to its terminal, with one vertex more, and
 * the flow goes on. The cuts that follow get dearer and more even, until one is within the bounds
 * or no cheaper than the present one (Hamann and Strasser's FlowCutter). */
#include <math.h>

#include "core/base/heap.h"
#include "core/base/invariant.h"
#include "core/base/memory.h"
#include "core/cut/flow.h"
#include "core/cut/flow/maxflow.h"

enum {
    OUTSIDE = -1,
    SHALLOWEST = 2, /* a corridor of the border alone holds little that single moves miss */
    DEEPEST = 10,   /* a border that should move further has done so on a coarser level */
    /* Two parts with more vertices get the corridor of so many. Long borders, as in 3D, make flows
     * slow, and depth gains them little. */
    LARGE_PAIR = 20000,
    WORK_PER_ARC = 64, /* a flow takes about 10; one that takes far more is given up */
};

/* The most of a part that a corridor takes. The rest anchors the border. */
static const double WIDEST = 0.5;

/* A vertex of part `low` or `high` with a neighbour in the other. */
struct border_vertex {
    int32_t low, high, vertex;
};

struct refinement {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    int depth;
    struct rng *rng;
    int32_t *part;
    int64_t *load;
    struct border_vertex *border;
    size_t border_count, border_room;
    /* Of the pair in hand. Its first part is the source's. */
    int32_t pair[2];
    int64_t outside[2];        /* the loads outside the corridor */
    int32_t *vertex, *node_of; /* the corridor's vertices, and each one's index there or OUTSIDE */
    int32_t *layer;            /* by node: its distance from the border */
    struct flow_network network;
    struct heap frontier[2]; /* the nodes that a side could take next */
};

static int by_pair(const void *a, const void *b) {
    const struct border_vertex *x = a, *y = b;
    if (x->low != y->low) return x->low - y->low;
    return x->high != y->high ? x->high - y->high : x->vertex - y->vertex;
}

/* In a tree, only between siblings does the cost of a move not depend on third parts. */
static bool list_borders(struct refinement *r) {
    const struct cut_graph *graph = r->graph;
    r->border_count = 0;
    for (int32_t v = 0; v < graph->n; v++) {
        const int32_t p = r->part[v];
        for (int32_t e = graph->start[v], last = p; e < graph->start[v + 1]; e++) {
            const int32_t q = r->part[graph->to[e]];
            if (q == p || q == last || bounds_distance(r->bounds, p, q) > 1) continue;
            if (!array_reserve(&r->border, &r->border_room, r->border_count + 1, sizeof *r->border))
                return false;
            r->border[r->border_count++] = (struct border_vertex){p < q ? p : q, p < q ? q : p, v};
            last = q;
        }
    }
    return true;
}

static inline void add_to_corridor(struct refinement *r, int32_t v, int side, int32_t layer) {
    const int32_t p = r->pair[side];
    if (r->part[v] != p || r->node_of[v] != OUTSIDE || vertex_is_fixed(r->graph, v)) return;
    const int64_t left = r->outside[side] - r->graph->size[v];
    if ((double)left < (1 - WIDEST) * (double)r->load[p]) return;
    r->outside[side] = left;
    r->layer[r->network.count] = layer;
    r->vertex[r->network.count] = v;
    r->node_of[v] = r->network.count++;
}

/* Breadth first from the border, into each side. Returns the corridor's arcs. */
static size_t find_corridor(struct refinement *r, const struct border_vertex *border,
                            size_t count) {
    const struct cut_graph *graph = r->graph;
    size_t arcs = 0;
    for (int side = 0; side < 2; side++) {
        const int32_t first = r->network.count;
        r->outside[side] = r->load[r->pair[side]];
        for (size_t i = 0; i < count; i++) add_to_corridor(r, border[i].vertex, side, 1);
        for (int32_t i = first; i < r->network.count; i++) {
            const int32_t v = r->vertex[i];
            arcs += graph->start[v + 1] - graph->start[v];
            for (int32_t e = graph->start[v]; e < graph->start[v + 1] && r->layer[i] < r->depth;
                 e++)
                add_to_corridor(r, graph->to[e], side, r->layer[i] + 1);
        }
    }
    return arcs;
}

static void join_nodes(struct flow_network *network, int32_t i, int32_t j, int32_t weight) {
    const int32_t forth = network->node[i].end++, back = network->node[j].end++;
    network->arc[forth] = (struct flow_arc){j, back, weight};
    network->arc[back] = (struct flow_arc){i, forth, weight};
}

/* Returns the capacity of the present border. What a node has to both terminals is cut whichever
 * side it takes, and is left out. */
static int64_t build_network(struct refinement *r) {
    const struct cut_graph *graph = r->graph;
    struct flow_network *network = &r->network;
    int64_t cut = 0;
    for (int32_t i = 0, first = 0; i < network->count; i++) {
        const int32_t v = r->vertex[i];
        network->node[i] = (struct flow_node){graph->size[v], .first = first, .end = first};
        first += graph->start[v + 1] - graph->start[v];
        int64_t supply = 0;
        for (int32_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e], j = r->node_of[u], weight = graph->weight[e];
            if (j == OUTSIDE) {
                supply +=
                    (int64_t)weight * ((r->part[u] == r->pair[0]) - (r->part[u] == r->pair[1]));
            } else if (j < i) {
                join_nodes(network, i, j, weight);
                cut += r->part[u] != r->part[v] ? weight : 0;
            }
        }
        network->node[i].supply = supply;
        if ((supply > 0) != (r->part[v] == r->pair[0])) cut += llabs(supply);
    }
    return cut;
}

/* How gladly a side takes a node. One that neither side reaches adds nothing to the flow. Of the
 * others, those furthest back lead toward the present border, which is known to be balanced. */
static double appeal(const struct refinement *r, int32_t i, int side) {
    const bool own = r->part[r->vertex[i]] == r->pair[side];
    const double unreached = r->network.node[i].side == NO_SIDE ? 2.0 * r->depth + 2 : 0;
    return unreached + (own ? r->layer[i] : -r->layer[i]);
}

static bool offer(struct refinement *r, int32_t i, int side) {
    return heap_push(&r->frontier[side], appeal(r, i, side) + rng_unit(r->rng) / 2, i);
}

/* Ties all that a side reaches to its terminal, and offers it their neighbours. */
static bool hold_side(struct refinement *r, int side) {
    struct flow_network *network = &r->network;
    while (network->joined_count[side] > 0) {
        const int32_t i = network->joined[side][--network->joined_count[side]];
        struct flow_node *node = &network->node[i];
        node->noted[side] = false;
        if (node->side != side) {
            /* It has used up its link to the terminal, so it lies next to the cut. */
            if (r->layer[i] == r->depth && !offer(r, i, side)) return false;
            continue;
        }
        maxflow_make_terminal(network, i, side);
        for (int32_t e = node->first; e < node->end; e++) {
            const int32_t j = network->arc[e].to;
            if (network->node[j].side != side && !offer(r, j, side)) return false;
        }
    }
    return true;
}

/* Gives a side one node more. Returns false if there is none. */
static bool pierce(struct refinement *r, int side) {
    struct heap *frontier = &r->frontier[side];
    while (frontier->count > 0) {
        const struct keyed top = heap_pop(frontier);
        const struct flow_node *node = &r->network.node[top.id];
        if (node->terminal || node->side == side) continue;
        if (top.key >= appeal(r, top.id, side) + 1) {
            offer(r, top.id, side);
            continue;
        }
        maxflow_make_terminal(&r->network, top.id, side);
        return true;
    }
    return false;
}

/* The nodes of `side` go to its part, and all others to the other part. */
static void adopt_cut(struct refinement *r, int side) {
    for (int32_t i = 0; i < r->network.count; i++) {
        const int32_t v = r->vertex[i];
        r->load[r->part[v]] -= r->graph->size[v];
        r->part[v] = r->pair[r->network.node[i].side == side ? side : !side];
        r->load[r->part[v]] += r->graph->size[v];
    }
}

static bool find_balanced_cut(struct refinement *r, int64_t present) {
    struct flow_network *network = &r->network;
    const int64_t total = r->load[r->pair[0]] + r->load[r->pair[1]];
    const struct load_range range[2] = {bounds_of_pair(r->bounds, r->pair[0], r->pair[1], total),
                                        bounds_of_pair(r->bounds, r->pair[1], r->pair[0], total)};
    if (range[0].least > range[0].most) return true;
    r->frontier[0].count = r->frontier[1].count = 0;
    while (maxflow_saturate(network, present)) {
        int64_t missing[2];
        for (int side = 0; side < 2; side++) {
            const int64_t load = r->outside[side] + network->size[side];
            missing[side] = range[side].least - load;
            if (load < range[side].least || load > range[side].most) continue;
            adopt_cut(r, side);
            return true;
        }
        const int lighter = missing[1] > missing[0];
        if (!hold_side(r, lighter)) return false;
        if (!pierce(r, lighter)) break;
    }
    return true;
}

static bool refine_pair(struct refinement *r, const struct border_vertex *border, size_t count) {
    struct flow_network *network = &r->network;
    r->pair[0] = border->low;
    r->pair[1] = border->high;
    network->count = 0;
    const size_t arcs = find_corridor(r, border, count);
    bool ok = maxflow_reserve(network, network->count + 1, arcs);
    if (ok) {
        const int64_t present = build_network(r);
        network->work = WORK_PER_ARC * (int64_t)(arcs + network->count);
        maxflow_begin(network);
        ok = find_balanced_cut(r, present);
    }
    for (int32_t i = 0; i < network->count; i++) r->node_of[r->vertex[i]] = OUTSIDE;
    return ok;
}

static bool refine_pairs(struct refinement *r, double share) {
    for (int32_t v = 0; v < r->graph->n; v++) r->node_of[v] = OUTSIDE;
    if (!list_borders(r)) return false;
    if (r->border_count == 0) return true;
    const double depth = fmin(DEEPEST, share * r->graph->n / (double)r->border_count);
    if (depth < SHALLOWEST) return true;
    qsort(r->border, r->border_count, sizeof *r->border, by_pair);
    const struct border_vertex *first = r->border, *end = first + r->border_count;
    for (const struct border_vertex *next = first; first < end; first = next) {
        while (next < end && next->low == first->low && next->high == first->high) next++;
        if (search_expired(r->bounds->search)) break;
        const size_t count = (size_t)(next - first);
        r->depth = (int)fmax(SHALLOWEST, fmin(depth, share * LARGE_PAIR / (double)count));
        if (!refine_pair(r, first, count)) return false;
    }
    return true;
}

bool flow_refine(const struct cut_graph *graph, const struct bounds *bounds, double share,
                 struct rng *rng, int32_t *part) {
    if (share == 0 || bounds->connected || graph->extra_kinds) return true;
    struct refinement r = {.graph = graph,
                           .bounds = bounds,
                           .rng = rng,
                           .part = part,
                           .load = bounds_loads(bounds, graph, part),
                           .vertex = array_new(graph->n, sizeof *r.vertex),
                           .node_of = array_new(graph->n, sizeof *r.node_of),
                           .layer = array_new(graph->n, sizeof *r.layer)};
    double before = 0;
    INVARIANT((before = bounds_cost(bounds, graph, part)) >= 0);
    const bool ok = r.load && r.vertex && r.node_of && r.layer && refine_pairs(&r, share);
    INVARIANT(bounds_cost(bounds, graph, part) <= before);
    free(r.load);
    free(r.vertex);
    free(r.node_of);
    free(r.layer);
    free(r.border);
    free(r.frontier[0].items);
    free(r.frontier[1].items);
    maxflow_free(&r.network);
    return ok;
}
