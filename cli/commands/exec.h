#ifndef MAPCTL_CLI_COMMANDS_EXEC_H
#define MAPCTL_CLI_COMMANDS_EXEC_H

#include "cli/options/options.h"

/* The options of `exec` that `run` takes too, and passes on. */
extern const struct option rank_options[];

#endif
