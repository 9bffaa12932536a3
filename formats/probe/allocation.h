/* The hosts that Slurm or PBS granted to the job around this process. */
#ifndef MAPCTL_FORMATS_PROBE_ALLOCATION_H
#define MAPCTL_FORMATS_PROBE_ALLOCATION_H

#include "core/machine/names.h"
#include "formats/machine/numbers.h"

/* {0} is no job. */
struct allocation {
    bool slurm;
    struct names hosts;         /* in order: +n3 is hosts.text[3] */
    struct numbers tasks, cpus; /* by host; either is empty if the scheduler does not tell */
};

/* Reads the environment. Call allocation_free() either way. */
int allocation_read(struct allocation *out, struct error *err);
void allocation_free(struct allocation *allocation);

/* The name by which the scheduler knows the host that this process runs on. */
struct own_name {
    char text[256];
};
struct own_name allocation_own_name(void);

#endif
