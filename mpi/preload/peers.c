#include "mpi/preload/peers.h"

#include <string.h>

#include "core/base/memory.h"
#include "mpi/preload/shapes.h"

static void forget(const struct mpi *mpi, struct peers *peers) {
    mpi->Group_free(&peers->group);
    table_free(&peers->world_rank);
    free(peers->neighbours);
    free(peers);
}

static void forget_all(const struct mpi *mpi, struct table *known) {
    for (size_t i = 0; i < known->capacity; i++)
        if (known->cells[i].used) forget(mpi, known->cells[i].pointer);
    table_free(known);
}

/* MPI gives a freed handle to the next object. A nested call, as from an attribute's destructor,
 * may hold a lock of MPI's for which the holder of ours is waiting: it only leaves a mark. */
static int free_object(struct call *call, struct table *known) {
    struct recorder *recorder = &call->state->recorder;
    const void *object = call->argument[0].pointer;
    if (!recorder->on || !object) return call_pass(call);
    if (call->nested) {
        recorder->stale = true;
        return call_pass(call);
    }
    recorder_lock(recorder);
    struct cell *cell = table_find(known, handle_at(call->mpi, object, 0));
    if (cell) {
        forget(call->mpi, cell->pointer);
        table_remove(known, cell);
    }
    recorder_unlock(recorder);
    return call_pass(call);
}

static int free_comm(struct call *call) {
    return free_object(call, &call->state->recorder.communicators);
}

static int free_window(struct call *call) {
    return free_object(call, &call->state->recorder.windows);
}

const struct shape comm_free_shape = {.replace = free_comm};
const struct shape win_free_shape = {.replace = free_window};

typedef void describer(const struct mpi *mpi, handle object, struct peers *peers);

static struct peers *find_peers(const struct call *call, struct table *known, handle object,
                                describer *describe) {
    struct recorder *recorder = &call->state->recorder;
    const struct mpi *mpi = call->mpi;
    if (recorder->stale && atomic_exchange(&recorder->stale, false)) {
        forget_all(mpi, &recorder->communicators);
        forget_all(mpi, &recorder->windows);
    }
    struct cell *cell = table_find(known, object);
    if (cell) return cell->pointer;
    struct peers *peers = array_new(1, sizeof *peers);
    if (!peers || !(cell = table_add(known, object))) {
        free(peers);
        recorder->out_of_memory = true;
        return NULL;
    }
    describe(mpi, object, peers);
    peers->world |= handle_at(mpi, &peers->group, 0) == handle_at(mpi, &recorder->world, 0);
    return cell->pointer = peers;
}

static void describe_comm(const struct mpi *mpi, handle comm, struct peers *peers) {
    int inter = 0;
    mpi->Comm_test_inter(comm, &inter);
    *peers = (struct peers){.comm = comm, .inter = inter, .world = comm == mpi->abi.comm_world};
    mpi->Comm_rank(comm, &peers->rank);
    mpi->Comm_size(comm, &peers->size);
    (inter ? mpi->Comm_remote_size : mpi->Comm_size)(comm, &peers->count);
    (inter ? mpi->Comm_remote_group : mpi->Comm_group)(comm, &peers->group);
}

static void describe_window(const struct mpi *mpi, handle window, struct peers *peers) {
    mpi->Win_get_group(window, &peers->group);
}

struct peers *comm_peers(const struct call *call, int index) {
    return find_peers(call, &call->state->recorder.communicators, handle_argument(call, index),
                      describe_comm);
}

struct peers *window_peers(const struct call *call, int index) {
    return find_peers(call, &call->state->recorder.windows, handle_argument(call, index),
                      describe_window);
}

/* UNDEFINED for a process of another job. */
static int translate(const struct call *call, const struct peers *peers, int rank) {
    const struct mpi *mpi = call->mpi;
    int translated = rank;
    if (!peers->world)
        mpi->Group_translate_ranks(handle_at(mpi, &peers->group, 0), 1, &rank,
                                   handle_at(mpi, &call->state->recorder.world, 0), &translated);
    return translated;
}

static int world_rank(const struct call *call, struct peers *peers, int rank) {
    if (peers->world) return rank;
    struct cell *cell = table_find(&peers->world_rank, rank);
    if (cell) return cell->number;
    const int translated = translate(call, peers, rank);
    if ((cell = table_add(&peers->world_rank, rank))) cell->number = translated;
    return translated;
}

static void charge_pair(struct call *call, struct peers *peers, struct account account,
                        int64_t bytes) {
    if (!peers || account.rank == call->mpi->abi.proc_null) return;
    account.rank = world_rank(call, peers, account.rank);
    if (account.rank != call->state->rank) charge(call, account, bytes);
}

void charge_to(struct call *call, struct peers *peers, int rank, enum traffic traffic,
               int64_t bytes) {
    charge_pair(call, peers, (struct account){traffic, false, rank, 0}, bytes);
}

void charge_from(struct call *call, struct peers *peers, int rank, enum traffic traffic,
                 int64_t bytes) {
    charge_pair(call, peers, (struct account){traffic, true, rank, 0}, bytes);
}

static bool group_append(struct group *group, int rank) {
    struct run *last = group->count ? &group->runs[group->count - 1] : NULL;
    if (last && last->count == 1) last->stride = rank - last->first;
    if (last && rank == last->first + (int64_t)last->count * last->stride) {
        last->count++;
        return true;
    }
    if (!array_reserve(&group->runs, &group->capacity, group->count + 1, sizeof *group->runs))
        return false;
    group->runs[group->count++] = (struct run){rank, 1, 1};
    return true;
}

/* The number of an equal group, else of this one, which is then taken over; 0 without memory. A
 * program that makes the same communicator in every step thus needs no more room for it. */
static int group_intern(struct recorder *recorder, struct group *group) {
    const size_t size = group->count * sizeof *group->runs;
    uint64_t hash = 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)group->runs)[i]) * 0x100000001b3U;
    struct cell *cell = table_add(&recorder->group_by_hash, hash);
    if (!cell) return 0;
    const struct group *known = cell->number ? &recorder->groups[cell->number - 1] : NULL;
    if (known && known->count == group->count && memcmp(known->runs, group->runs, size) == 0)
        return cell->number;
    if (recorder->group_count == MOST_GROUPS ||
        !array_reserve(&recorder->groups, &recorder->group_capacity, recorder->group_count + 1,
                       sizeof *group))
        return 0;
    recorder->groups[recorder->group_count++] = *group;
    *group = (struct group){0};
    return cell->number = (int)recorder->group_count;
}

static int number_group(const struct call *call, const struct peers *peers) {
    struct group group = {0};
    int rank = 0, member = 0;
    while (rank < peers->size && (member = translate(call, peers, rank)) != UNDEFINED &&
           group_append(&group, member))
        rank++;
    int number = member == UNDEFINED ? UNDEFINED : 0;
    if (rank == peers->size && group.runs) number = group_intern(&call->state->recorder, &group);
    free(group.runs);
    return number;
}

void charge_group(struct call *call, struct peers *peers, int root, enum traffic traffic,
                  int64_t bytes) {
    if (peers->rank != 0 || peers->size == 1) return;
    if (!peers->group_number) peers->group_number = number_group(call, peers);
    if (peers->group_number == UNDEFINED) root = UNDEFINED;
    if (peers->group_number)
        charge(call, (struct account){traffic, false, root, peers->group_number}, bytes);
    else
        call->state->recorder.out_of_memory = true;
}

struct degrees topology_degrees(const struct mpi *mpi, handle comm) {
    struct degrees degrees = {.topology = UNDEFINED};
    int rank = 0, weighted;
    mpi->Topo_test(comm, &degrees.topology);
    if (degrees.topology == mpi->abi.cart) {
        mpi->Cartdim_get(comm, &degrees.out);
        degrees.in = degrees.out *= 2;
    } else if (degrees.topology == mpi->abi.graph) {
        mpi->Comm_rank(comm, &rank);
        mpi->Graph_neighbors_count(comm, rank, &degrees.out);
        degrees.in = degrees.out;
    } else if (degrees.topology == mpi->abi.dist_graph) {
        mpi->Dist_graph_neighbors_count(comm, &degrees.in, &degrees.out, &weighted);
    }
    return degrees;
}

bool find_neighbours(const struct call *call, struct peers *peers) {
    if (peers->neighbours) return true;
    const struct mpi *mpi = call->mpi;
    const struct degrees degrees = topology_degrees(mpi, peers->comm);
    /* The destinations; for a distributed graph also their weights, and the same of the sources. */
    int *out = array_new(2 * ((size_t)degrees.in + degrees.out), sizeof *out);
    if (!out) {
        call->state->recorder.out_of_memory = true;
        return false;
    }
    int *out_weights = out + degrees.out, *in = out_weights + degrees.out;
    if (degrees.topology == mpi->abi.cart)
        for (int i = 0; i < degrees.out; i += 2)
            mpi->Cart_shift(peers->comm, i / 2, 1, &out[i], &out[i + 1]);
    else if (degrees.topology == mpi->abi.graph)
        mpi->Graph_neighbors(peers->comm, peers->rank, degrees.out, out);
    else if (degrees.topology == mpi->abi.dist_graph)
        mpi->Dist_graph_neighbors(peers->comm, degrees.in, in, in + degrees.in, degrees.out, out,
                                  out_weights);
    peers->neighbours = out;
    peers->neighbour_count = degrees.out;
    return true;
}
