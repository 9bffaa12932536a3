/* The first process writes all results, as plain mapctl does: whole or not at all. A NULL path is
 * its stdout. */
#ifndef MAPCTL_MPI_PARTITION_WRITE_H
#define MAPCTL_MPI_PARTITION_WRITE_H

#include "mpi/partition/clusters.h"

/* A line for each vertex, with its cluster. */
int write_parts(const char *path, const struct slice *slice, const int32_t *cluster,
                struct error *err);

/* The METIS graph with a vertex for each cluster. `load` has theirs, or is NULL. */
int write_quotient(const char *path, const struct spread_problem *problem, const int32_t *cluster,
                   int64_t *load, const struct notes *notes, struct error *err);

#endif
