/* Which cores of a host a job has. Schedulers tell how many CPUs they grant, but not which. */
#ifndef MAPCTL_FORMATS_PROBE_GRANT_H
#define MAPCTL_FORMATS_PROBE_GRANT_H

#include "core/machine/machine.h"
#include "formats/machine/numbers.h"
#include "formats/probe/allocation.h"

/* What a grant suggests that Slurm's CPUs are. A site counts all its hosts alike, so the last of
 * these that any host suggests holds for all. */
enum cpu_unit { UNIT_UNCLEAR, UNIT_CORES, UNIT_THREADS };

/* `keep_free` has the sorted OS numbers of CPUs whose cores take no rank, here and below. */
enum cpu_unit grant_unit(const struct host_kind *kind, struct grant grant,
                         const struct numbers *keep_free);

/* Ordered by how much a wrong guess would hurt. */
enum guess {
    GUESS_NONE,
    GUESS_ANY_CORE,    /* the job has fewer slots than the host has cores */
    GUESS_UNCONFINED,  /* the host has answered with more cores than the job has CPUs */
    GUESS_ALL_CORES,   /* its CPUs are all the usable cores, unless they are hardware threads */
    GUESS_FIRST_CORES, /* some cores are left out */
};

/* Each adds a kind to the machine, and returns its index or -1. */

/* The host's first cores, as many as the grant pays for. Cores to keep free are not paid for, as
 * a site that reserves cores leaves them out of its grants. */
int32_t grant_add_guessed(struct machine *machine, const struct host_kind *kind, struct grant grant,
                          enum cpu_unit unit, const struct numbers *keep_free, enum guess *guess,
                          struct error *err);

/* The host as it has described itself from inside the job: `real`. If the user has described it
 * too, that is cut to the real CPUs and GPUs; else `described` is NULL. */
int32_t grant_add_real(struct machine *machine, const struct host_kind *described,
                       const struct host_kind *real, struct grant grant,
                       const struct numbers *keep_free, struct error *err);

/* How many of those CPUs the machine has. */
int32_t cpus_present(const struct machine *machine, const struct numbers *cpus);

#endif
