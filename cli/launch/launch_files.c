#include "cli/launch/launch_files.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/files/clashes.h"
#include "cli/files/output.h"
#include "cli/launch/memory_file.h"
#include "cli/launch/shell.h"
#include "cli/launch/slurm_job.h"
#include "formats/probe/allocation.h"

#define TABLE_SUFFIX ".map"

struct files {
    const struct call *call;
    const struct placement_format *format;
    const struct placement *placement;
    char path[PATH_MAX]; /* of the output; empty unless it is a regular file */
    bool with_table;     /* the command names a table beside it */
    char *command;
};

/* Also finds the file that the shell has redirected stdout to, unless it holds other output. */
static void find_path(const char *output, char path[PATH_MAX]) {
    if (!output || strcmp(output, "-") == 0) output = "/dev/stdout";
    struct stat status;
    const bool exists = stat(output, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) return;
    if (!exists || (strncmp(output, "/dev/", 5) != 0 && strncmp(output, "/proc/", 6) != 0))
        snprintf(path, PATH_MAX, "%s%s", output[0] == '-' ? "./" : "", output);
    else if (status.st_size || !realpath(output, path))
        path[0] = '\0';
}

/* PBS may name each host once, however many ranks it can run. */
static bool lacks_slots(const struct plan *plan) {
    struct allocation job;
    struct error unread;
    bool lacks = false;
    if (allocation_read(&job, &unread) == 0 && job.scheduler != SCHEDULER_SLURM)
        for (int32_t begin = 0, end; begin < plan->tree.leaves && !lacks; begin = end) {
            const char *name = plan->machine->hosts[plan_host_of(plan, begin)].name;
            const int32_t slots = allocation_grant(&job, name).tasks;
            end = plan_host_end(plan, begin);
            lacks = slots && end - begin > slots;
        }
    allocation_free(&job);
    return lacks;
}

struct launch launch_from_here(const struct placement *placement, const struct notes *notes) {
    const struct plan *plan = placement->plan;
    return (struct launch){.placement = placement,
                           .in_slurm = getenv("SLURM_JOB_ID"),
                           .notes = notes,
                           .job = slurm_job_read(constraints_want_gpus(&plan->constraints)),
                           .lacks_slots = lacks_slots(plan)};
}

static int write_command(FILE *out, struct files *files, struct error *err) {
    char *file = shell_word(files->path[0] ? files->path : "FILE");
    if (!file) return error_memory(err);
    struct launch launch = launch_from_here(files->placement, &files->call->notes);
    launch.file = file;
    const int rc = placement_launch(files->format, out, &launch, err);
    files->with_table = launch.wrapped && files->format != &table_format;
    if (rc == 0 && launch.wrapped) {
        shell_write(out, program_invocation_name);
        fprintf(out, " exec --mapping %s%s --", file, files->with_table ? TABLE_SUFFIX : "");
    }
    free(file);
    return rc;
}

static int compose_command(struct files *files, struct error *err) {
    struct memory_file command;
    int rc = memory_file_open(&command) ? write_command(command.out, files, err) : 0;
    rc = memory_file_close(&command, rc, err);
    files->command = command.text;
    return rc;
}

struct table_path {
    char text[PATH_MAX + sizeof TABLE_SUFFIX];
};

static struct table_path table_beside(const struct files *files) {
    struct table_path path;
    snprintf(path.text, sizeof path.text, "%s" TABLE_SUFFIX, files->path);
    return path;
}

static int write_script(FILE *out, const void *command, struct error *err) {
    (void)err;
    fprintf(out, "#!/bin/sh\n%s \"$@\"\n", (const char *)command);
    return 0;
}

static int add_script(const struct files *files, struct error *err) {
    const char *script = call_text(files->call, "script");
    return script ? output_write(script, write_script, files->command, err) : 0;
}

/* Each file is written while the one before it is complete but not yet in place, so that a failure
 * leaves the old set. output_write() reports a stream that has failed. */
static int write_table(FILE *out, const void *context, struct error *err) {
    const struct files *files = context;
    if (table_format.write(out, files->placement, err) < 0) return -1;
    return fflush(out) != 0 || ferror(out) ? 0 : add_script(files, err);
}

static int write_all(FILE *out, const void *context, struct error *err) {
    const struct files *files = context;
    if (files->format->write(out, files->placement, err) < 0) return -1;
    if (fflush(out) != 0 || ferror(out) || !files->path[0]) return 0;
    return files->with_table ? output_write(table_beside(files).text, write_table, files, err)
                             : add_script(files, err);
}

int launch_files_write(const struct call *call, const struct placement_format *format,
                       const struct placement *placement, char **command, struct error *err) {
    struct files files = {.call = call, .format = format, .placement = placement};
    const char *output = call_text(call, "output");
    if (format->launch) find_path(output, files.path);
    int rc = format->launch ? compose_command(&files, err) : 0;
    *command = files.command;
    if (rc == 0 && call_has(call, "script") && !files.path[0])
        rc = error_usage(err, "give -o FILE and a format that a launcher reads",
                         "--script needs a file to launch from");
    if (rc == 0 && files.with_table && !files.path[0])
        note(&call->notes,
             "the launch also needs the table FILE" TABLE_SUFFIX ": give -o FILE to get both");
    if (rc == 0 && files.with_table && files.path[0])
        rc = clashes_check_side_file(call, table_beside(&files).text, "# mapctl table ", err);
    return rc < 0 ? -1 : output_write(output, write_all, &files, err);
}
