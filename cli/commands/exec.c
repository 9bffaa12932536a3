#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/commands/exec.h"
#include "cli/launch/memory_file.h"
#include "cli/launch/openmp.h"
#include "cli/launch/parts.h"
#include "cli/launch/rank_gpus.h"
#include "cli/launch/task.h"
#include "core/base/memory.h"
#include "formats/launcher/table.h"
#include "formats/machine/hwloc.h"
#include "formats/machine/numbers.h"
#include "formats/machine/syntax.h"

enum view { VIEW_AUTO, VIEW_OWN, VIEW_HOST };

static const char *view_name(size_t index) {
    static const char *const names[] = {"auto", "own", "host", NULL};
    return names[index];
}

const struct option rank_options[] = {
    {"visible-gpus", OPTION_CHOICE, .help = "only a rank's own, or those of its host's ranks too",
     .choices = view_name},
    {"any-host", OPTION_FLAG, .help = "do not check that this is the rank's host"},
    {0},
};

static const struct option exec_options[] = {
    {"mapping", OPTION_FILE, "FILE", .help = "the table that 'mapctl map' wrote"},
    {"rank-variable", OPTION_TEXT, "NAME", .help = "take the rank from this environment variable"},
    {"separator", OPTION_TEXT, "WORD", .help = "parts several programs: -n 16 ./ocean WORD ./air"},
    {0},
};

/* What the table says of one rank. */
struct rank_binding {
    char host[MAX_NAME_BYTES + 1];
    struct numbers cores, cpus;
    struct rank_gpus gpus;
    int64_t rows;
    bool with_peers;
    FILE *identities, *peers; /* collect the header's lines, and "HOST GPU" of every row */
};

static const char remake[] = "write the table again with 'mapctl map'";

static int read_row(struct rank_table *table, bool own, struct rank_binding *binding,
                    struct error *err) {
    struct rank_row row;
    if (own && binding->host[0])
        return lines_error(table->in, err, remake, "the rank is placed twice");
    if (rank_table_columns(table, &row, err) < 0) return -1;
    if (binding->with_peers)
        fprintf(binding->peers, "%.*s %.*s\n", (int)span_length(row.host), row.host.at,
                (int)span_length(row.gpu), row.gpu.at);
    if (!own) return 0;
    snprintf(binding->host, sizeof binding->host, "%.*s", (int)span_length(row.host), row.host.at);
    if (numbers_parse(row.cores, MAX_LISTED_CPUS, &binding->cores, err) < 0 ||
        numbers_parse(row.cpus, MAX_LISTED_CPUS, &binding->cpus, err) < 0 ||
        gpu_list_add(&binding->gpus.own, row.gpu, err) < 0)
        return blame(err, table->in->path, table->in->line);
    numbers_sort(&binding->cpus);
    return 0;
}

/* Reads to the end, so that every rank notices a table that was cut short. */
static int find_binding(struct lines *in, const struct task *task, struct rank_binding *binding,
                        struct error *err) {
    struct rank_table table = {.in = in, .identities = binding->identities};
    int64_t rank;
    int rc;
    while ((rc = rank_table_next(&table, &rank, err)) > 0) {
        const bool own = rank == task->rank;
        if ((own || binding->with_peers) && read_row(&table, own, binding, err) < 0) return -1;
        if (!binding->with_peers && rank_table_skip(&table, task->rank, err) < 0) return -1;
    }
    if (rc < 0) return -1;
    binding->rows = table.rows;
    const char *hint =
        "launch as many ranks as were mapped; under nested launchers, give --rank-variable";
    if (task->size && task->size != table.rows)
        return error_at(err, in->path, 0, hint,
                        "the table has %" PRId64 " ranks, but the job has %" PRId64 " (%s)",
                        table.rows, task->size, task->size_variable);
    if (binding->host[0]) return 0;
    return error_at(err, in->path, 0, hint,
                    "none of the table's %" PRId64 " ranks is %" PRId64 " (%s)", table.rows,
                    task->rank, task->rank_variable);
}

/* The kernel drops the CPUs that it will not give without a word, so ask what it gave. */
static int bind_cpus(const struct task *task, const struct rank_binding *binding,
                     struct error *err) {
    const struct numbers *cpus = &binding->cpus;
    cpu_set_t wanted[CPU_SETS] = {0}, given[CPU_SETS] = {0};
    for (int32_t i = 0; i < cpus->count; i++) CPU_SET_S(cpus->items[i], sizeof wanted, wanted);
    if (sched_setaffinity(0, sizeof wanted, wanted) == 0) sched_getaffinity(0, sizeof given, given);
    for (int32_t i = 0; i < cpus->count; i++)
        if (!CPU_ISSET_S(cpus->items[i], sizeof given, given))
            return error_set(
                err, "map again inside this job, so that the mapping uses the CPUs it was granted",
                "rank %" PRId64 " cannot have CPU %d on %s: it is absent, offline or not the job's",
                task->rank, cpus->items[i], binding->host);
    return 0;
}

static int add_peers(struct span rows, struct rank_binding *binding, struct error *err) {
    struct span line, host;
    while (span_line(&rows, &line))
        if (span_word(&line, &host) && span_is(host, binding->host) &&
            gpu_list_add(&binding->gpus.peers, span_trim(line), err) < 0)
            return -1;
    return 0;
}

/* The rank's host is known only from its row, so what concerns any host is put aside till then. */
static int read_binding(const char *path, const struct task *task, struct rank_binding *binding,
                        struct error *err) {
    struct lines in;
    if (lines_open(&in, path, err) < 0) return -1;
    struct memory_file identities, peers;
    binding->identities = memory_file_open(&identities);
    binding->peers = memory_file_open(&peers);
    int rc = binding->identities && binding->peers ? find_binding(&in, task, binding, err)
                                                   : error_memory(err);
    rc = memory_file_close(&peers, memory_file_close(&identities, rc, err), err);
    if (rc == 0 && add_peers(span_of(peers.text), binding, err) < 0) rc = blame(err, in.path, 0);
    if (rc == 0) rank_gpus_identify(&binding->gpus, span_of(identities.text), binding->host);
    free(identities.text);
    free(peers.text);
    lines_close(&in);
    return rc;
}

/* A training job's loaders want cores too, and a mapping gives a rank one unless it is told. */
static void warn_of_crowding(const struct call *call, const struct task *task,
                             const struct rank_binding *binding) {
    const char *ranks = getenv("LOCAL_WORLD_SIZE");
    cpu_set_t cpus[CPU_SETS];
    int64_t count;
    if (!task->by_torchrun || task->rank || binding->cores.count > 1 || !ranks ||
        !span_integer(span_of(ranks), &count) || count < 1 ||
        sched_getaffinity(0, sizeof cpus, cpus) < 0)
        return;
    const int64_t share = CPU_COUNT_S(sizeof cpus, cpus) / binding->cpus.count / count;
    if (share > 1)
        note(&call->notes,
             "each rank and its workers have one core, though there are %" PRId64
             " for each: map with --cores-per-rank, or use 'mapctl run'",
             share);
}

static int pick_program(const struct call *call, int64_t rank, int64_t ranks,
                        struct job_parts *parts, char ***program, struct error *err) {
    if (job_parts_parse(call->program, call_text(call, "separator"), parts, err) < 0 ||
        job_parts_fit(parts, ranks, err) < 0)
        return -1;
    for (int32_t p = 0; p < parts->count && parts->items[p].first <= rank; p++)
        *program = parts->items[p].words;
    return 0;
}

/* A script under torchrun takes the device LOCAL_RANK, which must then exist and be its own. */
static int point_local_rank(const struct call *call, const struct task *task,
                            const struct rank_gpus *gpus, struct error *err) {
    if (!task->by_torchrun || !gpus->shown) return 0;
    const int32_t devices = gpus->shown == gpus->own.count ? 1 : gpus->shown;
    if (task->local_rank < devices) return 0;
    if (task->local_rank == devices)
        note(&call->notes, "LOCAL_RANK is set to each rank's device, so it repeats on a host%s",
             gpus->peers.count ? "" : "; --visible-gpus host keeps it, and shows the peers");
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, task->local_rank % devices);
    return setenv("LOCAL_RANK", number, true) < 0 ? error_memory(err) : 0;
}

static int run_exec(const struct call *call, struct error *err) {
    if (!call_has(call, "mapping"))
        return error_usage(err, "write one with 'mapctl map GRAPH -o FILE'",
                           "exec needs --mapping FILE");
    struct task task;
    if (task_find(call_text(call, "rank-variable"), &task, err) < 0) return -1;
    const enum view view = (enum view)call_choice(call, "visible-gpus");
    const bool any_host = call_has(call, "any-host");
    struct rank_binding binding = {.with_peers = view == VIEW_HOST};
    int rc = read_binding(call_text(call, "mapping"), &task, &binding, err);
    struct job_parts parts = {0};
    char **program = call->program;
    if (rc == 0 && call_has(call, "separator"))
        rc = pick_program(call, task.rank, binding.rows, &parts, &program, err);
    if (rc == 0 && !any_host) rc = task_check_host(&task, binding.host, err);
    if (rc == 0) rc = rank_gpus_show(&binding.gpus, &task, any_host, err);
    if (rc == 0 && view != VIEW_OWN) rc = point_local_rank(call, &task, &binding.gpus, err);
    if (rc == 0) warn_of_crowding(call, &task, &binding);
    if (rc == 0) rc = bind_cpus(&task, &binding, err);
    if (rc == 0) rc = openmp_set(&task, program[0], binding.cores.count, &binding.cpus, err);
    if (rc == 0) {
        execvp(program[0], program);
        error_fill(err, false, NULL, 0,
                   "check the program's name, and that it is on this host's PATH",
                   "cannot run '%s': %s", program[0], strerror(errno));
    }
    free(binding.cores.items);
    free(binding.cpus.items);
    job_parts_free(&parts);
    return -1;
}

const struct command exec_command = {
    .name = "exec",
    .operands = "--mapping FILE -- PROGRAM...",
    .summary = "Bind this rank as a mapping says, then become the program",
    .example = "srun -n 64 --cpu-bind=none mapctl exec --mapping job.map -- ./app",
    .options = {exec_options, rank_options},
    .takes_program = true,
    .run = run_exec,
};
