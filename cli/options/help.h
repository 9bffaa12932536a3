/* --help, from the tables of commands and options. */
#ifndef MAPCTL_CLI_OPTIONS_HELP_H
#define MAPCTL_CLI_OPTIONS_HELP_H

#include <stdio.h>

#include "cli/options/options.h"

void help_overview(FILE *out);
void help_command(FILE *out, const struct command *command);

#endif
