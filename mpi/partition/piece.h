/* Brings chosen vertices together on one process as a graph for the library, and takes their
 * clusters back to the slices. */
#ifndef MAPCTL_MPI_PARTITION_PIECE_H
#define MAPCTL_MPI_PARTITION_PIECE_H

#include "core/graph/graph.h"
#include "mpi/partition/slice.h"

enum { NOWHERE = -1 };

/* Owns its arrays; {0} may be freed. */
struct piece {
    /* The vertices come in the order of their ids. An arc that leaves the piece is dropped, unless
     * clusters were given: it then leads to `-1 - cluster`, and the rows are no valid graph. */
    struct graph graph;
    int32_t *cluster; /* of each vertex: as given, or 0 */
    struct exchange exchange;
};

/* Sends each vertex to its `holder`, which may be NOWHERE. That and `cluster`, which may be NULL,
 * are set for the ghosts too. Call piece_free() either way. */
int piece_gather(const struct slice *slice, const int32_t *holder, const int32_t *cluster,
                 struct piece *piece, struct error *err);

/* Sets the cluster of each own vertex that was sent to the one that its holder has for it. */
int piece_return(const struct slice *slice, const int32_t *holder, struct piece *piece,
                 int32_t *cluster, struct error *err);

void piece_free(struct piece *piece);

#endif
