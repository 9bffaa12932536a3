/* Who is behind the ranks of a communicator or window. Ranks are translated one by one, when they
 * are first used, so that memory grows with a rank's partners and not with the job. All of this
 * needs the recorder's lock. */
#ifndef MAPCTL_MPI_PRELOAD_PEERS_H
#define MAPCTL_MPI_PRELOAD_PEERS_H

#include "mpi/preload/recorder.h"

struct peers {
    handle comm;
    int rank, size; /* of the own group */
    int count;      /* of the peers: the remote group of an intercommunicator, else the own */
    bool inter;
    bool world; /* their ranks are those of MPI_COMM_WORLD */
    union returned group;
    struct table world_rank;
    int group_number; /* 0 until a collective needs it; UNDEFINED if it reaches into another job */
    int *neighbours;  /* NULL until they are asked for */
    int neighbour_count;
};

/* Each takes the handle from the argument at `index`. NULL when memory runs out. */
struct peers *comm_peers(const struct call *call, int index);
struct peers *window_peers(const struct call *call, int index);

/* Counts a message to or from the peer of this rank, which may be MPI_PROC_NULL. */
void charge_to(struct call *call, struct peers *peers, int rank, enum traffic traffic,
               int64_t bytes);
void charge_from(struct call *call, struct peers *peers, int rank, enum traffic traffic,
                 int64_t bytes);

/* Counts a collective of an intracommunicator. All members call this, and its rank 0 keeps it. */
void charge_group(struct call *call, struct peers *peers, int root, enum traffic traffic,
                  int64_t bytes);

/* Fills `neighbours` with those that the rank sends to, in the order of its buffer's blocks. */
bool find_neighbours(const struct call *call, struct peers *peers);

/* How many neighbours a rank of a communicator with a topology has. This needs no lock. */
struct degrees {
    int topology, in, out;
};
struct degrees topology_degrees(const struct mpi *mpi, handle comm);

#endif
