/* The batch job around a command: what only a program can tell of it, and whether a graph is its
 * own. */
#ifndef MAPCTL_CLI_OPTIONS_JOB_H
#define MAPCTL_CLI_OPTIONS_JOB_H

#include "cli/options/options.h"
#include "core/machine/machine.h"
#include "core/place/constraints.h"

/* The hostlist of the enclosing Flux job or instance, for free(); NULL if `flux` does not tell. */
char *flux_hosts(void);

/* Warns where the job's tasks or CPUs per task disagree with the ranks, and lifts a limit on the
 * hosts' ranks that a PBS node file only seems to set. */
int call_fit_job(const struct call *call, int32_t ranks, const struct constraints *constraints,
                 struct machine *machine, struct error *err);

#endif
