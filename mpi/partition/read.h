/* Reads each process's slice of a graph. */
#ifndef MAPCTL_MPI_PARTITION_READ_H
#define MAPCTL_MPI_PARTITION_READ_H

#include "mpi/partition/file.h"
#include "mpi/partition/slice.h"

/* The most vertices or edges that a file may claim. Sums of them stay far from overflow. */
#define MAX_SPREAD_COUNT ((int64_t)1 << 50)

struct read_request {
    int64_t vertices; /* an edge_index gets vertices without edges up to this many; 0: none */
    bool relabel;     /* its ids that occur are numbered in sorted order */
    bool no_loads;    /* a METIS file's vertex weights are passed over */
};

/* Both leave a slice that is ready for slice_finish(). Free it either way. */
int read_metis(struct shared_file *file, const struct read_request *request, struct slice *slice,
               struct error *err);
int read_edge_index(const struct shared_file *file, const struct read_request *request,
                    struct slice *slice, struct error *err);

/* Gives a slice without loads those of a list or an array, with one for each vertex. */
int read_loads(struct shared_file *file, struct slice *slice, struct error *err);

#endif
