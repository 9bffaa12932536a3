#include "core/partition/metrics.h"

#include "core/base/memory.h"

struct amount partition_cut(const struct graph *graph, const int32_t *part) {
    struct amount cut = {0};
    for (int32_t v = 0; v < graph->n; v++)
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++)
            if (part[graph->to[e]] != part[v]) amount_add(&cut, graph->weight[e], graph->real);
    return cut;
}

static int32_t root_of(int32_t *parent, int32_t v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
}

int32_t partition_pieces(const struct graph *graph, const int32_t *part, int32_t *piece) {
    for (int32_t v = 0; v < graph->n; v++) {
        int32_t root = piece[v] = v;
        for (size_t e = graph->start[v]; e < graph->start[v + 1] && graph->to[e] < v; e++) {
            if (part && part[graph->to[e]] != part[v]) continue;
            const int32_t other = root_of(piece, graph->to[e]);
            if (other < root)
                root = piece[root] = other;
            else
                piece[other] = root;
        }
    }
    int32_t count = 0;
    for (int32_t v = 0; v < graph->n; v++) count += (piece[v] = piece[piece[v]]) == v;
    return count;
}

/* What is summed for one cluster. */
struct tally {
    int64_t load;
    int32_t pieces;
    int32_t last_vertex; /* one above the last vertex that was seen to touch the cluster */
    int32_t last_part;   /* likewise, the last cluster */
    int32_t head;        /* one above the first vertex of its list of border vertices */
};

static double balance_of(const struct graph *graph, const int32_t *part, int32_t parts,
                         const double *share, struct tally *tally) {
    double balance = 1;
    for (int32_t kind = 0; kind < load_kinds(graph); kind++) {
        double total = 0;
        for (int32_t p = 0; p < parts; p++) tally[p].load = 0;
        for (int32_t v = 0; v < graph->n; v++) tally[part[v]].load += vertex_load(graph, v, kind);
        for (int32_t p = 0; p < parts; p++) total += (double)tally[p].load;
        for (int32_t p = 0; p < parts && total > 0; p++) {
            const double ratio = (double)tally[p].load / (share ? total * share[p] : total / parts);
            if (ratio > balance) balance = ratio;
        }
    }
    return balance;
}

/* Sums the weights and the volume, and links each cluster's border vertices through `next`. */
static void walk_edges(const struct graph *graph, const int32_t *part, struct tally *tally,
                       int32_t *next, struct partition_metrics *metrics) {
    for (int32_t v = 0; v < graph->n; v++) {
        const int64_t before = metrics->volume;
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            const int32_t u = graph->to[e];
            if (u < v) amount_add(&metrics->total, graph->weight[e], graph->real);
            if (part[u] == part[v]) continue;
            if (u < v) amount_add(&metrics->cut, graph->weight[e], graph->real);
            metrics->volume += tally[part[u]].last_vertex != v + 1;
            tally[part[u]].last_vertex = v + 1;
        }
        if (metrics->volume == before) continue;
        next[v] = tally[part[v]].head;
        tally[part[v]].head = v + 1;
    }
}

static int32_t count_neighbours(const struct graph *graph, const int32_t *part, int32_t p,
                                struct tally *tally, const int32_t *next) {
    int32_t count = 0;
    tally[p].last_part = p + 1;
    for (int32_t v = tally[p].head - 1; v >= 0; v = next[v] - 1)
        for (size_t e = graph->start[v]; e < graph->start[v + 1]; e++) {
            count += tally[part[graph->to[e]]].last_part != p + 1;
            tally[part[graph->to[e]]].last_part = p + 1;
        }
    return count;
}

int partition_measure(const struct graph *graph, const int32_t *part, int32_t parts,
                      const double *share, struct partition_metrics *out, struct error *err) {
    struct partition_metrics metrics = {
        .parts = parts, .size = array_new(parts, sizeof *metrics.size), .smallest = graph->n};
    struct tally *tally = array_new(parts, sizeof *tally);
    int32_t *link = array_new(graph->n, sizeof *link);
    if (!metrics.size || !tally || !link) {
        free(metrics.size);
        free(tally);
        free(link);
        return error_memory(err);
    }
    partition_pieces(graph, part, link);
    for (int32_t v = 0; v < graph->n; v++) {
        metrics.size[part[v]]++;
        tally[part[v]].pieces += link[v] == v;
    }
    walk_edges(graph, part, tally, link, &metrics);
    for (int32_t p = 0; p < parts; p++) {
        const int32_t neighbours = count_neighbours(graph, part, p, tally, link);
        if (neighbours > metrics.most_neighbours) metrics.most_neighbours = neighbours;
        if (metrics.size[p] < metrics.smallest) metrics.smallest = metrics.size[p];
        if (metrics.size[p] > metrics.largest) metrics.largest = metrics.size[p];
        metrics.disconnected += tally[p].pieces > 1;
    }
    metrics.balance = balance_of(graph, part, parts, share, tally);
    free(tally);
    free(link);
    *out = metrics;
    return 0;
}

void partition_metrics_free(struct partition_metrics *metrics) {
    free(metrics->size);
    *metrics = (struct partition_metrics){0};
}
