/* Distances that replace a machine's defaults: 100:10:1, or host=100,package=10. */
#ifndef MAPCTL_FORMATS_MACHINE_DISTANCES_H
#define MAPCTL_FORMATS_MACHINE_DISTANCES_H

#include "core/machine/tree.h"
#include "formats/text/text.h"

/* {0} changes nothing. Errors name no file. */
struct distances {
    int count;
    bool named;            /* else there is one for each level, top first */
    int level[MAX_LEVELS]; /* level ids, if named */
    double value[MAX_LEVELS];
};

/* `level` is NULL in a list without names. */
int distances_add(struct distances *distances, const char *level, struct span value,
                  struct error *err);

int distances_parse(const char *text, struct distances *out, struct error *err);

/* A level that is not named keeps its distance, as far as its named neighbours allow. A named
 * level that the tree lacks is passed over, so that one list serves any allocation. */
int distances_apply(const struct distances *distances, struct tree *tree, const struct notes *notes,
                    struct error *err);

#endif
