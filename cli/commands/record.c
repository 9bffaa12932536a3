#include <errno.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/files/input.h"
#include "cli/launch/job.h"
#include "core/base/memory.h"
#include "formats/graph/ompi.h"

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; /* as a shell exits */

static const char *weight_name(size_t index) {
    static const char *const names[] = {"bytes", "messages", NULL};
    return names[index];
}

static const struct option options[] = {
    {"output", OPTION_FILE, "FILE", "write the traffic to FILE (required)", .letter = 'o'},
    {"weight", OPTION_CHOICE, .help = "what to count", .choices = weight_name},
    {"no-one-sided", OPTION_FLAG, .help = "leave out MPI_Put, MPI_Get and their like"},
    {"work-dir", OPTION_FILE, "DIR", .help = "a folder that all hosts see (default: the current)"},
    {"keep", OPTION_FLAG, .help = "keep the files that the ranks wrote"},
    {0},
};

/* A job may run for hours, so a mistyped output is refused before it starts. */
static int check_output(const char *path, struct error *err) {
    if (!path || strcmp(path, "-") == 0)
        return error_usage(err, "stdout is the job's; write, for example, -o traffic.graph",
                           "record needs -o FILE");
    char copy[PATH_MAX], folder[PATH_MAX + 2];
    snprintf(copy, sizeof copy, "%s", path);
    snprintf(folder, sizeof folder, "%s/.", dirname(copy));
    struct stat old;
    const bool exists = stat(path, &old) == 0, in_place = exists && !S_ISREG(old.st_mode);
    if (exists && S_ISDIR(old.st_mode))
        errno = EISDIR;
    else if ((!exists || access(path, W_OK) == 0) && (in_place || access(folder, W_OK) == 0))
        return 0;
    return error_at(err, path, 0, "check the folder and its permissions", "cannot write: %s",
                    strerror(errno));
}

/* The path is absolute, as the ranks may start elsewhere. */
static int make_folder(const char *parent, char folder[PATH_MAX], struct error *err) {
    char template[PATH_MAX];
    snprintf(template, sizeof template, "%s/mapctl-record-XXXXXX", parent);
    if (mkdtemp(template) && realpath(template, folder)) return 0;
    return error_at(err, parent, 0, "name a folder that all hosts can write to with --work-dir",
                    "cannot make a folder for the ranks' files: %s", strerror(errno));
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *where) {
    (void)info;
    (void)type;
    (void)where;
    return remove(path);
}

/* Monitoring is a component of these frameworks, so a list of the allowed ones must name it. */
static const struct framework {
    const char *name, *variable;
} frameworks[] = {{"pml", "OMPI_MCA_pml"}, {"osc", "OMPI_MCA_osc"}};

struct component_list {
    char text[256];
};

/* The one-sided component pt2pt sends messages, which are counted already. */
static bool extend_list(const char *list, struct component_list *longer) {
    if (!list || !*list || *list == '^' || strstr(list, "monitoring") || strcmp(list, "pt2pt") == 0)
        return false;
    return snprintf(longer->text, sizeof longer->text, "%s,monitoring", list) <
           (int)sizeof longer->text;
}

/* Extends the list in the environment, and one in `--mca NAME LIST`, which then lies in *given. */
static int allow_monitoring(const struct framework *framework, char **launch,
                            struct component_list *given) {
    for (char **word = launch; word[0] && word[1]; word++)
        if ((strcmp(word[0], "--mca") == 0 || strcmp(word[0], "-mca") == 0) &&
            strcmp(word[1], framework->name) == 0 && extend_list(word[2], given)) {
            word[2] = given->text;
            break;
        }
    struct component_list inherited;
    if (!extend_list(getenv(framework->variable), &inherited)) return 0;
    return setenv(framework->variable, inherited.text, 1);
}

/* Through the environment, which reaches Open MPI under any launcher or wrapper script. */
static int enable_monitoring(const char *folder) {
    char prefix[PATH_MAX + 8];
    snprintf(prefix, sizeof prefix, "%s/rank", folder);
    const char *const file_per_rank = "3";
    if (setenv("OMPI_MCA_pml_monitoring_enable", "1", 1) < 0) return -1;
    if (setenv("OMPI_MCA_pml_monitoring_enable_output", file_per_rank, 1) < 0) return -1;
    return setenv("OMPI_MCA_pml_monitoring_filename", prefix, 1);
}

/* As job_run(). */
static int run_monitored(char *const *program, const char *folder, int *status) {
    size_t words = 0;
    while (program[words]) words++;
    char **launch = array_new(words + 1, sizeof *launch);
    if (!launch) return ENOMEM;
    memcpy(launch, program, words * sizeof *launch);
    struct component_list lists[COUNT_OF(frameworks)];
    int rc = enable_monitoring(folder);
    for (size_t i = 0; i < COUNT_OF(frameworks) && rc == 0; i++)
        rc = allow_monitoring(&frameworks[i], launch, &lists[i]);
    const int failure = rc < 0 ? errno : job_run(launch, status);
    free(launch);
    return failure;
}

static int write_traffic(const struct call *call, const char *folder, struct error *err) {
    const struct graph_request request = {.format = &ompi_format,
                                          .weight = weight_name(call_choice(call, "weight")),
                                          .no_one_sided = call_has(call, "no-one-sided"),
                                          .threads = 1,
                                          .notes = &call->notes};
    struct graph_input input;
    if (graph_read_path(folder, &request, &input, err) < 0) return -1;
    const struct graph_rows rows = graph_rows_of(&input.graph, &call->notes);
    const int rc = graph_output(call, &rows, err);
    const size_t pairs = graph_pairs(&input.graph);
    if (rc == 0 && pairs == 0)
        note(&call->notes, "no traffic between ranks was seen; 'man mapctl-record' lists what "
                           "monitoring misses");
    if (rc == 0)
        say(call, "recorded the %s of %d ranks, %zu pairs, in %s", request.weight, input.graph.n,
            pairs, call_text(call, "output"));
    graph_input_free(&input);
    return rc;
}

/* These two print their error themselves, since the exit status is not mapctl's own. */
static int report_not_started(const char *program, int failure, struct error *err) {
    error_fill(err, false, program, 0, "check the name and PATH; is the MPI module loaded?",
               "cannot run: %s", strerror(failure));
    console_error(err);
    return failure == ENOENT ? NOT_FOUND : NOT_EXECUTABLE;
}

static int report_failed(int status, struct error *err) {
    const char *hint = "ranks write their traffic in MPI_Finalize: record a run that ends normally";
    if (WIFEXITED(status))
        error_fill(err, false, NULL, 0, hint, "the job failed with status %d: no traffic written",
                   WEXITSTATUS(status));
    else
        error_fill(err, false, NULL, 0, hint, "the job ended by signal %d (%s): no traffic written",
                   WTERMSIG(status), strsignal(WTERMSIG(status)));
    console_error(err);
    return job_exit_status(status);
}

static int run(const struct call *call, struct error *err) {
    const char *parent = call_has(call, "work-dir") ? call_text(call, "work-dir") : ".";
    char folder[PATH_MAX];
    if (check_output(call_text(call, "output"), err) < 0 || !graph_output_format(call, err) ||
        make_folder(parent, folder, err) < 0)
        return -1;
    int status = 0;
    const int failure = run_monitored(call->program, folder, &status);
    const bool empty = rmdir(folder) == 0;
    if (failure) return report_not_started(call->program[0], failure, err);
    const bool written = status == 0 && !empty && write_traffic(call, folder, err) == 0;
    if (written && !call_has(call, "keep"))
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    else if (!empty)
        say(call, "the ranks' files are kept in %s", folder);
    if (status != 0) return report_failed(status, err);
    if (empty)
        return error_set(
            err,
            "record needs Open MPI ('ompi_info | grep monitoring' must list pml) and a "
            "--work-dir that all hosts see; if a script or file sets 'pml', see 'man "
            "mapctl-record'. For other MPIs there is 'mapctl pattern'",
            "no rank wrote a monitoring file: this MPI has no monitoring, or it is "
            "switched off");
    return written ? 0 : -1;
}

const struct command record_command = {
    .name = "record",
    .operands = "-- LAUNCH...",
    .summary = "Run an MPI job under Open MPI's monitoring and write its traffic",
    .example = "mapctl record -o traffic.graph -- mpirun -np 64 ./app",
    .options = {options, graph_output_options},
    .takes_program = true,
    .run = run,
};
