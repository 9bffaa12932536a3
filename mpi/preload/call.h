/* A call of an MPI function, on its way from the program to the real library. */
#ifndef MAPCTL_MPI_PRELOAD_CALL_H
#define MAPCTL_MPI_PRELOAD_CALL_H

#include "mpi/preload/abi.h"

enum { MOST_ARGUMENTS = 13 }; /* MPI_Rget_accumulate has them */

/* A function takes no notice of arguments beyond its own. */
typedef int any_function(word, word, word, word, word, word, word, word, word, word, word, word,
                         word);

struct call;

/* What functions share whose first arguments are alike, such as MPI_Bcast and MPI_Ibcast_c. */
struct shape {
    /* After a call that succeeded, with the recorder locked. May be NULL. */
    void (*count)(struct call *call);
    /* For the large-count form, a letter for each argument up to the last that matters:
     *   n  a count       c  the communicator      -  anything else
     * and for arrays of counts or displacements, by what they have an element for:
     *   P  each peer     R  each peer, at the root alone     G  each member of the own group
     *   I  each neighbour that sends to this rank            O  each that it sends to
     *   r  is the root's rank */
    const char *counts;
    /* Or NULL. Takes the place of all else, and passes the call on by itself. */
    int (*replace)(struct call *call);
    bool untimed; /* its time depends on files or processes, not on where the ranks are */
};

enum form { PLAIN = 0, LARGE = 1, PERSISTENT = 2 }; /* the flags of a function */

struct function {
    const char *name; /* with the P of the profiling interface */
    const struct shape *shape;
    int arity, form;
};

struct call {
    const struct function *function;
    any_function *real;  /* NULL if this MPI lacks the function */
    any_function *plain; /* then, if it has that, the form with counts of type int */
    const word *argument;
    struct preload *state;
    const struct mpi *mpi; /* the state's */
    bool nested;           /* made during another call: by MPI itself, a tool or a callback */
    struct plan *plan;     /* of the persistent request that is being made, or NULL */
};

static inline int call_with(any_function *function, const word *a) {
    return function(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
                    a[12]);
}

/* For a function that this MPI lacks. It is in narrow.c. */
int call_narrowed(const struct call *call);

static inline int call_pass(const struct call *call) {
    return call->real ? call_with(call->real, call->argument) : call_narrowed(call);
}

/* Each takes the argument at an index. */
static inline int int_argument(const struct call *call, int index) {
    return (int)call->argument[index].number;
}

static inline handle handle_argument(const struct call *call, int index) {
    return handle_of(call->mpi, call->argument[index]);
}

static inline int64_t count_argument(const struct call *call, int index) {
    return call->function->form & LARGE ? call->argument[index].number : int_argument(call, index);
}

static inline int64_t count_element(const struct call *call, int index, int element) {
    const void *array = call->argument[index].pointer;
    if (call->function->form & LARGE) return ((const int64_t *)array)[element];
    return ((const int *)array)[element];
}

static inline bool is_in_place(const struct call *call, int index) {
    return call->argument[index].number == call->mpi->abi.in_place;
}

/* Without items, the type may be a null handle. */
static inline int64_t bytes_of(const struct call *call, int64_t count, handle type) {
    int64_t size = 0;
    if (count > 0) call->mpi->Type_size_x(type, &size);
    return count * size;
}

/* Of the count at `index` and the type that follows it. */
static inline int64_t bytes_argument(const struct call *call, int index) {
    return bytes_of(call, count_argument(call, index), handle_argument(call, index + 1));
}

#endif
