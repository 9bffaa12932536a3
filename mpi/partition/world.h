/* What the processes of a job do together.
 *
 * Throughout mpi/partition, a function that takes a `struct error` is collective unless it says
 * otherwise: all processes call it, and all get the same status and the same error. Nobody then
 * waits for a process that has given up. */
#ifndef MAPCTL_MPI_PARTITION_WORLD_H
#define MAPCTL_MPI_PARTITION_WORLD_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/error.h"

int world_rank(void);
int world_size(void);

/* Whether any process failed. If so, *err becomes that of the first one. */
bool world_failed(bool failed, struct error *err);

/* Turns each process's own status into the common one. */
static inline int world_agree(int rc, struct error *err) {
    return world_failed(rc < 0, err) || rc < 0 ? -1 : 0;
}

/* The same for whether each got its memory. */
static inline int world_allocated(bool ok, struct error *err) {
    return world_agree(ok ? 0 : error_memory(err), err);
}

/* For a failure that the others cannot be told of: prints it, once for the whole job, and ends the
 * job. It is not collective. */
_Noreturn void world_abort(const struct error *err);

/* These are collective too. */
int64_t world_sum(int64_t value);
int64_t world_max(int64_t value);
int64_t world_sum_before(int64_t value); /* over the processes of lower rank */
void world_sum_each(int64_t *values, int32_t count);

/* How many items go from this process to each, and come from each. Owns its arrays; {0} may be
 * closed. Open it, count the items, settle it, put each item in its place, and send them. */
struct exchange {
    int64_t *count;           /* by receiver: for the caller to count in */
    int *out, *out_first;     /* by receiver */
    int *in, *in_first;       /* by sender */
    int *next;                /* by receiver: the place of its next item */
    size_t leaving, arriving; /* items in all */
};

int exchange_open(struct exchange *exchange, struct error *err);
int exchange_settle(struct exchange *exchange, struct error *err);
void exchange_close(struct exchange *exchange);

static inline size_t exchange_place(struct exchange *exchange, int receiver) {
    return (size_t)exchange->next[receiver]++;
}

/* Items of `size` bytes arrive in the order of their senders. exchange_return() takes an answer to
 * each item that arrived, and puts it in the place from which that left. */
void exchange_send(const struct exchange *exchange, const void *leaving, size_t size,
                   void *arriving);
void exchange_return(const struct exchange *exchange, const void *answers, size_t size,
                     void *returned);

/* A growing array whose items start with an int64_t key. {0} with a `size` is empty. */
struct parcel {
    size_t size;
    void *items;
    size_t count, capacity;
};

/* Appends a copy of the item. Returns false when memory runs out. It is not collective. */
bool parcel_add(struct parcel *parcel, const void *item);
void parcel_free(struct parcel *parcel);

/* With first[r] as the lowest key of process r, the process of a key. */
int key_owner(const int64_t *first, int processes, int64_t key);

/* Sends each item of `leaving` to the process of its key, which appends it to `arrived`. Leaves
 * `leaving` empty. */
int parcel_deliver(struct parcel *leaving, const int64_t *first, struct parcel *arrived,
                   struct error *err);

/* Replaces the items with those of all processes: on each, or on the first alone. */
int parcel_gather(struct parcel *parcel, bool everywhere, struct error *err);

/* For qsort() and bsearch() on items that start with an int64_t. */
static inline int compare_keys(const void *a, const void *b) {
    const int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

#endif
