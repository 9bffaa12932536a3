/* Runs another program as if it had been started in mapctl's place. */
#ifndef MAPCTL_CLI_LAUNCH_JOB_H
#define MAPCTL_CLI_LAUNCH_JOB_H

#include <limits.h>

#include "core/base/error.h"

/* Waits for `program`, which shares the streams and the environment, and passes signals on to it.
 * Fills *status as waitpid() does. Returns 0, or the errno that kept it from starting. */
int job_run(char *const *program, int *status);

/* The same, and sets *signalled if a signal came: a job may catch one and still end well. */
int job_watch(char *const *program, int *status, bool *signalled);

/* The exit status of a job. If a signal ended it, the same signal now ends mapctl. */
int job_exit_status(int status);

/* Finds the file that a shell would run for this name. */
bool program_find(const char *name, char path[PATH_MAX]);

#endif
