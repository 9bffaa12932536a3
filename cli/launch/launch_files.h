/* Writes a placement with all that its launch needs: the table for `mapctl exec`, the command and
 * a script that runs it. */
#ifndef MAPCTL_CLI_LAUNCH_LAUNCH_FILES_H
#define MAPCTL_CLI_LAUNCH_LAUNCH_FILES_H

#include "cli/options/options.h"
#include "formats/launcher/formats.h"

/* A launch in the job around this process, with no file yet. */
struct launch launch_from_here(const struct placement *placement, const struct notes *notes);

/* Follows --output and --script. *command is the command up to the program, for free(); it stays
 * NULL for a format that no launcher reads. */
int launch_files_write(const struct call *call, const struct placement_format *format,
                       const struct placement *placement, char **command, struct error *err);

#endif
