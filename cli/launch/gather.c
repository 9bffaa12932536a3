#include "cli/launch/gather.h"

#include <string.h>

#include "cli/launch/launcher.h"
#include "cli/launch/memory_file.h"
#include "cli/launch/shell.h"
#include "cli/launch/slurm_job.h"
#include "core/base/memory.h"
#include "formats/cluster/yaml.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"

/* A job's variables may be typed or left over. Only the scheduler itself sets these too. */
static bool is_live(const struct allocation *job) {
    switch (job->scheduler) {
    case SCHEDULER_SLURM:
        return getenv("SLURM_JOB_ID") && getenv("SLURM_CLUSTER_NAME");
    case SCHEDULER_PBS:
        return getenv("PBS_JOBID") && getenv("PBS_ENVIRONMENT");
    case SCHEDULER_LSF:
        return getenv("LSB_JOBID") && getenv("LSF_ENVDIR");
    default:
        return job->scheduler == SCHEDULER_FLUX;
    }
}

/* A launcher that hangs must not use up the job's time. */
#define WITHIN_LIMIT "timeout -k 5 120 "

/* HWLOC_THISSYSTEM: where a file stands in for the host, the job's CPUs still limit it. */
static void write_question(FILE *out) {
    char self[PATH_MAX];
    own_program(self);
    fputs(" env HWLOC_THISSYSTEM=1", out);
    shell_write(out, self);
    fputs(" topology --gather &\n", out);
}

/* One step of Slurm's asks all hosts of a component. But a step on several hosts gets at most the
 * GPUs of the job's poorest host on each, so a richer host needs a step of its own. */
struct steps {
    const struct allocation *job;
    int32_t *gpus, fewest; /* by host; 0 where a step gets them all unasked */
    const char **names;    /* scratch */
};

static void write_step(FILE *out, const char *const *names, int32_t count, int32_t gpus,
                       int32_t group) {
    const struct srun_job inherited = slurm_job_read(true);
    fputs(WITHIN_LIMIT, out);
    srun_on_hosts(out, &inherited, names, count, gpus);
    if (inherited.groups) fprintf(out, " --het-group=%d", group);
    fputs(" --overlap --immediate=30 --mpi=none --export=ALL --job-name=mapctl", out);
    write_question(out);
}

static void write_component(FILE *out, const struct steps *steps, int32_t group) {
    const struct allocation *job = steps->job;
    int32_t count = 0;
    for (int32_t h = 0; h < job->hosts.count; h++) {
        if (job->grants[h].group != group) continue;
        steps->names[count] = job->hosts.text[h];
        if (steps->gpus[h] == steps->fewest)
            count++;
        else
            write_step(out, &steps->names[count], 1, steps->gpus[h], group);
    }
    if (count) write_step(out, steps->names, count, steps->fewest, group);
}

static int write_steps(FILE *out, const struct allocation *job, bool gpus, struct error *err) {
    struct steps steps = {job, .gpus = array_new(job->hosts.count, sizeof *steps.gpus),
                          .fewest = MAX_GPUS,
                          .names = array_new(job->hosts.count, sizeof *steps.names)};
    int rc = steps.gpus && steps.names ? 0 : error_memory(err);
    if (rc == 0 && gpus) rc = slurm_count_floating_gpus(&job->hosts, steps.gpus, err);
    for (int32_t h = 0; h < job->hosts.count && rc == 0; h++)
        if (steps.gpus[h] < steps.fewest) steps.fewest = steps.gpus[h];
    for (int32_t group = 0; rc == 0 && (group == 0 || group < job->groups); group++)
        write_component(out, &steps, group);
    free(steps.gpus);
    free(steps.names);
    return rc;
}

/* Writes the commands that start one unbound process on each host. Without a launcher it writes
 * none, and no host answers. */
static int write_commands(FILE *out, const struct allocation *job, bool gpus, struct error *err) {
    struct launcher mpirun;
    struct error absent;
    if (job->scheduler == SCHEDULER_SLURM) return write_steps(out, job, gpus, err);
    if (job->scheduler == SCHEDULER_FLUX) {
        fputs(WITHIN_LIMIT "flux exec", out);
    } else if (launcher_find(NULL, &mpirun, &absent) < 0) {
        return 0;
    } else if (mpirun.kind == LAUNCHER_OPEN_MPI) {
        fprintf(out, WITHIN_LIMIT "%s --map-by ppr:1:node --bind-to none", mpirun.program);
    } else {
        fprintf(out,
                WITHIN_LIMIT
                "env I_MPI_JOB_RESPECT_PROCESS_PLACEMENT=0 I_MPI_PIN=0 %s -ppn 1 -n %d",
                mpirun.program, job->hosts.count);
    }
    write_question(out);
    return 0;
}

/* Launchers and prologs print lines of their own. The first of those may tell of a failure. */
static void sort_lines(struct span text, FILE *answers, struct span *remark) {
    static const char start[] = "--- {";
    struct span line;
    while (span_line(&text, &line)) {
        const char *answer = memmem(line.at, span_length(line), start, sizeof start - 1);
        if (answer)
            fprintf(answers, "%.*s\n", (int)(line.end - answer), answer);
        else if (!span_length(*remark) && !span_starts(line, "---"))
            *remark = span_trim(line);
    }
}

/* A host whose answer is missing; NULL if there is none. */
static const char *find_silent(const struct allocation *job, const struct machine *answers) {
    for (int32_t h = 0; h < job->hosts.count; h++)
        if (names_match(&answers->names, job->hosts.text[h]) < 0) return job->hosts.text[h];
    return NULL;
}

static int read_answers(const char *printed, const struct allocation *job,
                        const struct notes *notes, struct description *out, struct error *err) {
    struct memory_file answers;
    struct span remark = span_of("");
    struct lines in = {0};
    struct error fault = {0};
    if (memory_file_open(&answers)) sort_lines(span_of(printed), answers.out, &remark);
    int rc = memory_file_close(&answers, 0, err);
    if (rc == 0) rc = lines_from_memory(&in, "the hosts' answers", answers.text, answers.size, err);
    if (rc == 0 && answers.size && cluster_read(&in, out, &fault) < 0)
        remark = span_of(fault.message);
    const char *silent = find_silent(job, &out->machine);
    lines_close(&in);
    free(answers.text);
    if (rc < 0) return -1;
    if (!silent && !fault.message[0]) return 1;
    note(notes, "cannot ask %s for its CPUs and GPUs%s%.*s", silent ? silent : "each host",
         span_length(remark) ? ": " : "", (int)span_length(remark), remark.at);
    description_free(out);
    *out = (struct description){0};
    return 0;
}

/* The first warning that a host's mapctl has printed. */
static void pass_on_warning(const char *printed, const struct notes *notes) {
    static const char start[] = "mapctl: warning: ";
    const char *warning = strstr(printed, start);
    if (!warning) return;
    warning += sizeof start - 1;
    note(notes, "%.*s", (int)strcspn(warning, "\n"), warning);
}

static int gather(void *notes, const struct allocation *job, bool gpus, struct description *out,
                  struct error *err) {
    if (!is_live(job)) return 0;
    struct memory_file commands;
    int rc = memory_file_open(&commands) ? write_commands(commands.out, job, gpus, err) : 0;
    if (commands.out) fputs("wait\n", commands.out);
    rc = memory_file_close(&commands, rc, err);
    char *printed = NULL;
    if (rc == 0) rc = shell_ask(commands.text, &printed, err);
    if (rc == 0) {
        rc = read_answers(printed, job, notes, out, err);
        if (rc > 0 && gpus) pass_on_warning(printed, notes);
    }
    out->gathered = rc > 0;
    free(commands.text);
    free(printed);
    return rc;
}

/* These take long to load, whatever hwloc is then asked. */
static const char plugins_variable[] = "HWLOC_PLUGINS_BLACKLIST";
static const char slow_plugins[] =
    "hwloc_gl,hwloc_opencl,hwloc_cuda,hwloc_nvml,hwloc_rsmi,hwloc_levelzero,hwloc_pci";

void gather_allow(struct machine_request *request, const struct notes *notes) {
    setenv(plugins_variable, slow_plugins, false); /* a failure costs only time */
    request->by_environment = true;
    request->gather = gather;
    request->gather_context = (void *)notes;
}

void gather_end(void) {
    const char *plugins = getenv(plugins_variable);
    if (plugins && strcmp(plugins, slow_plugins) == 0) unsetenv(plugins_variable);
}
