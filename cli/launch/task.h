/* What a launcher tells the process that it has started. */
#ifndef MAPCTL_CLI_LAUNCH_TASK_H
#define MAPCTL_CLI_LAUNCH_TASK_H

#include <stdint.h>

#include "core/base/error.h"

struct task {
    int64_t rank, size; /* the latter is 0 if unknown */
    const char *rank_variable, *size_variable;
};

/* `rank_variable` may be NULL: the launchers' own are then tried, the likely innermost first. */
int task_find(const char *rank_variable, struct task *task, struct error *err);

/* Fails unless this process runs on that host of a mapping. */
int task_check_host(const struct task *task, const char *host, struct error *err);

#endif
