/* mapctl reorder: becomes a launch whose ranks honour reorder = 1. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/record/launch.h"
#include "formats/recording/protocol.h"

static int run(const struct call *call, struct error *err) {
    char library[PATH_MAX];
    if (preload_find(library, err) < 0) return -1;
    if (setenv(REORDER_VARIABLE, call_has(call, "quiet") ? "quiet" : "tell", 1) < 0)
        return error_memory(err);
    struct launch launch = {0};
    int rc = launch_copy(&launch, call->program, err);
    if (rc == 0) rc = launch_preload(&launch, library, &call->notes, err);
    if (rc == 0) {
        execvp(launch.words[0], launch.words);
        rc = launch_not_started(launch.words[0], errno, err);
    }
    launch_free(&launch);
    return rc;
}

const struct command reorder_command = {
    .name = "reorder",
    .operands = "-- LAUNCH...",
    .summary = "Run an MPI job so that reorder = 1 in its topologies is honoured",
    .example = "mapctl reorder -- mpirun -np 64 ./app",
    .takes_program = true,
    .run = run,
};
