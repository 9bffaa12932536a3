/* Calls of functions that this MPI lacks.
 *
 * A program may ask the dynamic linker whether there is an MPI_Send_c, as mpi4py does, and it then
 * finds ours. Such a call is served as the program would have served it: by MPI_Send, if the counts
 * fit an int. Anything else that is missing returns an error. */
#include <string.h>

#include "core/base/memory.h"
#include "mpi/preload/peers.h"

static bool fits_int(int64_t count) {
    return count >= INT_MIN && count <= INT_MAX;
}

/* The index of the argument that has this letter. */
static int find_argument(const struct call *call, char letter) {
    return (int)strcspn(call->function->shape->counts, (char[]){letter, '\0'});
}

static int array_length(const struct call *call, char letter) {
    const struct mpi *mpi = call->mpi;
    const handle comm = handle_argument(call, find_argument(call, 'c'));
    if (letter == 'I') return topology_degrees(mpi, comm).in;
    if (letter == 'O') return topology_degrees(mpi, comm).out;
    int inter = 0, rank = 0, length = 0;
    mpi->Comm_test_inter(comm, &inter);
    mpi->Comm_rank(comm, &rank);
    if (letter == 'R' &&
        int_argument(call, find_argument(call, 'r')) != (inter ? mpi->abi.root : rank))
        return 0;
    (inter && letter != 'G' ? mpi->Comm_remote_size : mpi->Comm_size)(comm, &length);
    return length;
}

/* Replaces the array at `index` by one of ints, which is also put in *copy for free(). */
static bool narrow_array(const struct call *call, int index, word *arguments, int **copy) {
    const char letter = call->function->shape->counts[index];
    const int64_t *wide = arguments[index].pointer;
    const bool ignored = letter == 'P' && index < 3 && is_in_place(call, 0);
    if (!wide || ignored) return true;
    const int length = array_length(call, letter);
    arguments[index].pointer = *copy = array_new(length, sizeof **copy);
    for (int i = 0; *copy && i < length; i++) {
        if (!fits_int(wide[i])) return false;
        (*copy)[i] = (int)wide[i];
    }
    return *copy != NULL;
}

int call_narrowed(const struct call *call) {
    const struct function *function = call->function;
    word arguments[MOST_ARGUMENTS];
    memcpy(arguments, call->argument, sizeof arguments);
    int *copies[MOST_ARGUMENTS] = {0};
    bool fits = call->plain != NULL;
    for (int i = 0; fits && function->shape->counts[i]; i++) {
        const char letter = function->shape->counts[i];
        if (letter == 'n') fits = fits_int(arguments[i].number);
        if (strchr("PRGIO", letter))
            fits = call->state->known && narrow_array(call, i, arguments, &copies[i]);
    }
    const int rc = fits ? call_with(call->plain, arguments) : SOME_ERROR;
    /* MPI may read a request's arrays until it completes, which is not watched: they stay. */
    const bool has_request = fits && find_argument(call, 'c') < function->arity - 1;
    for (int i = 0; i < MOST_ARGUMENTS && !has_request; i++) free(copies[i]);
    return rc; /* NOLINT(clang-analyzer-unix.Malloc) */
}
