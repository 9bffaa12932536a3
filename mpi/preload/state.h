/* All that the preloaded library knows in one process. */
#ifndef MAPCTL_MPI_PRELOAD_STATE_H
#define MAPCTL_MPI_PRELOAD_STATE_H

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>

#include "mpi/preload/abi.h"
#include "mpi/preload/clock.h"
#include "mpi/preload/table.h"

/* Times are nanoseconds. */
struct stopwatch {
    struct clock clock;
    int64_t from, until; /* the window in which calls count */
    bool paused;         /* by MPI_Pcontrol */
    int64_t resumed;     /* when it last began to run */
    int64_t last_return; /* from a timed call, on any thread */
    int64_t wall, in_mpi;
};

/* World ranks first, first + stride, ...: a group is a list of these. */
struct run {
    int first, count, stride;
};

struct group {
    struct run *runs;
    size_t count, capacity;
};

struct recorder {
    atomic_bool on;
    atomic_bool stale;    /* a communicator or window was freed that could not be forgotten then */
    bool threads;         /* they may call MPI at the same time, so that the lock is needed */
    pthread_mutex_t lock; /* over all that follows */
    char path[PATH_MAX];  /* of this host's file */
    struct stopwatch stopwatch;
    union returned world;                          /* the group of MPI_COMM_WORLD */
    struct table communicators, windows, requests; /* by handle */
    struct table tallies;                          /* by tally_key() */
    struct group *groups;                          /* that had collectives, each once */
    size_t group_count, group_capacity;
    struct table group_by_hash;
    int64_t outside; /* bytes to and from processes of other jobs */
    bool out_of_memory;
};

struct reorderer {
    bool on, quiet;
    atomic_int requests; /* calls with reorder = 1 */
};

/* {0} passes every call on: launchers and shells load the library too. */
struct preload {
    struct mpi mpi;
    bool known;     /* MPI_Init has filled `mpi` */
    int rank, size; /* in MPI_COMM_WORLD */
    struct recorder recorder;
    struct reorderer reorderer;
};

#endif
