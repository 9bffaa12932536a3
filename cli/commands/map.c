#include <stdlib.h>

#include "cli/commands/commands.h"
#include "cli/commands/mapping.h"
#include "cli/console.h"
#include "cli/files/output.h"
#include "cli/launch/launch_files.h"

static const char *format_name(size_t index) {
    return placement_format_at(index) ? placement_format_at(index)->name : NULL;
}

static const struct option map_options[] = {
    {"format", OPTION_CHOICE, .help = "what to write", .choices = format_name},
    {"script", OPTION_FILE, "FILE", "also write the launch command: run 'sh FILE PROGRAM'",
     .use = WRITES_FILE},
    {0},
};

static void say_how_to_launch(const struct call *call, const struct placement_format *format,
                              const char *command) {
    if (command)
        say(call, "launch: %s PROGRAM", command);
    else
        say(call, "to launch, choose --format table, rankfile, slurm, hydra or cray");
    if (format->remark) say(call, "(%s)", format->remark);
}

static int run_map(const struct call *call, struct error *err) {
    const struct placement_format *format = placement_format_at(call_choice(call, "format"));
    const struct mapping_wishes wishes = {format->block_slots, .costs = format == &json_format};
    struct mapped mapped;
    char *command = NULL;
    int rc = call_map(call, wishes, &mapped, err);
    if (rc == 0) rc = launch_files_write(call, format, &mapped.mapping->placement, &command, err);
    if (rc == 0) {
        mapped_summarise(call, &mapped);
        say_how_to_launch(call, format, command);
    }
    free(command);
    mapped_free(&mapped);
    return rc;
}

const struct command map_command = {
    .name = "map",
    .operands = "[GRAPH]",
    .summary = "Place ranks on cores, and write the launcher's file",
    .example = "mapctl map traffic.graph --topology node.xml --nodes 4 --format rankfile -o job.rf",
    .options = {map_options, MAPPING_OPTIONS, output_options},
    .max_operands = 1,
    .run = run_map,
};
