/* METIS's recursive bisection, made safe to call. It runs in a child process: METIS prints,
 * replaces signal handlers, shares the C library's random state and may crash, and none of that
 * reaches the command. */
#ifndef MAPCTL_CLI_METIS_CHILD_H
#define MAPCTL_CLI_METIS_CHILD_H

#include "core/partition/partition.h"

/* A first cut, not a result: METIS may miss the balance, and leave clusters empty or in pieces. */
int metis_bisect(const struct partition_problem *problem, int32_t *part, struct error *err);

const char *metis_version(void);

#endif
