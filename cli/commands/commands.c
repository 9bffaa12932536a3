#include "cli/commands/commands.h"

/* clang-format off */
static const struct command *const commands[] = {
    &launch_command,
    &map_command,
    &eval_command,
    &partition_command,
    &topology_command,
    &pattern_command,
    &record_command,
    &reorder_command,
    &convert_command,
    &exec_command,
    &completion_command,
    NULL,
};
/* clang-format on */

const struct command *command_at(size_t index) {
    return commands[index];
}
