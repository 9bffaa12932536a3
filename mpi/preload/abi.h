/* The program's MPI library, reached without mpi.h so that one build serves all of them.
 *
 * On 64-bit Linux every argument of the functions in question, be it an int, a handle or a pointer,
 * travels in one register or stack slot. So they can be passed on as words, and the three ABIs
 * (MPICH's, Open MPI's and the standard's) differ only in constants and the width of a handle. */
#ifndef MAPCTL_MPI_PRELOAD_ABI_H
#define MAPCTL_MPI_PRELOAD_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef intptr_t handle;

/* An argument of any type. Of an int, only the lower half means anything. */
typedef union {
    intptr_t number;
    void *pointer;
} word;

_Static_assert(sizeof(word) == sizeof(int64_t), "an MPI_Count must fit a word");

/* The same in every ABI. The error is MPI_ERR_OTHER, or in MPICH MPI_ERR_INTERN. */
enum { SUCCESS = 0, SOME_ERROR = 16, UNDEFINED = -32766 };

/* Room for MPI to return a handle in. */
union returned {
    int32_t narrow;
    handle wide;
};

struct abi {
    bool narrow; /* a handle is an int */
    handle comm_world, comm_null, info_null, int_type, min, no_op;
    intptr_t in_place, unweighted, status_ignore;
    int proc_null, root, cart, graph, dist_graph, comm_type_shared, thread_multiple;
};

/* The functions that the library calls for itself. */
#define OWN_FUNCTIONS(X)                                                                           \
    X(Allreduce, const void *, void *, int, handle, handle, handle)                                \
    X(Cart_shift, handle, int, int, int *, int *)                                                  \
    X(Cartdim_get, handle, int *)                                                                  \
    X(Comm_free, union returned *)                                                                 \
    X(Comm_get_parent, union returned *)                                                           \
    X(Comm_group, handle, union returned *)                                                        \
    X(Comm_rank, handle, int *)                                                                    \
    X(Comm_remote_group, handle, union returned *)                                                 \
    X(Comm_remote_size, handle, int *)                                                             \
    X(Comm_size, handle, int *)                                                                    \
    X(Comm_split, handle, int, int, union returned *)                                              \
    X(Comm_split_type, handle, int, int, handle, union returned *)                                 \
    X(Comm_test_inter, handle, int *)                                                              \
    X(Dist_graph_neighbors, handle, int, int *, int *, int, int *, int *)                          \
    X(Dist_graph_neighbors_count, handle, int *, int *, int *)                                     \
    X(Gather, const void *, int, handle, void *, int, handle, int, handle)                         \
    X(Gatherv, const void *, int, handle, void *, const int *, const int *, handle, int, handle)   \
    X(Graph_neighbors, handle, int, int, int *)                                                    \
    X(Graph_neighbors_count, handle, int, int *)                                                   \
    X(Group_free, union returned *)                                                                \
    X(Group_translate_ranks, handle, int, const int *, handle, int *)                              \
    X(Query_thread, int *)                                                                         \
    X(Scatter, const void *, int, handle, void *, int, handle, int, handle)                        \
    X(Sendrecv, const void *, int, handle, int, int, void *, int, handle, int, int, handle,        \
      intptr_t)                                                                                    \
    X(Topo_test, handle, int *)                                                                    \
    X(Type_size_x, handle, int64_t *)                                                              \
    X(Win_get_group, handle, union returned *)

struct mpi {
    struct abi abi;
#define DECLARE(name, ...) int (*name)(__VA_ARGS__); /* NOLINT(bugprone-macro-parentheses) */
    OWN_FUNCTIONS(DECLARE)
#undef DECLARE
};

/* The definition that the program would have got without this library; NULL if there is none. */
void *mpi_find(const char *name);

/* Tells the ABI and finds the functions. It may precede MPI_Init. False for an unknown MPI. */
bool mpi_identify(struct mpi *mpi);

static inline handle handle_of(const struct mpi *mpi, word argument) {
    return mpi->abi.narrow ? (int32_t)argument.number : argument.number;
}

/* From an array of handles, or at index 0 from a place to which MPI returned one. */
static inline handle handle_at(const struct mpi *mpi, const void *array, size_t index) {
    return mpi->abi.narrow ? ((const int32_t *)array)[index] : ((const handle *)array)[index];
}

#endif
