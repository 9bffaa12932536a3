/* What the Slurm job around this process asked for. */
#ifndef MAPCTL_CLI_LAUNCH_SLURM_JOB_H
#define MAPCTL_CLI_LAUNCH_SLURM_JOB_H

#include "formats/launcher/formats.h"

/* For a step that will use the GPUs, or that leaves them to Slurm. */
struct srun_job slurm_job_read(bool gpus);

/* Where the job asked for GPUs by task or in all, a step may get fewer than the job has. Then fills
 * in how many each host has, and else leaves the counts alone. */
int slurm_count_floating_gpus(const struct names *hosts, int32_t *counts, struct error *err);

/* The command for one unbound task on each of these hosts, with `gpus` GPUs if that is not 0. */
void srun_on_hosts(FILE *out, const struct srun_job *job, const char *const *names, int32_t count,
                   int32_t gpus);

#endif
