/* From what the user says and what the scheduler grants to the job's machine. */
#ifndef MAPCTL_FORMATS_PROBE_LOAD_H
#define MAPCTL_FORMATS_PROBE_LOAD_H

#include "core/machine/machine.h"

/* The options of the same names in mapctl-topology(1); NULL or 0 where they are not given. */
struct machine_request {
    const char *topology, *hierarchy, *hosts, *network, *distances;
    const struct host_kind *host; /* in place of `topology` */
    int32_t nodes;
    bool find_gpus;   /* on this host; a file's are always read */
    bool outside_job; /* pass over the allocation */
};

/* Leaves nothing to free after a failure. */
int machine_load(const struct machine_request *request, const struct notes *notes,
                 struct machine *out, struct error *err);

#endif
