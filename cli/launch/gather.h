/* Asks a job's hosts, through its launcher, which CPUs and GPUs they really grant. */
#ifndef MAPCTL_CLI_LAUNCH_GATHER_H
#define MAPCTL_CLI_LAUNCH_GATHER_H

#include "formats/probe/load.h"

/* Lets machine_load() ask the hosts, and look at the environment of this one. It also spares this
 * process hwloc's slow plugins, through a variable. */
void gather_allow(struct machine_request *request, const struct notes *notes);

/* Takes that variable back, before a job inherits it. */
void gather_end(void);

#endif
