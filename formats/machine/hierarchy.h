/* Regular machines, given by the arity of each level: 32:2:16, or a Scotch tleaf file. */
#ifndef MAPCTL_FORMATS_MACHINE_HIERARCHY_H
#define MAPCTL_FORMATS_MACHINE_HIERARCHY_H

#include "formats/machine/description.h"

/* Starts as {.cores = 1}. */
struct hierarchy {
    int depth;
    int32_t arity[MAX_LEVELS], cores;
    const bool *present; /* by core; NULL when all are */
};

/* Adds a level below the others. */
int hierarchy_add(struct hierarchy *hierarchy, int64_t arity, struct error *err);

int hierarchy_parse(const char *text, struct hierarchy *out, struct error *err);

/* The hosts are the highest level that has `hosts` groups, else the top level; a single level is
 * one host. If `distances` holds one for each level, idle ones too, it gets their names. */
int hierarchy_describe(const struct hierarchy *hierarchy, int32_t hosts,
                       struct distances *distances, struct description *out, struct error *err);

#endif
