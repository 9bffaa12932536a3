/* The graph of the clusters, and the measures of a spread partition. */
#ifndef MAPCTL_MPI_PARTITION_QUOTIENT_H
#define MAPCTL_MPI_PARTITION_QUOTIENT_H

#include "mpi/partition/clusters.h"

/* The summed weight of the edges from one cluster to another. */
struct link {
    int64_t from, to, weight;
};

/* Fills an empty parcel with links in both directions, sorted by `from` and then by `to`. All
 * links from one cluster are on one process, and lower clusters are on lower processes. */
int quotient_links(const struct spread_problem *problem, const int32_t *cluster,
                   struct parcel *links, struct error *err);

/* Builds a graph of the clusters, on the first process, from the links of all. Those may come in
 * either direction, and add up. It empties the parcel. */
int quotient_gather(struct parcel *links, int32_t parts, struct graph *out, struct error *err);

/* The graph of the clusters, without loads, on the first process. */
int quotient_graph(const struct spread_problem *problem, const int32_t *cluster, struct graph *out,
                   struct error *err);

struct spread_cost {
    int64_t cut;
    long double cost; /* on a machine each edge counts times its distance; else it is the cut */
};

/* It is collective. */
struct spread_cost spread_cost(const struct spread_problem *problem, const int32_t *cluster);

#endif
