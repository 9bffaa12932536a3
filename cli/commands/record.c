/* mapctl record: runs an MPI job and writes its traffic. */
#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/console.h"
#include "cli/files/input.h"
#include "cli/launch/job.h"
#include "cli/record/grid.h"
#include "cli/record/launch.h"
#include "cli/record/watch.h"
#include "core/base/memory.h"
#include "formats/graph/ompi.h"
#include "formats/recording/protocol.h"
#include "formats/recording/reports.h"

#define MOST_SECONDS 1e8

enum method { METHOD_AUTO, METHOD_MONITORING, METHOD_PRELOAD };

static const char *method_name(size_t index) {
    static const char *const names[] = {"auto", "monitoring", "preload", NULL};
    return names[index];
}

static const char *weight_name(size_t index) {
    static const char *const names[] = {"bytes", "messages", NULL};
    return names[index];
}

static const struct option options[] = {
    {"output", OPTION_FILE, "FILE", "write the traffic to FILE (required)", .letter = 'o',
     .use = WRITES_FILE},
    {"method", OPTION_CHOICE, .help = "a preloaded library, or Open MPI's monitoring",
     .choices = method_name},
    {"weight", OPTION_CHOICE, .help = "what to count", .choices = weight_name},
    {"no-one-sided", OPTION_FLAG, .help = "leave out MPI_Put, MPI_Get and their like"},
    {"skip", OPTION_REAL, "SECONDS", "leave out so long after MPI_Init", .max = MOST_SECONDS},
    {"duration", OPTION_REAL, "SECONDS", "then record only for so long", .min = 0.001,
     .max = MOST_SECONDS},
    {"work-dir", OPTION_FILE, "DIR", .help = "a folder that all hosts see (default: the current)"},
    {"keep", OPTION_FLAG, .help = "keep the files that the ranks wrote"},
    {0},
};

struct recording {
    const struct call *call;
    enum method method;
    char library[PATH_MAX];
    char folder[PATH_MAX]; /* absolute, as the ranks may start elsewhere */
};

static bool has_window(const struct call *call) {
    return call_has(call, "skip") || call_has(call, "duration");
}

static int check_call(const struct call *call, struct error *err) {
    const char *path = call_text(call, "output");
    if (!path || strcmp(path, "-") == 0)
        return error_usage(err, "stdout is the job's; write, for example, -o traffic.graph",
                           "record needs -o FILE");
    if (has_window(call) && call_choice(call, "method") == METHOD_MONITORING)
        return error_usage(err, "leave out --method",
                           "monitoring covers the whole run: it has no --skip or --duration");
    return graph_output_format(call, err) ? 0 : -1;
}

/* METHOD_AUTO prepares both, and a rank that loads the library switches monitoring off. */
static int choose_method(struct recording *recording, struct error *err) {
    const struct call *call = recording->call;
    recording->method =
        has_window(call) ? METHOD_PRELOAD : (enum method)call_choice(call, "method");
    if (recording->method == METHOD_MONITORING || preload_find(recording->library, err) == 0)
        return 0;
    if (recording->method == METHOD_PRELOAD) return -1;
    note(&call->notes, "only Open MPI can be recorded, by its monitoring: %s", err->message);
    recording->method = METHOD_MONITORING;
    return 0;
}

static int make_folder(struct recording *recording, struct error *err) {
    const char *given = call_text(recording->call, "work-dir"), *parent = given ? given : ".";
    char template[PATH_MAX];
    snprintf(template, sizeof template, "%s/mapctl-record-XXXXXX", parent);
    if (mkdtemp(template) && realpath(template, recording->folder)) return 0;
    return error_at(err, parent, 0, "name a folder that all hosts can write to with --work-dir",
                    "cannot make a folder for the ranks' files: %s", strerror(errno));
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *where) {
    (void)info;
    (void)type;
    (void)where;
    return remove(path);
}

static int prepare_launch(const struct recording *recording, struct launch *launch,
                          struct error *err) {
    const struct call *call = recording->call;
    const enum method method = recording->method;
    if (launch_copy(launch, call->program, err) < 0) return -1;
    if (method != METHOD_PRELOAD && launch_monitor(launch, recording->folder, err) < 0) return -1;
    if (method == METHOD_MONITORING) return 0;
    char window[64];
    const double from = call_real(call, "skip", 0);
    snprintf(window, sizeof window, "%.0f,%.0f", 1000 * from,
             1000 * (from + call_real(call, "duration", MOST_SECONDS)));
    if (setenv(RECORD_FOLDER_VARIABLE, recording->folder, 1) < 0 ||
        setenv(RECORD_WINDOW_VARIABLE, window, 1) < 0 ||
        (method == METHOD_AUTO && setenv(RECORD_FALLBACK_VARIABLE, "1", 1) < 0))
        return error_memory(err);
    return launch_preload(launch, recording->library, &call->notes, err);
}

/* Fills *status as waitpid() does. Returns 0, -1, or the errno that kept the job from starting. */
static int run_job(const struct recording *recording, int *status, struct error *err) {
    struct launch launch = {0};
    struct watch watch = {0};
    int rc = prepare_launch(recording, &launch, err);
    if (rc == 0 && recording->method != METHOD_MONITORING)
        watch_start(&watch, recording->call, recording->folder);
    if (rc == 0) rc = job_run(launch.words, status);
    watch_stop(&watch);
    launch_free(&launch);
    return rc;
}

static int read_traffic(const struct recording *recording, const struct notes *notes,
                        struct graph_input *input, struct error *err) {
    const struct call *call = recording->call;
    const struct graph_request request = {.format = has_reports(recording->folder) ? &reports_format
                                                                                   : &ompi_format,
                                          .weight = weight_name(call_choice(call, "weight")),
                                          .no_one_sided = call_has(call, "no-one-sided"),
                                          .threads = 1,
                                          .notes = notes};
    return graph_read_path(recording->folder, &request, input, err);
}

static void summarise(const struct recording *recording, const struct graph_input *input) {
    const struct call *call = recording->call;
    const size_t pairs = graph_pairs(&input->graph);
    const bool monitored = input->format == &ompi_format;
    if (monitored && recording->method == METHOD_AUTO)
        note(&call->notes, "the ranks did not load the recorder, so Open MPI's monitoring stood "
                           "in, which misses persistent sends");
    if (pairs == 0)
        note(&call->notes,
             "no traffic between ranks was seen%s; 'man mapctl-record' lists what "
             "is missed",
             has_window(call) ? " in the time given" : "");
    say(call, "recorded the %s of %d ranks, %zu pairs, in %s",
        weight_name(call_choice(call, "weight")), input->graph.n, pairs, call_text(call, "output"));
    if (input->details[0]) say(call, "%s", input->details);
    if (!monitored && !graph_output_format(call, &(struct error){0})->has_comments)
        note(&call->notes, "this format has no comments in which to keep times and message counts");
    say_grid(call, input);
}

static int write_traffic(const struct recording *recording, struct error *err) {
    const struct call *call = recording->call;
    struct graph_input input;
    if (read_traffic(recording, &call->notes, &input, err) < 0) return -1;
    struct graph_rows rows = graph_rows_of(&input.graph, &call->notes);
    rows.recorded = &input.recorded;
    const int rc = graph_output(call, &rows, err);
    if (rc == 0) summarise(recording, &input);
    graph_input_free(&input);
    return rc;
}

/* It prints the error itself, since the exit status is not mapctl's own. */
static int report_failed(const struct recording *recording, int status, struct error *err) {
    struct error cause = {.hint = "ranks write their traffic in MPI_Finalize: record a run that "
                                  "ends normally"};
    struct graph_input input = {0};
    if (has_reports(recording->folder) && read_traffic(recording, NULL, &input, &cause) == 0)
        error_hint(&cause, "every rank has reported all the same: 'mapctl convert %s' writes that",
                   recording->folder);
    graph_input_free(&input);
    char end[128];
    if (WIFEXITED(status))
        snprintf(end, sizeof end, "failed with status %d", WEXITSTATUS(status));
    else
        snprintf(end, sizeof end, "ended by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    error_fill(err, false, NULL, 0, cause.hint, "the job %s: no traffic written%s%s", end,
               cause.message[0] ? "; " : "", cause.message);
    console_error(err);
    return job_exit_status(status);
}

static int refuse_nothing(enum method method, struct error *err) {
    if (method == METHOD_MONITORING)
        return error_set(err,
                         "it needs Open MPI ('ompi_info | grep monitoring' must list pml) and a "
                         "--work-dir that all hosts see; if a script or file sets 'pml', see 'man "
                         "mapctl-record'. For other MPIs there is --method preload",
                         "no rank wrote a monitoring file: this MPI has no monitoring, or it is "
                         "switched off");
    return error_set(
        err,
        "the program must load its MPI dynamically, the launcher must hand on "
        "LD_PRELOAD, and all hosts must see mapctl's files and the --work-dir",
        "nothing was recorded: no rank called MPI_Init through the preloaded library%s",
        method == METHOD_AUTO ? ", and no monitoring file was written" : "");
}

static int run(const struct call *call, struct error *err) {
    struct recording recording = {.call = call};
    if (check_call(call, err) < 0 || choose_method(&recording, err) < 0 ||
        make_folder(&recording, err) < 0)
        return -1;
    int status = 0;
    const int failure = run_job(&recording, &status, err);
    const bool empty = rmdir(recording.folder) == 0 || errno == ENOENT;
    if (failure) return failure < 0 ? -1 : launch_not_started(call->program[0], failure, err);
    const bool written = status == 0 && !empty && write_traffic(&recording, err) == 0;
    if (written && !call_has(call, "keep"))
        nftw(recording.folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    else if (!empty)
        say(call, "the ranks' files are kept in %s", recording.folder);
    if (status != 0) return report_failed(&recording, status, err);
    if (empty) return refuse_nothing(recording.method, err);
    return written ? 0 : -1;
}

const struct command record_command = {
    .name = "record",
    .operands = "-- LAUNCH...",
    .summary = "Run an MPI job and write its traffic",
    .example = "mapctl record -o traffic.graph -- mpirun -np 64 ./app",
    .options = {options, graph_output_options},
    .takes_program = true,
    .run = run,
};
