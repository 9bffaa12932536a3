/* The OpenMP variables of a rank. */
#ifndef MAPCTL_CLI_LAUNCH_OPENMP_H
#define MAPCTL_CLI_LAUNCH_OPENMP_H

#include "cli/launch/task.h"
#include "formats/machine/numbers.h"

/* Sets those that are not set yet, for a program on so many cores with these CPUs. */
int openmp_set(const struct task *task, const char *program, int32_t cores,
               const struct numbers *cpus, struct error *err);

#endif
