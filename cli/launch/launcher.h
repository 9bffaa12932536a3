/* Which launcher is at hand. */
#ifndef MAPCTL_CLI_LAUNCH_LAUNCHER_H
#define MAPCTL_CLI_LAUNCH_LAUNCHER_H

#include <limits.h>

#include "core/base/error.h"

enum launcher_kind {
    LAUNCHER_SRUN,
    LAUNCHER_OPEN_MPI,
    LAUNCHER_HYDRA,
    LAUNCHER_INTEL,
    LAUNCHER_FLUX,
    LAUNCHER_TORCHRUN,
};

struct launcher {
    enum launcher_kind kind;
    char program[PATH_MAX]; /* a name on the PATH, or a path */
};

/* `name` is a program or a launcher's family, such as "openmpi". NULL is the scheduler's launcher,
 * or else mpirun. */
int launcher_find(const char *name, struct launcher *out, struct error *err);

/* Whether a program bears a launcher's name. */
bool is_launcher(const char *program);

#endif
