/* The table of placement formats. Each row is defined in a file of its own. */
#ifndef MAPCTL_FORMATS_LAUNCHER_FORMATS_H
#define MAPCTL_FORMATS_LAUNCHER_FORMATS_H

#include "formats/launcher/placement.h"

/* What the Slurm job around a launch asked for, where that would mislead srun. {0} is no job. */
struct srun_job {
    char unset[200];    /* the options of env(1) that remove the variables which srun inherits */
    bool binds_gpus;    /* each task would see only some of its host's GPUs */
    bool gpus_per_task; /* a host with fewer ranks would get fewer GPUs */
    int32_t groups;     /* of a heterogeneous job; else 0 */
};

/* The command that starts a job from a written file. */
struct launch {
    const struct placement *placement;
    const char *file; /* quoted for the shell */
    bool in_slurm;    /* srun is at hand */
    const struct notes *notes;
    bool wrapped; /* a result: `mapctl exec` must follow, to bind the ranks */
    struct srun_job job;
    bool lacks_slots;    /* a host has more ranks than its scheduler tells mpirun of */
    const char *program; /* the launcher, quoted; NULL for its usual name */
};

struct mapping;
struct lines;

/* All but `name` and `write` may be zero. */
struct placement_format {
    const char *name;
    const char *remark; /* on the launch command */
    bool needs_names;   /* cannot say +n0, +n1, ... */
    bool block_slots;   /* needs that constraint */
    /* Leaves write errors in the stream. Fails, if at all, before the first byte. */
    int (*write)(FILE *out, const struct placement *placement, struct error *err);
    /* Writes the launcher's part of the command, or refuses what the format cannot say. */
    int (*launch)(FILE *out, struct launch *launch, struct error *err);
    int (*read)(struct lines *in, struct mapping *mapping, struct error *err);
};

extern const struct placement_format table_format, list_format, json_format, tree_format,
    rankfile_format, slurm_format, hydra_format, cray_format;

int launch_table(FILE *out, struct launch *launch, struct error *err);

/* The launchers' parts of a command in which `mapctl exec` binds. `hosts` is a quoted file in the
 * slurm format, which is needed only where launch_lists_hosts(). mpirun's lacks the count of ranks.
 */
bool launch_lists_hosts(const struct launch *launch, bool by_srun);
void srun_unbound(FILE *out, const struct launch *launch, const char *hosts);
void mpirun_unbound(FILE *out, const struct launch *launch, const char *option, const char *hosts);

/* Hydra's, up to the count of ranks, for a quoted file in its own format. Refuses what Hydra cannot
 * read, and warns of what makes MPICH slow. */
int hydra_begin(FILE *out, const struct launch *launch, const char *hosts, struct error *err);

/* Open MPI's ranks wait busily, which on a shared core keeps the others from working. */
#define MPIRUN_YIELD " --mca mpi_yield_when_idle 1"

/* The index-th row, `table` first; NULL past the last. */
const struct placement_format *placement_format_at(size_t index);

/* For a format that has `launch`: calls it, after what all such formats have in common. */
int placement_launch(const struct placement_format *format, FILE *out, struct launch *launch,
                     struct error *err);

#endif
