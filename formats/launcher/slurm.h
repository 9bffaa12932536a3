/* What the formats that launch with srun share. */
#ifndef MAPCTL_FORMATS_LAUNCHER_SLURM_H
#define MAPCTL_FORMATS_LAUNCHER_SLURM_H

#include "formats/launcher/formats.h"

/* "srun -n N", for a step that may use all of the job's CPUs and GPUs. */
void srun_begin(FILE *out, const struct launch *launch);

/* The options of that which give every task all the GPUs that the job has on its host. */
void srun_keep_gpus(FILE *out, const struct launch *launch);

/* srun takes one list of CPUs for all hosts, indexed by a task's number on its host. With task t
 * in the binding of rank t, writes that option and returns 1, or returns 0 if no one list serves.
 */
int srun_bind(FILE *out, const struct placement *placement, struct error *err);

#endif
