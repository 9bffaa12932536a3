/* The table of commands. Each row is defined in its cmd_NAME.c. */
#ifndef MAPCTL_CLI_COMMANDS_COMMANDS_H
#define MAPCTL_CLI_COMMANDS_COMMANDS_H

#include "cli/options/options.h"

extern const struct command completion_command;
extern const struct command convert_command;
extern const struct command eval_command;
extern const struct command exec_command;
extern const struct command launch_command, map_command;
extern const struct command partition_command;
extern const struct command pattern_command;
extern const struct command record_command;
extern const struct command reorder_command;
extern const struct command topology_command;

/* NULL past the last. */
const struct command *command_at(size_t index);

#endif
