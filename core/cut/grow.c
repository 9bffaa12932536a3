#include "core/cut/grow.h"

#include <math.h>
#include <string.h>

#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/cut/pieces.h"

enum { NONE = -1 };

/* A part grows breadth first: its vertices wait in a list until their neighbours are taken. */
struct region {
    int32_t first, last; /* of that list */
    int32_t arc;         /* the next of its first vertex to look along */
    int64_t load;
};

struct growth {
    const struct cut_graph *graph;
    const struct bounds *bounds;
    int32_t *part; /* FREE until taken */
    struct region *region;
    int32_t *next;          /* in a region's list */
    int32_t *order;         /* all vertices, shuffled */
    int32_t *label, *queue; /* scratch space, by vertex */
};

static void take(struct growth *g, int32_t v, int32_t p) {
    struct region *region = &g->region[p];
    g->part[v] = p;
    g->next[v] = NONE;
    region->load += g->graph->size[v];
    if (region->first == NONE) {
        region->first = v;
        region->arc = g->graph->start[v];
    } else {
        g->next[region->last] = v;
    }
    region->last = v;
}

static int32_t free_neighbour(struct growth *g, struct region *region) {
    const struct cut_graph *graph = g->graph;
    while (region->first != NONE) {
        for (; region->arc < graph->start[region->first + 1]; region->arc++)
            if (g->part[graph->to[region->arc]] == FREE) return graph->to[region->arc];
        region->first = g->next[region->first];
        if (region->first != NONE) region->arc = graph->start[region->first];
    }
    return NONE;
}

/* Joins p's fixed vertices by shortest paths to the first of them, where free vertices allow it.
 * `label` is NONE before and after, and each vertex's predecessor meanwhile. */
static void link_fixed(struct growth *g, int32_t p) {
    const struct cut_graph *graph = g->graph;
    int32_t missing = -1, count = 1;
    for (int32_t v = g->region[p].first; v != NONE; v = g->next[v]) missing++;
    if (missing <= 0) return;
    g->queue[0] = g->region[p].first;
    g->label[g->queue[0]] = g->queue[0];
    for (int32_t i = 0; i < count && missing > 0; i++)
        for (int32_t e = graph->start[g->queue[i]]; e < graph->start[g->queue[i] + 1]; e++) {
            const int32_t u = graph->to[e];
            if (g->label[u] != NONE || (g->part[u] != FREE && g->part[u] != p)) continue;
            g->label[u] = g->queue[i];
            g->queue[count++] = u;
            if (g->part[u] != p) continue;
            missing--;
            for (int32_t v = g->label[u]; g->part[v] == FREE; v = g->label[v]) take(g, v, p);
        }
    while (count > 0) g->label[g->queue[--count]] = NONE;
}

/* A component of the graph, where parts are connected; else the whole graph. */
struct component {
    double size, room; /* of its vertices, and of the parts that grow in it */
    int32_t next;      /* its first place in the members that may still be free */
};

/* The most crowded comes first, and one without any part before all that have one. */
static double crowdedness(const struct component *component) {
    static const double unserved = 1e100;
    return component->room > 0 ? component->size / component->room
                               : (1 + component->size) * unserved;
}

/* A random free vertex of the most crowded component that has any. */
static int32_t draw_seed(const struct growth *g, const struct members *members,
                         struct component *components, struct heap *crowded, double room) {
    while (crowded->count > 0) {
        const int32_t c = heap_pop(crowded).id;
        for (; components[c].next < members->first[c + 1]; components[c].next++) {
            const int32_t v = g->order[members->vertex[components[c].next]];
            if (g->part[v] != FREE) continue;
            components[c].room += room;
            heap_push(crowded, crowdedness(&components[c]), c);
            return v;
        }
    }
    return NONE;
}

/* Gives a seed to each part that has no fixed vertex, the largest part first. */
static bool sow(struct growth *g) {
    const int32_t n = g->graph->n, parts = g->bounds->parts;
    memset(g->label, 0, n * sizeof *g->label);
    const int32_t count =
        g->bounds->connected ? pieces_find(g->graph, NULL, g->label, g->queue) : 1;
    for (int32_t i = 0; i < n; i++) g->queue[i] = g->label[g->order[i]];
    struct members members = {0};
    struct heap crowded = {0};
    struct component *components = array_new(count, sizeof *components);
    struct keyed *largest = array_new(parts, sizeof *largest);
    bool ok = components && largest && members_sort(g->queue, n, count, &members);
    for (int32_t v = 0; ok && v < n; v++) components[g->label[v]].size += (double)g->graph->size[v];
    for (int32_t p = 0; ok && p < parts; p++) {
        largest[p] = (struct keyed){1 + (double)g->bounds->most[p], p};
        const int32_t v = g->region[p].first;
        if (v != NONE) components[g->label[v]].room += largest[p].key;
    }
    for (int32_t c = 0; ok && c < count; c++) {
        components[c].next = members.first[c];
        ok = heap_push(&crowded, crowdedness(&components[c]), c);
    }
    if (ok) keyed_sort(largest, parts);
    for (int32_t i = 0; ok && i < parts; i++) {
        if (g->region[largest[i].id].first != NONE) continue;
        const int32_t v = draw_seed(g, &members, components, &crowded, largest[i].key);
        if (v != NONE) take(g, v, largest[i].id);
    }
    members_free(&members);
    free(crowded.items);
    free(components);
    free(largest);
    return ok;
}

static double emptiness(const struct growth *g, int32_t p) {
    return -(double)g->region[p].load / (1 + (double)g->bounds->most[p]);
}

/* The emptiest part takes a neighbour, again and again. One that is hemmed in stops, or, if it may
 * `leap`, goes on from any free vertex. */
static bool spread(struct growth *g, bool leap) {
    struct heap emptiest = {0};
    bool ok = true;
    for (int32_t p = 0; ok && p < g->bounds->parts; p++)
        ok = heap_push(&emptiest, emptiness(g, p), p);
    for (int32_t cursor = 0; ok && emptiest.count > 0;) {
        const int32_t p = heap_pop(&emptiest).id;
        int32_t v = free_neighbour(g, &g->region[p]);
        for (; leap && v == NONE && cursor < g->graph->n; cursor++)
            if (g->part[g->order[cursor]] == FREE) v = g->order[cursor];
        if (v == NONE) continue;
        take(g, v, p);
        heap_push(&emptiest, emptiness(g, p), p);
    }
    free(emptiest.items);
    return ok;
}

static bool grow_regions(struct growth *g, struct rng *rng) {
    const struct cut_graph *graph = g->graph;
    for (int32_t p = 0; p < g->bounds->parts; p++) g->region[p].first = NONE;
    for (int32_t v = 0; v < graph->n; v++) {
        g->part[v] = FREE;
        g->label[v] = NONE;
        g->order[v] = v;
        if (vertex_is_fixed(graph, v)) take(g, v, graph->fixed[v]);
    }
    rng_shuffle(rng, g->order, graph->n);
    for (int32_t p = 0; g->bounds->connected && p < g->bounds->parts; p++) link_fixed(g, p);
    return sow(g) && spread(g, false) && spread(g, true);
}

bool grow_parts(const struct cut_graph *graph, const struct bounds *bounds, struct rng *rng,
                int32_t *part) {
    const size_t n = (size_t)graph->n;
    int32_t *arrays = array_new(4 * n, sizeof *arrays);
    struct region *region = array_new(bounds->parts, sizeof *region);
    const bool ok = arrays && region &&
                    grow_regions(&(struct growth){graph, bounds, part, region, arrays, arrays + n,
                                                  arrays + 2 * n, arrays + 3 * n},
                                 rng);
    free(arrays);
    free(region);
    return ok;
}
