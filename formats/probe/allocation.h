/* The hosts that a scheduler granted to the job around this process. */
#ifndef MAPCTL_FORMATS_PROBE_ALLOCATION_H
#define MAPCTL_FORMATS_PROBE_ALLOCATION_H

#include "core/machine/names.h"
#include "formats/text/text.h"

enum scheduler { SCHEDULER_NONE, SCHEDULER_SLURM, SCHEDULER_PBS, SCHEDULER_LSF, SCHEDULER_FLUX };

/* What the job has of one host. A count is 0 where the scheduler does not tell. */
struct grant {
    int32_t tasks, cpus;
    int32_t group;  /* the first component of a heterogeneous Slurm job that has the host */
    int64_t memory; /* bytes */
};

/* {0} is no job. */
struct allocation {
    enum scheduler scheduler;
    struct names hosts;   /* in order: +n3 is hosts.text[3] */
    struct grant *grants; /* by host */
    size_t capacity;
    int32_t groups;     /* the components of a heterogeneous Slurm job; else 0 */
    int32_t tasks;      /* that the job asked for in all; 0 if it did not say */
    const char *unread; /* a variable that shows a job whose hosts are not known; or NULL */
};

/* Reads the variables of Slurm, PBS or LSF. Call allocation_free() either way. */
int allocation_read(struct allocation *out, struct error *err);

/* Flux has no such variables: `hosts` is the hostlist that its command printed. */
bool allocation_is_flux(void);
int allocation_of_flux(const char *hosts, struct allocation *out, struct error *err);

void allocation_free(struct allocation *allocation);

/* All zero for a host that is not the job's. `name` may be NULL. */
struct grant allocation_grant(const struct allocation *job, const char *name);

/* Whether it is a PBS job whose node file has one line for each host. Many sites write it so
 * however many tasks a host may run. */
bool allocation_lists_hosts_only(const struct allocation *job);

/* The name by which the scheduler knows the host that this process runs on. */
struct own_name {
    char text[256];
};
struct own_name allocation_own_name(void);

#endif
