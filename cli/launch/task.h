/* What a launcher tells the process that it has started. */
#ifndef MAPCTL_CLI_LAUNCH_TASK_H
#define MAPCTL_CLI_LAUNCH_TASK_H

#include <stdint.h>

#include "formats/probe/allocation.h"

struct task {
    int64_t rank, size; /* the latter is 0 if unknown */
    const char *rank_variable, *size_variable;
    bool by_torchrun;   /* or by what sets the same variables */
    int64_t local_rank; /* only then */
};

/* `rank_variable` may be NULL for the innermost launcher's. Fails if that cannot be told. */
int task_find(const char *rank_variable, struct task *task, struct error *err);

/* The name by which the launcher knows this host. */
struct own_name task_host_name(void);

/* Fails unless this process runs on that host of a mapping. */
int task_check_host(const struct task *task, const char *host, struct error *err);

#endif
