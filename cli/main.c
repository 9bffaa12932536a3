#include <jansson.h>
#include <string.h>
#include <zlib.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/files/clashes.h"
#include "cli/files/output.h"
#include "cli/metis/child.h"
#include "cli/options/help.h"
#include "formats/cluster/yaml.h"
#include "formats/machine/hwloc.h"

static const char *command_name(size_t index) {
    return command_at(index) ? command_at(index)->name : NULL;
}

static int write_help(FILE *out, const void *command, struct error *err) {
    (void)err;
    if (command)
        help_command(out, command);
    else
        help_overview(out);
    return 0;
}

static int write_version(FILE *out, const void *context, struct error *err) {
    (void)context;
    (void)err;
    fprintf(out, "mapctl %s\nMETIS %s\nhwloc %s\nlibyaml %s\njansson %s\nzlib %s\n", MAPCTL_VERSION,
            metis_version(), host_library_version(), cluster_library_version(),
            jansson_version_str(), zlibVersion());
    return 0;
}

static int run_command(const struct command *command, char **arguments, struct error *err) {
    struct call call;
    int status = call_parse(command, arguments, &call, err);
    if (status == 0) {
        if (!call_has(&call, "quiet")) call.notes.say = console_warn;
        if (call_has(&call, "help"))
            status = output_write(NULL, write_help, command, err);
        else
            status = clashes_check(&call, err) < 0 ? -1 : command->run(&call, err);
    }
    call_free(&call);
    return status;
}

static int run(char **words, struct error *err) {
    if (strcmp(words[0], "--version") == 0 || strcmp(words[0], "version") == 0)
        return output_write(NULL, write_version, NULL, err);
    const bool help = strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 ||
                      strcmp(words[0], "-h") == 0;
    if (help && !words[1]) return output_write(NULL, write_help, NULL, err);
    if (words[help][0] == '-')
        return error_usage(err, "options follow the command; only --help and --version stand alone",
                           "unknown option '%s'", words[help]);
    const int index = name_find(command_name, words[help], "command", err);
    if (index < 0) return -1;
    if (help) return output_write(NULL, write_help, command_at(index), err);
    return run_command(command_at(index), words + 1, err);
}

int main(int count, char **words) {
    /* Whole lines, so that those of the commands in a pipeline do not mix. */
    setvbuf(stderr, NULL, _IOLBF, 0);
    if (count < 2) {
        help_overview(stderr);
        return 2;
    }
    struct error err = {0};
    const int status = run(words + 1, &err);
    if (status >= 0) return status;
    console_error(&err);
    return err.usage ? 2 : 1;
}
