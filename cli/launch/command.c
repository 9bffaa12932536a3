#include "cli/launch/command.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "cli/launch/job.h"
#include "cli/launch/launch_files.h"
#include "cli/launch/shell.h"
#include "cli/launch/slurm_job.h"
#include "formats/machine/hostlist.h"
#include "formats/probe/allocation.h"
#include "formats/text/text.h"

#define SEPARATOR ":mapctl:" /* srun takes a lone colon for itself */

/* A command under way. */
struct writing {
    FILE *out;
    const struct job *job;
    const struct placement *placement;
    struct launch launch;
    const char *stem;
    char table[PATH_MAX]; /* absolute, as the ranks may start elsewhere */
    char *hosts;          /* the launcher's file, quoted */
};

enum job_file { TABLE, HOSTS };

static void name_file(const char *stem, enum job_file file, char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s.%s", stem, file == TABLE ? "map" : "hosts");
}

void command_remove_files(const char *stem) {
    char path[PATH_MAX];
    for (enum job_file file = TABLE; file <= HOSTS; file++) {
        name_file(stem, file, path);
        remove(path);
    }
}

static FILE *create(const char *path, struct error *err) {
    FILE *file = fopen(path, "wxe");
    if (!file)
        error_fill(err, false, path, 0, "give --work-dir", "cannot write: %s", strerror(errno));
    return file;
}

static int finish(FILE *file, const char *path, int rc, struct error *err) {
    const bool failed = ferror(file);
    if ((fclose(file) == 0 && !failed) || rc < 0) return rc;
    return error_at(err, path, 0, "is the disk full? Give --work-dir", "cannot write: %s",
                    strerror(errno));
}

static int save_table(struct writing *writing, struct error *err) {
    char path[PATH_MAX];
    name_file(writing->stem, TABLE, path);
    FILE *file = create(path, err);
    if (!file || finish(file, path, table_format.write(file, writing->placement, err), err) < 0)
        return -1;
    if (realpath(path, writing->table)) return 0;
    return error_at(err, path, 0, "give --work-dir", "cannot find its path: %s", strerror(errno));
}

static int save_hosts(struct writing *writing, const struct placement_format *format,
                      struct error *err) {
    char path[PATH_MAX];
    name_file(writing->stem, HOSTS, path);
    if (!(writing->hosts = shell_word(path))) return error_memory(err);
    FILE *file = create(path, err);
    return file ? finish(file, path, format->write(file, writing->placement, err), err) : -1;
}

static int save_named_hosts(struct writing *writing, const struct placement_format *format,
                            struct error *err) {
    const struct machine *machine = writing->placement->plan->machine;
    if (!machine_is_relative(machine)) return save_hosts(writing, format, err);
    return error_set(err, "name them with --hosts, or run inside the allocation",
                     "%s needs the names of the %d hosts", writing->job->launcher->program,
                     machine->host_count);
}

/* A value may hold several words, between blanks. */
static void write_launcher_options(FILE *out, const struct call *call) {
    const char *text;
    for (int i = 0; (text = call_nth(call, "launcher-option", i)); i++) {
        struct span rest = span_of(text), word;
        while (span_word(&rest, &word)) shell_write_span(out, word);
    }
}

static bool has_launcher_option(const struct call *call, const char *part) {
    const char *text;
    for (int i = 0; (text = call_nth(call, "launcher-option", i)); i++)
        if (strstr(text, part)) return true;
    return false;
}

/* torchrun hands a script to the Python that it runs in itself, which lies beside it. */
static void write_python(FILE *out, const struct launcher *torchrun) {
    char path[PATH_MAX], python[PATH_MAX + 8] = "python3";
    if (program_find(torchrun->program, path))
        snprintf(python, sizeof python, "%s/python", dirname(path));
    shell_write(out, program_find(python, path) ? python : "python3");
    fputs(" -u", out);
}

static void write_program(FILE *out, const struct job *job, const struct job_part *part) {
    const char *suffix = strrchr(part->words[0], '.');
    if (job->launcher->kind == LAUNCHER_TORCHRUN && suffix && strcmp(suffix, ".py") == 0)
        write_python(out, job->launcher);
    for (char **word = part->words; *word; word++) shell_write(out, *word);
}

static void write_exec(const struct writing *writing, const char *more) {
    const struct call *call = writing->job->call;
    char self[PATH_MAX];
    own_program(self);
    shell_write(writing->out, self);
    fputs(" exec --mapping", writing->out);
    shell_write(writing->out, writing->table);
    if (call_has(call, "any-host")) fputs(" --any-host", writing->out);
    if (call_has(call, "visible-gpus"))
        fprintf(writing->out, " --visible-gpus %s", call_text(call, "visible-gpus"));
    else if (writing->job->launcher->kind == LAUNCHER_TORCHRUN)
        fputs(" --visible-gpus host", writing->out);
    fprintf(writing->out, "%s --", more);
}

/* For a launcher that starts one program: `exec` then picks each rank's. */
static int write_as_one(const struct writing *writing) {
    const struct job_parts *parts = writing->job->parts;
    write_launcher_options(writing->out, writing->job->call);
    write_exec(writing, parts->count > 1 ? " --separator " SEPARATOR : "");
    for (int32_t p = 0; p < parts->count; p++) {
        if (parts->count > 1)
            fprintf(writing->out, "%s -n %d", p ? " " SEPARATOR : "", parts->items[p].ranks);
        write_program(writing->out, writing->job, &parts->items[p]);
    }
    return 0;
}

/* For an mpirun, which tells each program its number as MPI_APPNUM. */
static int write_parts(const struct writing *writing) {
    const struct job_parts *parts = writing->job->parts;
    write_launcher_options(writing->out, writing->job->call);
    for (int32_t p = 0; p < parts->count; p++) {
        fprintf(writing->out, "%s -n %d", p ? " :" : "", parts->items[p].ranks);
        write_exec(writing, "");
        write_program(writing->out, writing->job, &parts->items[p]);
    }
    return 0;
}

static int write_srun(struct writing *writing, struct error *err) {
    if (save_named_hosts(writing, &slurm_format, err) < 0) return -1;
    srun_unbound(writing->out, &writing->launch, writing->hosts);
    return write_as_one(writing);
}

/* --hostfile would hold only for the first program. */
static int write_open_mpi(struct writing *writing, struct error *err) {
    if (save_hosts(writing, &slurm_format, err) < 0) return -1;
    fputs(writing->launch.program, writing->out);
    mpirun_unbound(writing->out, &writing->launch,
                   writing->job->parts->count > 1 ? "--default-hostfile" : "--hostfile",
                   writing->hosts);
    return write_parts(writing);
}

static int write_hydra(struct writing *writing, struct error *err) {
    if (save_named_hosts(writing, &hydra_format, err) < 0 ||
        hydra_begin(writing->out, &writing->launch, writing->hosts, err) < 0)
        return -1;
    return write_parts(writing);
}

static int write_intel(struct writing *writing, struct error *err) {
    if (save_named_hosts(writing, &slurm_format, err) < 0) return -1;
    fprintf(writing->out, "I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0 I_MPI_PIN=0 %s -machinefile %s",
            writing->launch.program, writing->hosts);
    return write_parts(writing);
}

/* Flux wants a job of just those hosts that have a rank. */
static int write_flux(struct writing *writing, struct error *err) {
    const struct plan *plan = writing->placement->plan;
    struct names used = {0};
    int rc = save_named_hosts(writing, &slurm_format, err);
    for (int32_t v = 0; v < plan->ranks && rc == 0; v++)
        if (names_add(&used, placement_host(writing->placement, v)->name, err) < 0) rc = -1;
    fprintf(writing->out, "%s run -N %d -n %d --exclusive -o cpu-affinity=off",
            writing->launch.program, used.count, plan->ranks);
    if (rc == 0 && machine_is_named(plan->machine)) {
        fprintf(writing->out, " --taskmap=hostfile:%s --requires='host:", writing->hosts);
        hostlist_write(writing->out, (const char *const *)used.text, used.count);
        fputc('\'', writing->out);
    }
    names_free(&used);
    return rc < 0 ? -1 : write_as_one(writing);
}

/* Each host needs a torchrun of its own, which knows the host's number. In a Slurm job srun starts
 * them. Elsewhere the user runs this on each host, and says which it is. */
static int write_torchrun(struct writing *writing, struct error *err) {
    const struct plan *plan = writing->placement->plan;
    const struct call *call = writing->job->call;
    const int32_t hosts = plan->machine->host_count, each = plan->ranks / hosts;
    for (int32_t v = 0; v < plan->ranks; v++)
        if (plan->ranks % hosts || placement_host(writing->placement, v)->order != v / each)
            return error_set(err, "choose fewer hosts with --nodes, or give --ranks-per-host",
                             "torchrun needs the %d ranks in equal blocks on the %d hosts",
                             plan->ranks, hosts);
    const bool elsewhere = getenv("SLURM_JOB_ID") && machine_is_named(plan->machine) &&
                           names_match(&plan->machine->names, allocation_own_name().text) < 0;
    const bool numbered = (hosts == 1 && !elsewhere) || getenv("PET_NODE_RANK") ||
                          has_launcher_option(call, "--node-rank") ||
                          has_launcher_option(call, "--node_rank");
    if (!numbered && !(getenv("SLURM_JOB_ID") && machine_is_named(plan->machine)))
        return error_usage(err,
                           "run this on each host, with --launcher-option '--node-rank N "
                           "--master-addr HOST'",
                           "torchrun on %d hosts needs each host's number", hosts);
    const char *const *names = (const char *const *)plan->machine->names.text;
    if (!numbered) {
        srun_on_hosts(writing->out, &writing->launch.job, names, hosts,
                      writing->launch.job.gpus_per_task
                          ? placement_kind(writing->placement, 0)->gpu_count
                          : 0);
        fputs(" sh -c 'PET_NODE_RANK=$SLURM_NODEID exec env \"$@\"' sh ", writing->out);
    }
    fprintf(writing->out, "%s --nnodes %d --nproc-per-node %d --no-python", writing->launch.program,
            hosts, each);
    if (!numbered) fprintf(writing->out, " --master-addr %s", names[0]);
    return write_as_one(writing);
}

int command_write_bound(FILE *out, const struct job *job, const struct placement *placement,
                        const char *stem, struct error *err) {
    static int (*const writers[])(struct writing *, struct error *) = {
        [LAUNCHER_SRUN] = write_srun,   [LAUNCHER_OPEN_MPI] = write_open_mpi,
        [LAUNCHER_HYDRA] = write_hydra, [LAUNCHER_INTEL] = write_intel,
        [LAUNCHER_FLUX] = write_flux,   [LAUNCHER_TORCHRUN] = write_torchrun};
    char *program = shell_word(job->launcher->program);
    struct writing writing = {out, job, placement, launch_from_here(placement, &job->call->notes),
                              .stem = stem};
    writing.launch.program = program;
    int rc = program ? save_table(&writing, err) : error_memory(err);
    if (rc == 0) rc = writers[job->launcher->kind](&writing, err);
    free(program);
    free(writing.hosts);
    return rc;
}

static bool takes_parts(enum launcher_kind kind) {
    return kind == LAUNCHER_OPEN_MPI || kind == LAUNCHER_HYDRA || kind == LAUNCHER_INTEL;
}

bool command_can_be_plain(const struct job *job) {
    return job->parts->count == 1 || takes_parts(job->launcher->kind);
}

void command_write_plain(FILE *out, const struct job *job, int32_t ranks) {
    const enum launcher_kind kind = job->launcher->kind;
    shell_write(out, job->launcher->program);
    if (kind == LAUNCHER_FLUX) fputs(" run", out);
    if (kind == LAUNCHER_TORCHRUN) fprintf(out, " --nproc-per-node %d --no-python", ranks);
    write_launcher_options(out, job->call);
    for (int32_t p = 0; p < job->parts->count; p++) {
        if (kind != LAUNCHER_TORCHRUN)
            fprintf(out, "%s -n %d", p ? " :" : "", job->parts->items[p].ranks);
        write_program(out, job, &job->parts->items[p]);
    }
}
