/* mapctl-mpi. Only the first process prints, and all end with the same status. */
#include <string.h>

#include "cli/console.h"
#include "cli/files/clashes.h"
#include "cli/files/output.h"
#include "cli/options/help.h"
#include "mpi/partition/command.h"
#include "mpi/partition/slice.h"

static const struct command *const command = &spread_partition_command;

static int write_help(FILE *out, const void *context, struct error *err) {
    (void)context;
    (void)err;
    help_command(out, command);
    return 0;
}

static int write_version(FILE *out, const void *context, struct error *err) {
    (void)context;
    (void)err;
    int major, minor, patch;
    SCOTCH_version(&major, &minor, &patch);
    fprintf(out, "mapctl-mpi %s\nPT-Scotch %d.%d.%d\n", MAPCTL_VERSION, major, minor, patch);
    return 0;
}

static int print_once(output_writer *writer, struct error *err) {
    return world_agree(world_rank() == 0 ? output_write(NULL, writer, NULL, err) : 0, err);
}

static int run_command(char **arguments, struct error *err) {
    const bool first = world_rank() == 0;
    struct call call;
    int rc = world_agree(call_parse(command, arguments, &call, err), err);
    if (rc == 0 && call_has(&call, "help")) {
        rc = print_once(write_help, err);
    } else if (rc == 0) {
        if (first && !call_has(&call, "quiet")) call.notes.say = console_warn;
        rc = world_agree(first ? clashes_check(&call, err) : 0, err);
        if (rc == 0) rc = command->run(&call, err);
    }
    call_free(&call);
    return rc;
}

static int run(char **words, struct error *err) {
    const char *hint = "its one command is 'partition'; see 'mapctl-mpi --help'";
    if (!words[0]) return error_usage(err, hint, "no command");
    if (strcmp(words[0], command->name) == 0) return run_command(words + 1, err);
    if (strcmp(words[0], "--version") == 0) return print_once(write_version, err);
    if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
        strcmp(words[0], "help") == 0)
        return print_once(write_help, err);
    return error_usage(err, hint, "mapctl-mpi has no command '%s'", words[0]);
}

int main(int count, char **words) {
    setvbuf(stderr, NULL, _IOLBF, 0);
    /* MPI's own threads inherit this mask. A signal then cannot end the process through one of
     * them while output_write() holds it back to remove a temporary file. */
    sigset_t before;
    int provided;
    signals_hold(&before);
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    signals_release(&before);
    struct error err = {0};
    const int rc = run(words + 1, &err);
    if (rc < 0 && world_rank() == 0) console_error(&err);
    MPI_Barrier(MPI_COMM_WORLD); /* a launcher may end the job as soon as one process has failed */
    MPI_Finalize();
    if (rc == 0) return 0;
    return err.usage ? 2 : 1;
}
