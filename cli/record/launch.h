/* The command that starts an MPI job, with what it must hand on to the ranks. It is changed through
 * the environment, which passes any wrapper script, and only where that is overridden in its words.
 */
#ifndef MAPCTL_CLI_RECORD_LAUNCH_H
#define MAPCTL_CLI_RECORD_LAUNCH_H

#include <limits.h>

#include "cli/options/options.h"

/* Owns its words; {0} may be freed. */
struct launch {
    char **words; /* ended by NULL */
};

int launch_copy(struct launch *launch, char *const *words, struct error *err);
void launch_free(struct launch *launch);

/* Has Open MPI's monitoring write to the folder. */
int launch_monitor(struct launch *launch, const char *folder, struct error *err);

/* The path of the library for the ranks, beside this program or in lib/mapctl. */
int preload_find(char path[PATH_MAX], struct error *err);

/* Has the ranks on every host load the library. Its variables must be set before. */
int launch_preload(struct launch *launch, const char *library, const struct notes *notes,
                   struct error *err);

/* Prints the error for an errno from starting the launch, and returns a shell's status for it. */
int launch_not_started(const char *program, int failure, struct error *err);

#endif
