/* Files with a cluster on each line: for a graph's vertices, and for a mesh's nodes. */
#ifndef MAPCTL_CLI_FILES_PARTS_FILE_H
#define MAPCTL_CLI_FILES_PARTS_FILE_H

#include "cli/options/options.h"

extern const struct option node_parts_options[]; /* --node-parts */

/* Whether the path, which may be NULL, ends in .npy. */
bool names_array(const char *path);

struct parts_file {
    const char *path; /* gets an array if it names one, else text */
    const int32_t *part;
    int32_t n;
    /* Or NULL. Runs when the file is written but not yet in place, which it is only if this works.
     */
    int (*then)(void *context, struct error *err);
    void *context;
};
int parts_file_write(const struct parts_file *file, struct error *err);

#endif
