/* The table of placement formats. Each row is defined in a file of its own. */
#ifndef MAPCTL_FORMATS_LAUNCHER_FORMATS_H
#define MAPCTL_FORMATS_LAUNCHER_FORMATS_H

#include "formats/launcher/placement.h"

/* The command that starts a job from a written file. */
struct launch {
    const struct placement *placement;
    const char *file; /* quoted for the shell */
    bool in_slurm;    /* srun is at hand */
    const struct notes *notes;
    bool wrapped; /* a result: `mapctl exec` must follow, to bind the ranks */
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

/* The index-th row, `table` first; NULL past the last. */
const struct placement_format *placement_format_at(size_t index);

/* For a format that has `launch`: calls it, after what all such formats have in common. */
int placement_launch(const struct placement_format *format, FILE *out, struct launch *launch,
                     struct error *err);

#endif
