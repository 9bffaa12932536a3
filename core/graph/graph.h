/* Traffic: the entries of an input as given, and the undirected graph that they add up to. */
#ifndef MAPCTL_CORE_GRAPH_GRAPH_H
#define MAPCTL_CORE_GRAPH_GRAPH_H

#include <stddef.h>

#include "core/base/amount.h"
#include "core/base/error.h"

/* Undirected CSR without loops or zero weights. Owns its arrays; {0} may be freed. */
struct graph {
    int32_t n;            /* vertices are 0..n-1 */
    size_t *start;        /* n+1 offsets: v's edges are [start[v], start[v+1]) */
    int32_t *to;          /* every edge is stored from both ends; each row ascends */
    union weight *weight; /* parallel to `to`; each > 0 and finite */
    bool real;            /* false: whole weights, whose sum over the pairs is below 2^63 */
    int32_t load_count;   /* weights per vertex; 0 when the input has none */
    int64_t *load;        /* n x load_count, by vertex; each >= 0 */
    /* Each is parallel to `to`, or NULL if the input does not tell. Derived graphs have neither. */
    double *sent;     /* the bytes that v sends to to[e] */
    double *messages; /* the messages that v sends to to[e] */
};

static inline double graph_weight(const struct graph *graph, size_t edge) {
    return weight_value(graph->weight[edge], graph->real);
}

static inline size_t graph_pairs(const struct graph *graph) {
    return graph->start[graph->n] / 2;
}

struct entry {
    int32_t from, to;
    union weight value;
};

/* A sparse matrix in the input's order, with its directions, loops and repeats. {0} is empty. */
struct entries {
    int32_t rows, columns; /* above every `from` and every `to` */
    struct entry *items;
    size_t count, capacity;
    bool real;      /* which member of the values counts */
    bool symmetric; /* the input was undirected: both arcs of each pair are listed */
};

/* Appends an entry and widens `rows` and `columns` to hold it. The first real value turns all
 * earlier ones real. */
int entries_add(struct entries *entries, int32_t from, int32_t to, union weight value, bool real,
                struct error *err);
void entries_free(struct entries *entries);

/* A pair's weight is the sum of its entries in both directions (for `symmetric`, in one), whatever
 * their order. The graph has max(rows, columns) vertices. Values must be >= 0. On failure *out is
 * untouched, here and below. */
int graph_build(const struct entries *entries, struct graph *out, struct error *err);

/* One vertex per part, with the summed weights between parts and the summed loads. */
int graph_quotient(const struct graph *graph, const int32_t *part, int32_t parts, struct graph *out,
                   struct error *err);

/* The graph induced by `count` ascending vertices; vertices[i] becomes i. */
int graph_induce(const struct graph *graph, const int32_t *vertices, int32_t count,
                 struct graph *out, struct error *err);

void graph_free(struct graph *graph);

#endif
