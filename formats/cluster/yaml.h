/* The YAML cluster description of mapctl-cluster(5). */
#ifndef MAPCTL_FORMATS_CLUSTER_YAML_H
#define MAPCTL_FORMATS_CLUSTER_YAML_H

#include <stdio.h>

#include "formats/machine/description.h"

enum { CLUSTER_VERSION = 2 };

/* The hosts of several documents add up. Files of kinds are looked for beside in->path. */
int cluster_read(struct lines *in, struct description *out, struct error *err);

/* What reads back to the same machine, and needs no other file. */
int cluster_write(FILE *out, const struct machine *machine, struct error *err);

/* The first host as a document of one short line, which launchers pass on in one piece. Its
 * `path` may be empty. */
int cluster_write_line(FILE *out, const struct machine *machine, const char *path,
                       struct error *err);

const char *cluster_library_version(void);

#endif
