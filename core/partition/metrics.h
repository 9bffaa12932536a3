/* How good a partition is, from the graph's original weights. */
#ifndef MAPCTL_CORE_PARTITION_METRICS_H
#define MAPCTL_CORE_PARTITION_METRICS_H

#include "core/graph/graph.h"

/* Owns `size`; {0} may be freed. */
struct partition_metrics {
    int32_t parts;
    int32_t *size;             /* vertices in each cluster */
    int32_t smallest, largest; /* of those */
    struct amount cut, total;  /* the weight of the pairs between clusters, and of all pairs */
    int64_t volume;            /* over all vertices, the other clusters that each has an edge to */
    /* The fullest cluster over its fair share: 1 is perfect. By vertex weights where the graph has
     * them, and then the worst kind. */
    double balance;
    int32_t most_neighbours; /* the clusters that one cluster has edges to */
    int32_t disconnected;    /* clusters in more than one piece */
};

/* Every part[v] is below `parts`; clusters may be empty. `share` gives each cluster's fraction of
 * the whole, or is NULL for equal ones. */
int partition_measure(const struct graph *graph, const int32_t *part, int32_t parts,
                      const double *share, struct partition_metrics *out, struct error *err);
void partition_metrics_free(struct partition_metrics *metrics);

struct amount partition_cut(const struct graph *graph, const int32_t *part);

/* Sets piece[v] to the lowest vertex that v reaches without leaving its cluster. With a NULL
 * `part` the pieces are the graph's components. Returns how many there are. */
int32_t partition_pieces(const struct graph *graph, const int32_t *part, int32_t *piece);

/* Vertices are weighed by their loads, or by 1 each in a graph that has none. */
static inline int32_t load_kinds(const struct graph *graph) {
    return graph->load_count ? graph->load_count : 1;
}

static inline int64_t vertex_load(const struct graph *graph, int32_t v, int32_t kind) {
    return graph->load_count ? graph->load[(size_t)v * graph->load_count + kind] : 1;
}

#endif
