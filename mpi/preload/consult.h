/* The collective part of reordering: the ranks tell rank 0 where they run and the edges that they
 * know, and it tells each its new rank. Whatever fails on one rank, all get the same answer. */
#ifndef MAPCTL_MPI_PRELOAD_CONSULT_H
#define MAPCTL_MPI_PRELOAD_CONSULT_H

#include "mpi/preload/arrange.h"
#include "mpi/preload/state.h"

/* What one rank knows of a topology. */
struct proposal {
    handle comm;
    int rank, size;
    int nodes; /* the first so many ranks make up the topology, and stay the ones that do */
    struct edge *edges;
    size_t count, capacity;
    bool failed; /* its arguments are wrong, or memory ran out */
};

struct verdict {
    int changed; /* the same for all */
    int new_rank;
    int predecessor; /* the new rank of the process that had `new_rank` before */
};

struct verdict consult(struct preload *state, const struct proposal *proposal);

/* Whether all ranks say yes. */
bool all_agree(const struct mpi *mpi, handle comm, bool yes);

#endif
