/* Lets the library move the vertices of a band, which runs along some borders between clusters. */
#ifndef MAPCTL_MPI_PARTITION_BAND_H
#define MAPCTL_MPI_PARTITION_BAND_H

#include "mpi/partition/clusters.h"
#include "mpi/partition/piece.h"

/* By cluster: its load and its number of vertices in the whole graph. */
struct tally {
    int64_t *load, *size;
};

/* Improves band->cluster. The band was gathered with its clusters, which are those whose `group` is
 * this process. Its graph is used up. This is not collective. */
int band_refine(const struct spread_problem *problem, const int32_t *group, struct tally tally,
                struct piece *band, struct error *err);

#endif
