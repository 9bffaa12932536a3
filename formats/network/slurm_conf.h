/* The syntax of Slurm's configuration files: lines of Key=value, comments, continued lines and
 * Include. */
#ifndef MAPCTL_FORMATS_NETWORK_SLURM_CONF_H
#define MAPCTL_FORMATS_NETWORK_SLURM_CONF_H

#include "formats/text/lines.h"

/* Its errors need name no file. */
typedef int conf_line_reader(void *context, struct span line, struct error *err);

/* Calls `reader` for each line that is not empty, those of included files too. These are looked for
 * beside the file; `cluster`, which may be NULL, stands in for %c in their names. */
int conf_read(struct lines *in, const char *cluster, conf_line_reader *reader, void *context,
              struct error *err);

/* Takes the next pair off a line; false at its end. A word without '=' has a value of {0}. */
bool conf_pair(struct span *rest, struct span *key, struct span *value);

#endif
