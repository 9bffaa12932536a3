/* The MPI functions that the library stands in for.
 *
 * Each is defined as MPI_X and as PMPI_X, because Fortran bindings call the latter. Each name leads
 * to the next definition of the same name, so other profiling tools keep their calls. Only the
 * outermost call of a thread is counted. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "mpi/preload/recorder.h"
#include "mpi/preload/shapes.h"

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): MPI's calls carry no context */
static struct preload state = {.recorder.lock = PTHREAD_MUTEX_INITIALIZER};
static _Thread_local bool inside __attribute__((tls_model("initial-exec")));
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

/* What a wrapper has found for the fields of these names in `struct call`. */
struct binding {
    _Atomic(any_function *) real, plain;
};

static void find_real(const struct function *function, bool profiling, struct binding *binding) {
    const int before = errno;
    const char *name = function->name + !profiling;
    any_function *found;
    *(void **)&found = mpi_find(name);
    binding->real = found;
    if (!found && function->form & LARGE && function->shape->counts) {
        char plain[64];
        snprintf(plain, sizeof plain, "%.*s", (int)(strlen(name) - strlen("_c")), name);
        *(void **)&found = mpi_find(plain);
        binding->plain = found;
    }
    errno = before;
}

/* Not inlined, which keeps the many wrappers small. */
__attribute__((noinline)) static int intercept(const struct function *function, bool profiling,
                                               struct binding *binding, const word *arguments) {
    if (!binding->real && !binding->plain) find_real(function, profiling, binding);
    struct call call = {.function = function,
                        .real = binding->real,
                        .plain = binding->plain,
                        .argument = arguments,
                        .state = &state,
                        .mpi = &state.mpi,
                        .nested = inside};
    inside = true;
    const int rc = function->shape->replace ? function->shape->replace(&call) : record_call(&call);
    inside = call.nested;
    return rc;
}

static const struct shape timed = {0};
static const struct shape untimed = {.untimed = true};
/* MPI-IO may call MPI, or go beneath it. Wrapping it leaves its messages out under every MPI. */
static const struct shape file_shape = {.counts = "--n", .untimed = true};
static const struct shape file_at_shape = {.counts = "---n", .untimed = true};

/* clang-format off */
#define LIST_1(prefix) prefix a
#define LIST_2(prefix) LIST_1(prefix), prefix b
#define LIST_3(prefix) LIST_2(prefix), prefix c
#define LIST_4(prefix) LIST_3(prefix), prefix d
#define LIST_5(prefix) LIST_4(prefix), prefix e
#define LIST_6(prefix) LIST_5(prefix), prefix f
#define LIST_7(prefix) LIST_6(prefix), prefix g
#define LIST_8(prefix) LIST_7(prefix), prefix h
#define LIST_9(prefix) LIST_8(prefix), prefix i
#define LIST_10(prefix) LIST_9(prefix), prefix j
#define LIST_11(prefix) LIST_10(prefix), prefix k
#define LIST_12(prefix) LIST_11(prefix), prefix l
#define LIST_13(prefix) LIST_12(prefix), prefix m

#define DEFINE(symbol, function, profiling, arity)                                                 \
    __attribute__((visibility("default"))) int symbol(LIST_##arity(word));                         \
    int symbol(LIST_##arity(word)) {                                                               \
        static struct binding binding;                                                             \
        return intercept(&(function), profiling, &binding, (word[MOST_ARGUMENTS]){LIST_##arity()});\
    }

#define WRAP_AS(name, arity, shape, form)                                                          \
    static const struct function name##_function = {"PMPI_" #name, &(shape), arity, form};         \
    DEFINE(MPI_##name, name##_function, false, arity)                                              \
    DEFINE(PMPI_##name, name##_function, true, arity)

#define WRAP(name, arity, shape) WRAP_AS(name, arity, shape, PLAIN)

/* These two add the large-count form. */
#define COUNTED(name, arity, shape)                                                                \
    WRAP_AS(name, arity, shape, PLAIN)                                                             \
    WRAP_AS(name##_c, arity, shape, LARGE)
#define COUNTED_INIT(name, arity, shape)                                                           \
    WRAP_AS(name##_init, arity, shape, PERSISTENT)                                                 \
    WRAP_AS(name##_init_c, arity, shape, PERSISTENT | LARGE)

/* The blocking, the nonblocking and the persistent form. */
#define FAMILY(name, arity, immediate, immediate_arity, init_arity, shape)                         \
    COUNTED(name, arity, shape)                                                                    \
    COUNTED(immediate, immediate_arity, shape)                                                     \
    COUNTED_INIT(name, init_arity, shape)

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): each remembers the real one */
WRAP(Init, 2, init_shape)
WRAP(Init_thread, 4, init_shape)
WRAP(Session_init, 3, session_init_shape)
WRAP(Finalize, 1, finalize_shape) /* it has no argument, and the first is in a register */
WRAP(Abort, 2, abort_shape)
WRAP(Pcontrol, 6, pcontrol_shape) /* other tools take further arguments, from these registers */

FAMILY(Send, 6, Isend, 7, 7, send_shape)
FAMILY(Bsend, 6, Ibsend, 7, 7, send_shape)
FAMILY(Ssend, 6, Issend, 7, 7, send_shape)
FAMILY(Rsend, 6, Irsend, 7, 7, send_shape)
FAMILY(Recv, 7, Irecv, 7, 7, recv_shape)
COUNTED(Mrecv, 5, recv_shape)
COUNTED(Sendrecv, 12, sendrecv_shape)
COUNTED(Isendrecv, 12, sendrecv_shape)
COUNTED(Sendrecv_replace, 9, sendrecv_replace_shape)
COUNTED(Isendrecv_replace, 9, sendrecv_replace_shape)
WRAP_AS(Psend_init, 9, psend_shape, PERSISTENT | LARGE)
WRAP_AS(Precv_init, 9, timed, PERSISTENT)
WRAP(Start, 1, start_shape)
WRAP(Startall, 2, startall_shape)
WRAP(Request_free, 1, request_free_shape)

WRAP(Wait, 2, timed)
WRAP(Waitall, 3, timed)
WRAP(Waitany, 4, timed)
WRAP(Waitsome, 5, timed)
WRAP(Test, 3, timed)
WRAP(Testall, 4, timed)
WRAP(Testany, 5, timed)
WRAP(Testsome, 5, timed)
WRAP(Probe, 4, timed)
WRAP(Iprobe, 5, timed)
WRAP(Mprobe, 5, timed)
WRAP(Improbe, 6, timed)
WRAP(Pready, 2, timed)
WRAP(Parrived, 3, timed)

COUNTED(Put, 8, put_shape)
COUNTED(Rput, 9, put_shape)
COUNTED(Accumulate, 9, put_shape)
COUNTED(Raccumulate, 10, put_shape)
COUNTED(Get, 8, get_shape)
COUNTED(Rget, 9, get_shape)
COUNTED(Get_accumulate, 12, get_accumulate_shape)
COUNTED(Rget_accumulate, 13, get_accumulate_shape)
WRAP(Fetch_and_op, 7, fetch_and_op_shape)
WRAP(Compare_and_swap, 7, compare_and_swap_shape)
WRAP(Win_fence, 2, timed)
WRAP(Win_start, 3, timed)
WRAP(Win_complete, 1, timed)
WRAP(Win_wait, 1, timed)
WRAP(Win_lock, 4, timed)
WRAP(Win_lock_all, 2, timed)
WRAP(Win_unlock, 2, timed)
WRAP(Win_unlock_all, 1, timed)
WRAP(Win_flush, 2, timed)
WRAP(Win_flush_all, 1, timed)
WRAP(Win_flush_local, 2, timed)
WRAP(Win_flush_local_all, 1, timed)
WRAP(Win_free, 1, win_free_shape)

WRAP(Barrier, 1, barrier_shape)
WRAP(Ibarrier, 2, barrier_shape)
WRAP_AS(Barrier_init, 3, barrier_shape, PERSISTENT)
FAMILY(Bcast, 5, Ibcast, 6, 7, bcast_shape)
FAMILY(Reduce, 7, Ireduce, 8, 9, reduce_shape)
FAMILY(Allreduce, 6, Iallreduce, 7, 8, allreduce_shape)
FAMILY(Scan, 6, Iscan, 7, 8, scan_shape)
FAMILY(Exscan, 6, Iexscan, 7, 8, scan_shape)
FAMILY(Gather, 8, Igather, 9, 10, gather_shape)
FAMILY(Gatherv, 9, Igatherv, 10, 11, gatherv_shape)
FAMILY(Scatter, 8, Iscatter, 9, 10, scatter_shape)
FAMILY(Scatterv, 9, Iscatterv, 10, 11, scatterv_shape)
FAMILY(Allgather, 7, Iallgather, 8, 9, allgather_shape)
FAMILY(Allgatherv, 8, Iallgatherv, 9, 10, allgatherv_shape)
FAMILY(Alltoall, 7, Ialltoall, 8, 9, alltoall_shape)
FAMILY(Alltoallv, 9, Ialltoallv, 10, 11, alltoallv_shape)
FAMILY(Alltoallw, 9, Ialltoallw, 10, 11, alltoallw_shape)
FAMILY(Reduce_scatter, 6, Ireduce_scatter, 7, 8, reduce_scatter_shape)
FAMILY(Reduce_scatter_block, 6, Ireduce_scatter_block, 7, 8, reduce_scatter_block_shape)
FAMILY(Neighbor_allgather, 7, Ineighbor_allgather, 8, 9, neighbor_shape)
FAMILY(Neighbor_alltoall, 7, Ineighbor_alltoall, 8, 9, neighbor_shape)
FAMILY(Neighbor_allgatherv, 8, Ineighbor_allgatherv, 9, 10, neighbor_allgatherv_shape)
FAMILY(Neighbor_alltoallv, 9, Ineighbor_alltoallv, 10, 11, neighbor_alltoallv_shape)
FAMILY(Neighbor_alltoallw, 9, Ineighbor_alltoallw, 10, 11, neighbor_alltoallw_shape)

WRAP(Cart_create, 6, cart_create_shape)
WRAP(Graph_create, 6, graph_create_shape)
WRAP(Dist_graph_create, 9, dist_graph_create_shape)
WRAP(Dist_graph_create_adjacent, 10, dist_graph_create_adjacent_shape)
WRAP(Comm_free, 1, comm_free_shape)
WRAP(Comm_disconnect, 1, comm_free_shape)

WRAP(File_open, 5, untimed)
WRAP(File_close, 1, untimed)
WRAP(File_sync, 1, untimed)
WRAP(File_preallocate, 2, untimed)
WRAP(File_set_atomicity, 2, untimed)
WRAP(File_set_info, 2, untimed)
WRAP(File_set_size, 2, untimed)
WRAP(File_set_view, 6, untimed)
WRAP(File_seek_shared, 3, untimed)
COUNTED(File_read_all, 5, file_shape)
COUNTED(File_write_all, 5, file_shape)
COUNTED(File_iread_all, 5, file_shape)
COUNTED(File_iwrite_all, 5, file_shape)
COUNTED(File_read_all_begin, 4, file_shape)
COUNTED(File_write_all_begin, 4, file_shape)
COUNTED(File_read_ordered, 5, file_shape)
COUNTED(File_write_ordered, 5, file_shape)
COUNTED(File_read_ordered_begin, 4, file_shape)
COUNTED(File_write_ordered_begin, 4, file_shape)
COUNTED(File_read_at_all, 6, file_at_shape)
COUNTED(File_write_at_all, 6, file_at_shape)
COUNTED(File_iread_at_all, 6, file_at_shape)
COUNTED(File_iwrite_at_all, 6, file_at_shape)
COUNTED(File_read_at_all_begin, 5, file_at_shape)
COUNTED(File_write_at_all_begin, 5, file_at_shape)
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */
/* clang-format on */
