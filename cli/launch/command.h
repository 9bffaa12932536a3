/* The command by which `run` starts a job. */
#ifndef MAPCTL_CLI_LAUNCH_COMMAND_H
#define MAPCTL_CLI_LAUNCH_COMMAND_H

#include "cli/launch/launcher.h"
#include "cli/launch/parts.h"
#include "cli/options/options.h"
#include "formats/launcher/placement.h"

struct job {
    const struct call *call; /* with --launcher-option, and the options for `exec` */
    const struct launcher *launcher;
    const struct job_parts *parts;
};

/* Writes the table and the launcher's files under names that begin with `stem`, and to `out` a
 * command for sh, in which every rank is bound by `mapctl exec`. */
int command_write_bound(FILE *out, const struct job *job, const struct placement *placement,
                        const char *stem, struct error *err);

void command_remove_files(const char *stem);

/* Whether the launcher can start the job with no help, and the command that lets it. */
bool command_can_be_plain(const struct job *job);
void command_write_plain(FILE *out, const struct job *job, int32_t ranks);

#endif
