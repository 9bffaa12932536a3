/* From what the user says and what the scheduler grants to the job's machine. */
#ifndef MAPCTL_FORMATS_PROBE_LOAD_H
#define MAPCTL_FORMATS_PROBE_LOAD_H

#include "formats/machine/description.h"
#include "formats/network/network.h"
#include "formats/probe/allocation.h"

/* The options of the same names in mapctl-topology(1); NULL or 0 where they are not given. */
struct machine_request {
    const char *topology, *hierarchy, *hosts, *network, *distances, *keep_free;
    const struct host_kind *host; /* in place of `topology` */
    struct lines *cluster;        /* likewise: a YAML cluster */
    struct network_options links;
    int32_t nodes;
    bool find_gpus;      /* on this host; a file's are always read */
    bool outside_job;    /* pass over the allocation */
    bool by_environment; /* follow hwloc's variables, and keep to the GPUs that are granted */

    /* These run other programs, and may be NULL. */

    /* The hostlist of the enclosing Flux job, for free(); NULL if it cannot be had. */
    char *(*flux_hosts)(void);
    /* Called at most once, if the job's variables leave a doubt: asks the job's hosts to describe
     * themselves, with their GPUs if `gpus`. Returns 1 with their answers in *out, 0 if they cannot
     * be asked, or -1. *out starts as {0}, and the caller frees it. */
    int (*gather)(void *context, const struct allocation *job, bool gpus, struct description *out,
                  struct error *err);
    void *gather_context;
};

/* Leaves nothing to free after a failure. */
int machine_load(const struct machine_request *request, const struct notes *notes,
                 struct machine *out, struct error *err);

#endif
