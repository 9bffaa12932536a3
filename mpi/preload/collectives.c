/* What collectives move. Vector and neighbour collectives name their pairs. The route of the others
 * cannot be seen from here, and is taken to be that of `mapctl pattern`. Where a rank can tell its
 * own part of that route it counts it, so that a root needs no more memory than any other rank; the
 * rest is kept by group. Between the groups of an intercommunicator, data goes straight to where it
 * is needed. Each function begins by naming the arguments. */
#include "mpi/preload/peers.h"
#include "mpi/preload/shapes.h"

/* MPI sends no empty blocks. */
static void block_to(struct call *call, struct peers *peers, int rank, enum traffic traffic,
                     int64_t bytes) {
    if (bytes > 0) charge_to(call, peers, rank, traffic, bytes);
}

static void block_from(struct call *call, struct peers *peers, int rank, enum traffic traffic,
                       int64_t bytes) {
    if (bytes > 0) charge_from(call, peers, rank, traffic, bytes);
}

static void block_to_all(struct call *call, struct peers *peers, int64_t bytes) {
    for (int rank = 0; rank < peers->count; rank++)
        block_to(call, peers, rank, TRAFFIC_MODEL, bytes);
}

static void block_to_next(struct call *call, struct peers *peers, int64_t bytes) {
    block_to(call, peers, (peers->rank + 1) % peers->size, TRAFFIC_MODEL, bytes);
}

/* A reduction's result comes from the other group, whose members share that work. */
static void block_from_opposite(struct call *call, struct peers *peers, int64_t bytes) {
    block_from(call, peers, peers->rank % peers->count, TRAFFIC_MODEL, bytes);
}

static void block_in_group(struct call *call, struct peers *peers, int root, enum traffic traffic,
                           int64_t bytes) {
    if (bytes > 0) charge_group(call, peers, root, traffic, bytes);
}

/* Whether this rank exchanges data with the root. In the root's own group of an intercommunicator
 * the argument is MPI_ROOT or MPI_PROC_NULL, which are negative. */
static bool faces_root(const struct peers *peers, int root) {
    return peers && root >= 0 && (peers->inter || root != peers->rank);
}

static void count_barrier(struct call *call) {
    struct peers *peers = comm_peers(call, 0);
    if (peers && !peers->inter) charge_group(call, peers, 0, TRAFFIC_BARRIER, 0);
}

static void count_bcast(struct call *call) {
    enum { BUFFER, COUNT, TYPE, ROOT, COMM };
    struct peers *peers = comm_peers(call, COMM);
    const int root = int_argument(call, ROOT);
    if (peers && !peers->inter)
        block_in_group(call, peers, root, TRAFFIC_BROADCAST, bytes_argument(call, COUNT));
    else if (faces_root(peers, root))
        block_from(call, peers, root, TRAFFIC_MODEL, bytes_argument(call, COUNT));
}

static void count_reduce(struct call *call) {
    enum { OUT, IN, COUNT, TYPE, OPERATION, ROOT, COMM };
    struct peers *peers = comm_peers(call, COMM);
    const int root = int_argument(call, ROOT);
    if (peers && !peers->inter)
        block_in_group(call, peers, root, TRAFFIC_REDUCE, bytes_argument(call, COUNT));
    else if (faces_root(peers, root))
        block_to(call, peers, root, TRAFFIC_MODEL, bytes_argument(call, COUNT));
}

static void count_allreduce(struct call *call) {
    enum { OUT, IN, COUNT, TYPE, OPERATION, COMM };
    struct peers *peers = comm_peers(call, COMM);
    if (peers && !peers->inter)
        block_in_group(call, peers, 0, TRAFFIC_ALLREDUCE, bytes_argument(call, COUNT));
    else if (peers)
        block_from_opposite(call, peers, bytes_argument(call, COUNT));
}

/* Along a chain. */
static void count_scan(struct call *call) {
    enum { OUT, IN, COUNT, TYPE, OPERATION, COMM };
    struct peers *peers = comm_peers(call, COMM);
    if (peers && peers->rank + 1 < peers->size)
        block_to_next(call, peers, bytes_argument(call, COUNT));
}

/* In all four rooted forms the communicator follows the root. */
static void count_to_root(struct call *call, int count, int root, enum traffic traffic) {
    struct peers *peers = comm_peers(call, root + 1);
    if (faces_root(peers, int_argument(call, root)))
        block_to(call, peers, int_argument(call, root), traffic, bytes_argument(call, count));
}

static void count_from_root(struct call *call, int count, int root, enum traffic traffic) {
    struct peers *peers = comm_peers(call, root + 1);
    if (faces_root(peers, int_argument(call, root)))
        block_from(call, peers, int_argument(call, root), traffic, bytes_argument(call, count));
}

static void count_gather(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNT, IN_TYPE, ROOT };
    count_to_root(call, COUNT, ROOT, TRAFFIC_MODEL);
}

static void count_gatherv(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNTS, OFFSETS, IN_TYPE, ROOT };
    count_to_root(call, COUNT, ROOT, TRAFFIC_VECTOR);
}

static void count_scatter(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNT, IN_TYPE, ROOT };
    count_from_root(call, IN_COUNT, ROOT, TRAFFIC_MODEL);
}

static void count_scatterv(struct call *call) {
    enum { OUT, COUNTS, OFFSETS, TYPE, IN, IN_COUNT, IN_TYPE, ROOT };
    count_from_root(call, IN_COUNT, ROOT, TRAFFIC_VECTOR);
}

/* Round a ring, a block in each of the steps. */
static void count_allgather(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNT, IN_TYPE, COMM };
    struct peers *peers = comm_peers(call, COMM);
    if (peers && !peers->inter)
        block_to_next(call, peers, (peers->size - 1) * bytes_argument(call, IN_COUNT));
    else if (peers)
        block_to_all(call, peers, bytes_argument(call, COUNT));
}

static int64_t sum_without(const struct call *call, int counts, int size, int left_out) {
    int64_t sum = 0;
    for (int rank = 0; rank < size; rank++)
        if (rank != left_out) sum += count_element(call, counts, rank);
    return sum;
}

/* The next rank gets all blocks but its own. */
static void count_allgatherv(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNTS, OFFSETS, IN_TYPE, COMM };
    struct peers *peers = comm_peers(call, COMM);
    if (peers && !peers->inter) {
        const int next = (peers->rank + 1) % peers->size;
        const int64_t items = sum_without(call, IN_COUNTS, peers->size, next);
        block_to_next(call, peers, bytes_of(call, items, handle_argument(call, IN_TYPE)));
    } else if (peers) {
        block_to_all(call, peers, bytes_argument(call, COUNT));
    }
}

/* Round a ring, on which a rank passes on all blocks but the one that it keeps. */
static void count_reduce_scatter(struct call *call) {
    enum { OUT, IN, COUNTS, TYPE, OPERATION, COMM };
    struct peers *peers = comm_peers(call, COMM);
    if (!peers) return;
    const int64_t items = peers->inter ? count_element(call, COUNTS, peers->rank)
                                       : sum_without(call, COUNTS, peers->size, peers->rank);
    (peers->inter ? block_from_opposite
                  : block_to_next)(call, peers, bytes_of(call, items, handle_argument(call, TYPE)));
}

static void count_reduce_scatter_block(struct call *call) {
    enum { OUT, IN, COUNT, TYPE, OPERATION, COMM };
    struct peers *peers = comm_peers(call, COMM);
    if (peers && !peers->inter)
        block_to_next(call, peers, (peers->size - 1) * bytes_argument(call, COUNT));
    else if (peers)
        block_from_opposite(call, peers, bytes_argument(call, COUNT));
}

static void count_alltoall(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNT, IN_TYPE, COMM };
    struct peers *peers = comm_peers(call, COMM);
    if (peers && !peers->inter)
        block_in_group(call, peers, 0, TRAFFIC_ALLTOALL, bytes_argument(call, IN_COUNT));
    else if (peers)
        block_to_all(call, peers, bytes_argument(call, COUNT));
}

/* The v and w forms of alltoall, also among neighbours, have these arguments. */
enum { V_OUT, V_COUNTS, V_OFFSETS, V_TYPES, V_IN, V_IN_COUNTS, V_IN_OFFSETS, V_IN_TYPES, V_COMM };

/* In place, a rank sends what it receives. */
static int64_t vector_bytes(const struct call *call, int block, bool many_types) {
    const bool in_place = is_in_place(call, V_OUT);
    const int64_t count = count_element(call, in_place ? V_IN_COUNTS : V_COUNTS, block);
    const word types = call->argument[in_place ? V_IN_TYPES : V_TYPES];
    return bytes_of(call, count,
                    many_types ? handle_at(call->mpi, types.pointer, block)
                               : handle_of(call->mpi, types));
}

static void count_vector(struct call *call, bool many_types) {
    struct peers *peers = comm_peers(call, V_COMM);
    for (int rank = 0; peers && rank < peers->count; rank++)
        block_to(call, peers, rank, TRAFFIC_VECTOR, vector_bytes(call, rank, many_types));
}

static void count_alltoallv(struct call *call) {
    count_vector(call, false);
}

static void count_alltoallw(struct call *call) {
    count_vector(call, true);
}

static void count_same_to_neighbours(struct call *call, int comm) {
    enum { OUT, COUNT };
    struct peers *peers = comm_peers(call, comm);
    if (!peers || !find_neighbours(call, peers)) return;
    for (int i = 0; i < peers->neighbour_count; i++)
        block_to(call, peers, peers->neighbours[i], TRAFFIC_VECTOR, bytes_argument(call, COUNT));
}

static void count_neighbor(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNT, IN_TYPE, COMM };
    count_same_to_neighbours(call, COMM);
}

static void count_neighbor_allgatherv(struct call *call) {
    enum { OUT, COUNT, TYPE, IN, IN_COUNTS, OFFSETS, IN_TYPE, COMM };
    count_same_to_neighbours(call, COMM);
}

/* The type of a block for MPI_PROC_NULL need not be valid. */
static void count_vector_to_neighbours(struct call *call, bool many_types) {
    struct peers *peers = comm_peers(call, V_COMM);
    if (!peers || !find_neighbours(call, peers)) return;
    for (int i = 0; i < peers->neighbour_count; i++)
        if (peers->neighbours[i] != call->mpi->abi.proc_null)
            block_to(call, peers, peers->neighbours[i], TRAFFIC_VECTOR,
                     vector_bytes(call, i, many_types));
}

static void count_neighbor_alltoallv(struct call *call) {
    count_vector_to_neighbours(call, false);
}

static void count_neighbor_alltoallw(struct call *call) {
    count_vector_to_neighbours(call, true);
}

const struct shape barrier_shape = {.count = count_barrier};
const struct shape bcast_shape = {count_bcast, .counts = "-n"};
const struct shape reduce_shape = {count_reduce, .counts = "--n"};
const struct shape allreduce_shape = {count_allreduce, .counts = "--n"};
const struct shape scan_shape = {count_scan, .counts = "--n"};
const struct shape gather_shape = {count_gather, .counts = "-n--n"};
const struct shape gatherv_shape = {count_gatherv, .counts = "-n--RR-rc"};
const struct shape scatter_shape = {count_scatter, .counts = "-n--n"};
const struct shape scatterv_shape = {count_scatterv, .counts = "-RR--n-rc"};
const struct shape allgather_shape = {count_allgather, .counts = "-n--n"};
const struct shape allgatherv_shape = {count_allgatherv, .counts = "-n--PP-c"};
const struct shape alltoall_shape = {count_alltoall, .counts = "-n--n"};
const struct shape alltoallv_shape = {count_alltoallv, .counts = "-PP--PP-c"};
const struct shape alltoallw_shape = {count_alltoallw, .counts = "-PP--PP-c"};
const struct shape reduce_scatter_shape = {count_reduce_scatter, .counts = "--G--c"};
const struct shape reduce_scatter_block_shape = {count_reduce_scatter_block, .counts = "--n"};
const struct shape neighbor_shape = {count_neighbor, .counts = "-n--n"};
const struct shape neighbor_allgatherv_shape = {count_neighbor_allgatherv, .counts = "-n--II-c"};
const struct shape neighbor_alltoallv_shape = {count_neighbor_alltoallv, .counts = "-OO--II-c"};
const struct shape neighbor_alltoallw_shape = {count_neighbor_alltoallw, .counts = "-O---I--c"};
