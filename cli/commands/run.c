#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/exec.h"
#include "cli/commands/mapping.h"
#include "cli/console.h"
#include "cli/files/output.h"
#include "cli/launch/command.h"
#include "cli/launch/compare.h"
#include "cli/launch/gather.h"
#include "cli/launch/job.h"
#include "cli/launch/memory_file.h"
#include "cli/launch/slurm_job.h"
#include "core/base/memory.h"
#include "formats/probe/allocation.h"

#define IN_SHELLS_PLACE "exec env " /* so that signals reach the launcher itself */

enum { MAX_RUNS = 1000 };
enum way { MAPPED, UNMAPPED, WAYS };

static const struct option run_options[] = {
    {"launcher", OPTION_TEXT, "NAME",
     .help = "srun, mpirun, openmpi, mpich, intel, flux, torchrun"},
    {"launcher-option", OPTION_TEXT, "WORDS", .help = "pass these to the launcher",
     .repeats = true},
    {"compare", OPTION_INTEGER, "N", "time N runs with the mapping and N without", .min = 1,
     .max = MAX_RUNS},
    {"work-dir", OPTION_FILE, "DIR", .help = "a folder that all hosts see (default: the current)"},
    {0},
};

struct run {
    struct job job;
    char folder[PATH_MAX]; /* of the launcher's files; empty until it is made */
    char *commands[WAYS];
    int status; /* of the last launch, as waitpid() gives it */
};

/* The number at the front of a variable; 0 if there is none. */
static int32_t count_in(const char *variable) {
    const char *text = getenv(variable);
    const long count = text ? strtol(text, NULL, 10) : 0;
    return count > 0 && count <= MAX_CORES ? (int32_t)count : 0;
}

static bool ranks_fit(const struct machine *machine, int32_t ranks,
                      const struct constraints *asked) {
    int64_t room = 0;
    for (const struct host *host = machine->hosts; host < machine->hosts + machine->host_count;
         host++) {
        const struct host_kind *kind = &machine->kinds[host->kind];
        int32_t places =
            asked->gpus && !kind->gpu_count ? 0 : host_kind_usable(kind) / asked->cores_per_rank;
        if (host->max_ranks && places > host->max_ranks) places = host->max_ranks;
        if (asked->ranks_per_host && places > asked->ranks_per_host) places = asked->ranks_per_host;
        room += places;
    }
    return room >= ranks;
}

/* A rank gets the cores that the job means it to have, as far as there are any. Under torchrun that
 * is its share of the host. */
static void choose_width(const struct job *job, const struct machine *machine, int32_t ranks,
                         struct constraints *asked) {
    int32_t wanted = count_in("SLURM_CPUS_PER_TASK"), most = 1;
    if (!wanted) wanted = count_in("OMP_NUM_THREADS");
    if (job->launcher->kind == LAUNCHER_TORCHRUN) wanted = MAX_CORES;
    for (int32_t k = 0; k < machine->kind_count; k++)
        if (machine->kinds[k].core_count > most) most = machine->kinds[k].core_count;
    asked->cores_per_rank = wanted < most ? wanted : most;
    while (asked->cores_per_rank > 1 && !ranks_fit(machine, ranks, asked)) asked->cores_per_rank--;
    if (asked->cores_per_rank < 1) asked->cores_per_rank = 1;
    if (asked->cores_per_rank > 1) say(job->call, "each rank gets %d cores", asked->cores_per_rank);
}

/* Adds what the launcher and the job imply to what the user asked. */
static void adjust(const void *context, const struct machine *machine, int32_t ranks,
                   struct constraints *asked) {
    const struct job *job = context;
    const enum launcher_kind kind = job->launcher->kind;
    if (kind == LAUNCHER_TORCHRUN && !asked->ranks_per_host)
        asked->ranks_per_host = (ranks + machine->host_count - 1) / machine->host_count;
    /* These number their ranks host by host. */
    if (kind == LAUNCHER_TORCHRUN || (kind == LAUNCHER_SRUN && slurm_job_read(false).groups))
        asked->keep_hosts = true;
    if (!call_has(job->call, "cores-per-rank") && !call_has(job->call, "need") &&
        !asked->per_thread)
        choose_width(job, machine, ranks, asked);
}

static bool is_only_here(const struct machine *machine) {
    return machine->host_count == 1 && !getenv("SLURM_JOB_ID") && !getenv("FLUX_URI") &&
           (!machine_is_named(machine) ||
            names_match(&machine->names, allocation_own_name().text) == 0);
}

static int make_folder(struct run *run, const struct machine *machine, struct error *err) {
    const char *parent = call_text(run->job.call, "work-dir"), *temporary = getenv("TMPDIR");
    if (!parent && is_only_here(machine)) parent = temporary && *temporary ? temporary : "/tmp";
    if (!parent) parent = ".";
    snprintf(run->folder, sizeof run->folder, "%s/.mapctl-run-XXXXXX", parent);
    if (mkdtemp(run->folder)) return 0;
    run->folder[0] = '\0';
    return error_at(err, parent, 0, "name a folder that all hosts see with --work-dir",
                    "cannot make a folder for the launcher's files: %s", strerror(errno));
}

struct stem {
    char text[PATH_MAX + 16];
};

static struct stem stem_of(const struct run *run, enum way way) {
    struct stem stem;
    snprintf(stem.text, sizeof stem.text, "%s/%s", run->folder, way == MAPPED ? "job" : "default");
    return stem;
}

static void remove_folder(const struct run *run) {
    for (enum way way = MAPPED; way < WAYS; way++) command_remove_files(stem_of(run, way).text);
    rmdir(run->folder);
}

/* A NULL placement leaves all to the launcher. */
static int compose(struct run *run, enum way way, const struct placement *placement, int32_t ranks,
                   struct error *err) {
    struct memory_file command;
    int rc = 0;
    if (memory_file_open(&command)) {
        fputs(IN_SHELLS_PLACE, command.out);
        if (placement)
            rc =
                command_write_bound(command.out, &run->job, placement, stem_of(run, way).text, err);
        else
            command_write_plain(command.out, &run->job, ranks);
    }
    rc = memory_file_close(&command, rc, err);
    run->commands[way] = command.text;
    return rc;
}

/* A launcher left to itself knows nothing of a rank's cores and GPUs, or of a choice of hosts. To
 * compare with that would measure more than the order. */
static bool needs_binding(const struct job *job, const struct plan *plan) {
    static const char *const options[] = {"hosts",         "nodes",         "need",
                                          "keep-free",     "gpus",          "rank-per-thread",
                                          "oversubscribe", "ranks-per-host"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (call_has(job->call, options[i])) return true;
    const bool several = plan->machine->host_count > 1;
    if (several && (call_has(job->call, "topology") || call_has(job->call, "hierarchy")))
        return true;
    if (job->launcher->kind == LAUNCHER_TORCHRUN) return several;
    return plan->constraints.cores_per_rank > 1 || slurm_job_read(false).groups ||
           !command_can_be_plain(job);
}

static int compose_unmapped(struct run *run, const struct mapped *mapped, struct error *err) {
    const struct plan *plan = mapped->mapping->placement.plan;
    if (!needs_binding(&run->job, plan)) {
        say(run->job.call, "comparing with what %s does unasked", run->job.launcher->program);
        return compose(run, UNMAPPED, NULL, plan->ranks, err);
    }
    say(run->job.call, "comparing with the default order, bound in the same way");
    struct placement order;
    int rc = placement_new(plan, &order, err);
    if (rc == 0) rc = plan_default_order(plan, &mapped->graph.input.graph, order.slot, err);
    if (rc == 0) rc = compose(run, UNMAPPED, &order, plan->ranks, err);
    placement_free(&order);
    return rc;
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* 1: the job ended well; 0: it failed, or was told to stop; -1: it did not start. */
static int launch(struct run *run, enum way way, struct error *err) {
    char *const words[] = {"/bin/sh", "-c", run->commands[way], NULL};
    bool signalled = signals_waiting();
    const int failure = signalled ? 0 : job_watch(words, &run->status, &signalled);
    if (!failure) return run->status == 0 && !signalled;
    return error_set(err, "is the command too long, or the host out of processes?",
                     "cannot start %s: %s", run->job.launcher->program, strerror(failure));
}

/* The two ways take turns, so that a machine that grows busier slows both. The mapped one goes
 * first, so that cold caches count against it. */
static int compare(struct run *run, int runs, struct error *err) {
    double seconds[WAYS][MAX_RUNS];
    const off_t input = lseek(STDIN_FILENO, 0, SEEK_CUR);
    int waiting;
    if (input < 0 && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting)
        note(&run->job.call->notes, "only the first run can read a pipe: redirect a file instead");
    for (int turn = 0; turn < WAYS * runs; turn++) {
        if (input >= 0) lseek(STDIN_FILENO, input, SEEK_SET);
        const double start = now();
        const int rc = launch(run, turn % WAYS, err);
        seconds[turn % WAYS][turn / WAYS] = now() - start;
        if (rc == 0)
            note(&run->job.call->notes,
                 "run %d of %d, %s the mapping, did not finish: no comparison", turn + 1,
                 WAYS * runs, turn % WAYS == MAPPED ? "with" : "without");
        if (rc <= 0) return rc;
    }
    comparison_write(stderr, seconds[MAPPED], seconds[UNMAPPED], runs);
    return 0;
}

/* Signals wait until the folder is gone, unless a job is there to take them. */
static int launch_mapped(struct run *run, struct mapped *mapped, struct error *err) {
    const struct placement *placement = &mapped->mapping->placement;
    const int runs = (int)call_integer(run->job.call, "compare", 0);
    sigset_t before;
    gather_end();
    signals_hold(&before);
    int rc = make_folder(run, placement->plan->machine, err);
    if (rc == 0) rc = compose(run, MAPPED, placement, placement->plan->ranks, err);
    if (rc == 0 && runs) rc = compose_unmapped(run, mapped, err);
    if (rc == 0) mapped_summarise(run->job.call, mapped);
    if (rc == 0) say(run->job.call, "launch: %s", run->commands[MAPPED] + strlen(IN_SHELLS_PLACE));
    mapped_free(mapped); /* the job may want the memory */
    if (rc == 0) rc = runs ? compare(run, runs, err) : launch(run, MAPPED, err);
    if (run->folder[0]) remove_folder(run);
    signals_release(&before);
    return rc;
}

static int map_and_launch(struct run *run, struct job_parts *parts, struct error *err) {
    struct mapped mapped;
    const struct mapping_wishes wishes = {.adjust = adjust, .context = &run->job};
    if (call_map(run->job.call, wishes, &mapped, err) == 0 &&
        job_parts_fit(parts, mapped.mapping->placement.plan->ranks, err) == 0)
        return launch_mapped(run, &mapped, err);
    mapped_free(&mapped);
    return -1;
}

static int run_job(const struct call *call, struct error *err) {
    struct launcher launcher;
    struct job_parts parts;
    struct run run = {.job = {call, &launcher, &parts}};
    int rc = job_parts_parse(call->program, ":", &parts, err);
    if (rc == 0 && is_launcher(parts.items[0].words[0]))
        rc = error_usage(err,
                         "give only the program after '--', and the rest with --launcher and "
                         "--launcher-option",
                         "run starts %s itself", parts.items[0].words[0]);
    if (rc == 0) rc = launcher_find(call_text(call, "launcher"), &launcher, err);
    if (rc == 0) rc = map_and_launch(&run, &parts, err);
    job_parts_free(&parts);
    for (int way = 0; way < WAYS; way++) free(run.commands[way]);
    return rc < 0 ? -1 : job_exit_status(run.status);
}

const struct command launch_command = {
    .name = "run",
    .operands = "GRAPH -- PROGRAM...",
    .summary = "Map a job, and launch it",
    .example = "mapctl run traffic.graph -- ./app input",
    .options = {run_options, rank_options, MAPPING_OPTIONS},
    .min_operands = 1,
    .max_operands = 1,
    .takes_program = true,
    .run = run_job,
};
