/* Counts what one rank sends, and its time in MPI. Nothing here communicates, so a rank without the
 * library, or one that fails, cannot hold up the others. */
#ifndef MAPCTL_MPI_PRELOAD_RECORDER_H
#define MAPCTL_MPI_PRELOAD_RECORDER_H

#include "formats/recording/protocol.h"
#include "mpi/preload/call.h"
#include "mpi/preload/state.h"

/* What a tally is kept for. */
struct account {
    enum traffic traffic;
    bool inbound; /* the peer sends, and does not count it */
    int rank;     /* the peer in MPI_COMM_WORLD, or a group's root among its members */
    int group;    /* from 1; 0 for a pair */
};

enum { MOST_GROUPS = 1 << 26 };

/* Keys sort by group first. */
static inline uint64_t tally_key(struct account account) {
    return (uint64_t)account.group << 37 | (uint64_t)account.traffic << 33 |
           (uint64_t)account.inbound << 32 | (uint32_t)account.rank;
}

static inline struct account tally_account(uint64_t key) {
    return (struct account){(enum traffic)(key >> 33 & 15), key >> 32 & 1, (int)(uint32_t)key,
                            (int)(key >> 37)};
}

/* Before and after MPI_Init. */
void recorder_prepare(struct recorder *recorder, const char *folder);
void recorder_start(struct preload *state, bool threads);
/* Writes the rank's report, unless that is done. */
void recorder_finish(struct preload *state);
void recorder_pause(struct recorder *recorder, bool paused);

/* Passes a call on, times it, and counts it as its shape says. */
int record_call(struct call *call);

static inline void recorder_lock(struct recorder *recorder) {
    if (recorder->threads) pthread_mutex_lock(&recorder->lock);
}

static inline void recorder_unlock(struct recorder *recorder) {
    if (recorder->threads) pthread_mutex_unlock(&recorder->lock);
}

/* The rest needs the lock. */

/* Counts one message or collective: now, or for a persistent request at each of its starts. */
void charge(struct call *call, struct account account, int64_t bytes);
void request_start(struct call *call, handle request);
void request_forget(struct recorder *recorder, handle request);

#endif
