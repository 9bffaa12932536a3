#include "mpi/partition/world.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "core/base/memory.h"

/* The tag of the message by which a process announces that it is about to end the job. */
enum { ABORT_TAG = 32767 };

/* An announcement crosses any network in the first time, and an abort ends a job in the second. */
enum { ANNOUNCEMENT_MILLISECONDS = 500, ABORT_SECONDS = 20 };

/* A short wait spins. A longer one naps, for a small part of the time so far. */
static const double spin_seconds = 1e-3, nap_seconds = 5e-3;

int world_rank(void) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

int world_size(void) {
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

/* MPI waits by spinning, which takes the CPU from a process on the same core that still works. */
static void wait_idly(MPI_Request request) {
    const double start = MPI_Wtime();
    for (int done = 0; !done;) {
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
        const double waited = MPI_Wtime() - start;
        if (!done && waited > spin_seconds)
            usleep((useconds_t)(1e6 * fmin(waited / 16, nap_seconds)));
    }
}

/* Every long phase ends here, so this is where the processes wait for the slowest. */
bool world_failed(bool failed, struct error *err) {
    int first = failed ? world_rank() : INT_MAX;
    MPI_Request request;
    MPI_Iallreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD, &request);
    wait_idly(request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (first == INT_MAX) return false;
    MPI_Bcast(err, sizeof *err, MPI_BYTE, first, MPI_COMM_WORLD);
    return true;
}

/* Whether a process below this rank has announced its failure. Probing also moves messages on. */
static bool heard_from_below(int rank) {
    int heard = 0;
    for (int other = 0; other < rank && !heard; other++)
        MPI_Iprobe(other, ABORT_TAG, MPI_COMM_WORLD, &heard, MPI_STATUS_IGNORE);
    return heard;
}

/* Processes tend to run out of memory together. One that has heard of another's failure keeps
 * silent, and of those that announce theirs at the same time the lowest speaks. */
/* NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): it does not know MPI_Request_free() */
static bool wins_the_word(void) {
    const int rank = world_rank(), size = world_size();
    if (heard_from_below(size)) return false;
    for (int other = 0; other < size; other++) {
        if (other == rank) continue;
        MPI_Request request;
        MPI_Isend(NULL, 0, MPI_BYTE, other, ABORT_TAG, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
    }
    for (int waited = 0; waited < ANNOUNCEMENT_MILLISECONDS; waited++) {
        if (heard_from_below(rank)) return false;
        usleep(1000);
    }
    return true;
}
/* NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker) */

void world_abort(const struct error *err) {
    if (!wins_the_word()) sleep(ABORT_SECONDS);
    console_error(err);
    MPI_Abort(MPI_COMM_WORLD, 1);
    _exit(1);
}

int64_t world_sum(int64_t value) {
    world_sum_each(&value, 1);
    return value;
}

int64_t world_max(int64_t value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

int64_t world_sum_before(int64_t value) {
    int64_t with_own;
    MPI_Scan(&value, &with_own, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return with_own - value;
}

void world_sum_each(int64_t *values, int32_t count) {
    MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
}

int exchange_open(struct exchange *exchange, struct error *err) {
    const size_t size = (size_t)world_size();
    *exchange = (struct exchange){.count = array_new(2 * size, sizeof *exchange->count),
                                  .out = array_new(5 * size, sizeof *exchange->out)};
    if (world_allocated(exchange->count && exchange->out, err) < 0) return -1;
    exchange->out_first = exchange->out + size;
    exchange->in = exchange->out + 2 * size;
    exchange->in_first = exchange->out + 3 * size;
    exchange->next = exchange->out + 4 * size;
    return 0;
}

int exchange_settle(struct exchange *exchange, struct error *err) {
    const int size = world_size();
    int64_t *coming = exchange->count + size;
    MPI_Alltoall(exchange->count, 1, MPI_INT64_T, coming, 1, MPI_INT64_T, MPI_COMM_WORLD);
    for (int r = 0; r < size; r++) {
        exchange->out[r] = (int)exchange->count[r];
        exchange->in[r] = (int)coming[r];
        exchange->next[r] = exchange->out_first[r] = (int)exchange->leaving;
        exchange->in_first[r] = (int)exchange->arriving;
        exchange->leaving += (size_t)exchange->count[r];
        exchange->arriving += (size_t)coming[r];
    }
    int rc = 0;
    if (exchange->leaving > INT_MAX || exchange->arriving > INT_MAX)
        rc = error_set(err, "run with more processes",
                       "process %d would pass 2^31 items or more at once", world_rank());
    return world_agree(rc, err);
}

void exchange_close(struct exchange *exchange) {
    free(exchange->count);
    free(exchange->out);
    *exchange = (struct exchange){0};
}

static MPI_Datatype item_type(size_t size) {
    MPI_Datatype type;
    MPI_Type_contiguous((int)size, MPI_BYTE, &type);
    MPI_Type_commit(&type);
    return type;
}

void exchange_send(const struct exchange *exchange, const void *leaving, size_t size,
                   void *arriving) {
    MPI_Datatype type = item_type(size);
    MPI_Alltoallv(leaving, exchange->out, exchange->out_first, type, arriving, exchange->in,
                  exchange->in_first, type, MPI_COMM_WORLD);
    MPI_Type_free(&type);
}

void exchange_return(const struct exchange *exchange, const void *answers, size_t size,
                     void *returned) {
    const struct exchange back = {.out = exchange->in,
                                  .out_first = exchange->in_first,
                                  .in = exchange->out,
                                  .in_first = exchange->out_first};
    exchange_send(&back, answers, size, returned);
}

static char *parcel_item(const struct parcel *parcel, size_t index) {
    return (char *)parcel->items + index * parcel->size;
}

static bool parcel_make_room(struct parcel *parcel, size_t more) {
    return array_reserve(&parcel->items, &parcel->capacity, parcel->count + more + 1, parcel->size);
}

bool parcel_add(struct parcel *parcel, const void *item) {
    if (!parcel_make_room(parcel, 1)) return false;
    memcpy(parcel_item(parcel, parcel->count++), item, parcel->size);
    return true;
}

void parcel_free(struct parcel *parcel) {
    free(parcel->items);
    *parcel = (struct parcel){.size = parcel->size};
}

int key_owner(const int64_t *first, int processes, int64_t key) {
    int owner = 0;
    for (int left = processes; left > 1; left -= left / 2)
        owner += first[owner + left / 2] <= key ? left / 2 : 0;
    return owner;
}

int parcel_deliver(struct parcel *leaving, const int64_t *first, struct parcel *arrived,
                   struct error *err) {
    const int processes = world_size();
    const size_t size = leaving->size;
    struct exchange exchange;
    char *sorted = NULL;
    int rc = exchange_open(&exchange, err);
    for (size_t i = 0; rc == 0 && i < leaving->count; i++)
        exchange.count[key_owner(first, processes, *(int64_t *)parcel_item(leaving, i))]++;
    if (rc == 0) rc = exchange_settle(&exchange, err);
    if (rc == 0) {
        sorted = array_new(leaving->count, size);
        rc = world_allocated(sorted && parcel_make_room(arrived, exchange.arriving), err);
    }
    if (rc == 0) {
        for (size_t i = 0; i < leaving->count; i++) {
            const char *item = parcel_item(leaving, i);
            const int owner = key_owner(first, processes, *(const int64_t *)item);
            memcpy(sorted + exchange_place(&exchange, owner) * size, item, size);
        }
        exchange_send(&exchange, sorted, size, parcel_item(arrived, arrived->count));
        arrived->count += exchange.arriving;
    }
    leaving->count = 0;
    free(sorted);
    exchange_close(&exchange);
    return rc;
}

int parcel_gather(struct parcel *parcel, bool everywhere, struct error *err) {
    const int receivers = everywhere ? world_size() : 1;
    struct parcel all = {.size = parcel->size};
    struct exchange exchange;
    int rc = exchange_open(&exchange, err);
    for (int r = 0; rc == 0 && r < receivers; r++) exchange.count[r] = (int64_t)parcel->count;
    if (rc == 0) rc = exchange_settle(&exchange, err);
    if (rc == 0) rc = world_allocated(parcel_make_room(&all, exchange.arriving), err);
    if (rc == 0) {
        memset(exchange.out_first, 0,
               receivers * sizeof *exchange.out_first); /* all get the same */
        exchange_send(&exchange, parcel->items, parcel->size, all.items);
        all.count = exchange.arriving;
    }
    parcel_free(parcel);
    *parcel = all;
    exchange_close(&exchange);
    return rc;
}
