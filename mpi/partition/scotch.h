/* The calls of PT-Scotch. One that fails on some process leaves the others waiting inside it, so
 * its failures end the job at once. */
#ifndef MAPCTL_MPI_PARTITION_SCOTCH_H
#define MAPCTL_MPI_PARTITION_SCOTCH_H

#include "mpi/partition/slice.h"

/* Ends the job unless a call returned 0. */
void scotch_check(int status);

/* Hands the slice's arrays to PT-Scotch, which finds the ghosts. */
int scotch_open(struct slice *slice, struct error *err);
void scotch_close(struct slice *slice);

struct scotch_cut {
    const int32_t *label; /* only the vertices with the label `which` are cut; NULL for all */
    int32_t which;
    int32_t ways;
    int64_t *share;   /* of each way, in any unit */
    double imbalance; /* as a fraction */
    uint64_t seed;
};

/* Sets side[v], below `ways`, for each of the process's own vertices that is cut. */
int scotch_cut(const struct slice *slice, const struct scotch_cut *cut, int32_t *side,
               struct error *err);

#endif
