/* The calls that begin, pause and end the library's work in a rank. */
#include <stdlib.h>
#include <string.h>

#include "mpi/preload/recorder.h"
#include "mpi/preload/report.h"
#include "mpi/preload/shapes.h"

/* A job that MPI_Comm_spawn started has ranks of its own, which are not the launch's. */
static bool was_spawned(const struct mpi *mpi) {
    union returned parent;
    return mpi->Comm_get_parent(&parent) == SUCCESS &&
           handle_at(mpi, &parent, 0) != mpi->abi.comm_null;
}

/* It crashes on some calls, and is there only for ranks that the library does not reach. */
static void stop_monitoring(void) {
    if (getenv(RECORD_FALLBACK_VARIABLE)) setenv(MONITORING_VARIABLE, "0", 1);
}

/* A session may come before MPI_Init, and Open MPI reads its settings at whichever is first. */
static int init_session(struct call *call) {
    if (!call->state->known) stop_monitoring();
    return call_pass(call);
}

static int init(struct call *call) {
    struct preload *state = call->state;
    const struct mpi *mpi = call->mpi;
    const char *folder = getenv(RECORD_FOLDER_VARIABLE), *reorder = getenv(REORDER_VARIABLE);
    if (call->nested || state->known || (!folder && !reorder)) return call_pass(call);
    if (!mpi_identify(&state->mpi)) {
        report_say("this MPI has none of the ABIs of MPICH, Open MPI and MPI 5: it is left alone");
        return call_pass(call);
    }
    state->known = true;
    state->reorderer.on = reorder != NULL;
    state->reorderer.quiet = reorder && strcmp(reorder, "quiet") == 0;
    if (folder) recorder_prepare(&state->recorder, folder);
    stop_monitoring();

    const int rc = call_pass(call);
    if (rc != SUCCESS) return rc;
    mpi->Comm_rank(mpi->abi.comm_world, &state->rank);
    mpi->Comm_size(mpi->abi.comm_world, &state->size);
    int threads = mpi->abi.thread_multiple;
    mpi->Query_thread(&threads);
    if (folder && !was_spawned(mpi)) recorder_start(state, threads == mpi->abi.thread_multiple);
    return rc;
}

static int finalize(struct call *call) {
    struct preload *state = call->state;
    struct reorderer *reorderer = &state->reorderer;
    recorder_finish(state);
    if (reorderer->on && !reorderer->quiet && state->rank == 0 && reorderer->requests == 0)
        report_say("nothing was reordered: rank 0 made no topology with reorder = 1");
    reorderer->on = false;
    return call_pass(call);
}

static int abort_job(struct call *call) {
    enum { COMM, CODE };
    if (atomic_exchange(&call->state->recorder.on, false))
        report_event(call->state, "aborted", int_argument(call, CODE));
    return call_pass(call);
}

/* The standard's levels: 0 switches profiling off, 1 on, and 2 asks to flush buffers. */
static int pcontrol(struct call *call) {
    const int level = int_argument(call, 0);
    if (!call->nested && call->state->recorder.on && (level == 0 || level == 1))
        recorder_pause(&call->state->recorder, level == 0);
    return call_pass(call);
}

const struct shape init_shape = {.replace = init};
const struct shape session_init_shape = {.replace = init_session};
const struct shape finalize_shape = {.replace = finalize};
const struct shape abort_shape = {.replace = abort_job};
const struct shape pcontrol_shape = {.replace = pcontrol};
