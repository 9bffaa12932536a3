#include <errno.h>
#include <inttypes.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

#include "cli/commands/commands.h"
#include "cli/launch/task.h"
#include "core/base/memory.h"
#include "formats/launcher/placement.h"
#include "formats/launcher/table.h"
#include "formats/machine/numbers.h"
#include "formats/machine/syntax.h"

enum { CPU_SETS = 64 }; /* of 1,024 CPUs each: more than Linux can have */

static const struct option exec_options[] = {
    {"mapping", OPTION_FILE, "FILE", .help = "the table that 'mapctl map' wrote"},
    {"rank-variable", OPTION_TEXT, "NAME", .help = "take the rank from this environment variable"},
    {"any-host", OPTION_FLAG, .help = "do not check that this is the rank's host"},
    {0},
};

/* By enum gpu_vendor: the variable that selects a GPU, and what makes its index count cards in PCI
 * order. A NULL value removes a variable that would select again among those left. */
static const struct {
    const char *variable, *others[2][2];
} vendors[] = {
    [GPU_NVIDIA] = {"CUDA_VISIBLE_DEVICES", {{"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}}},
    [GPU_AMD] = {"ROCR_VISIBLE_DEVICES", {{"HIP_VISIBLE_DEVICES"}, {"CUDA_VISIBLE_DEVICES"}}},
    [GPU_INTEL] = {"ZE_AFFINITY_MASK",
                   {{"ZE_FLAT_DEVICE_HIERARCHY", "COMPOSITE"},
                    {"ZE_ENABLE_PCI_ID_DEVICE_ORDER", "1"}}},
};

/* One rank's row. */
struct rank_binding {
    char host[MAX_NAME_BYTES + 1];
    struct numbers cores, cpus;
    size_t vendor;
    int64_t gpu; /* -1 for none */
};

static const char remake[] = "write the table again with 'mapctl map'";

static int read_gpu(const struct lines *in, struct span text, struct rank_binding *binding,
                    struct error *err) {
    const char *colon = memchr(text.at, ':', span_length(text));
    if (colon && span_integer((struct span){colon + 1, text.end}, &binding->gpu) &&
        binding->gpu >= 0)
        for (; gpu_vendor_name(binding->vendor); binding->vendor++)
            if (span_is((struct span){text.at, colon}, gpu_vendor_name(binding->vendor))) return 0;
    return lines_error(in, err, remake, "'%.*s' is not a GPU such as nvidia:0", SHOWN(text));
}

static int read_row(struct rank_table *table, struct rank_binding *binding, struct error *err) {
    struct rank_row row;
    if (binding->host[0]) return lines_error(table->in, err, remake, "the rank is placed twice");
    if (rank_table_columns(table, &row, err) < 0 ||
        numbers_parse(row.cores, MAX_LISTED_CPUS, &binding->cores, err) < 0 ||
        numbers_parse(row.cpus, MAX_LISTED_CPUS, &binding->cpus, err) < 0)
        return blame(err, table->in->path, table->in->line);
    snprintf(binding->host, sizeof binding->host, "%.*s", (int)span_length(row.host), row.host.at);
    return span_length(row.gpu) ? read_gpu(table->in, row.gpu, binding, err) : 0;
}

/* Reads to the end, so that every rank notices a table that was cut short. */
static int find_binding(struct lines *in, const struct task *task, struct rank_binding *binding,
                        struct error *err) {
    struct rank_table table = {.in = in};
    int64_t rank;
    int rc;
    while ((rc = rank_table_next(&table, &rank, err)) > 0) {
        if (rank == task->rank && read_row(&table, binding, err) < 0) return -1;
        if (rank_table_skip(&table, task->rank, err) < 0) return -1;
    }
    if (rc < 0) return -1;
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

static int set_variables(const struct rank_binding *binding, struct error *err) {
    char number[24];
    snprintf(number, sizeof number, "%d", binding->cores.count);
    int rc = setenv("OMP_NUM_THREADS", number, false) | setenv("OMP_PLACES", "cores", false) |
             setenv("OMP_PROC_BIND", "close", false);
    if (binding->gpu >= 0) {
        snprintf(number, sizeof number, "%" PRId64, binding->gpu);
        rc |= setenv(vendors[binding->vendor].variable, number, true);
        for (size_t i = 0; i < COUNT_OF(vendors->others); i++) {
            const char *const *other = vendors[binding->vendor].others[i];
            if (other[0]) rc |= other[1] ? setenv(other[0], other[1], true) : unsetenv(other[0]);
        }
    }
    return rc ? error_memory(err) : 0;
}

static int run_exec(const struct call *call, struct error *err) {
    if (!call_has(call, "mapping"))
        return error_usage(err, "write one with 'mapctl map GRAPH -o FILE'",
                           "exec needs --mapping FILE");
    struct task task;
    struct lines in;
    struct rank_binding binding = {.gpu = -1};
    if (task_find(call_text(call, "rank-variable"), &task, err) < 0 ||
        lines_open(&in, call_text(call, "mapping"), err) < 0)
        return -1;
    int rc = find_binding(&in, &task, &binding, err);
    lines_close(&in);
    if (rc == 0 && !call_has(call, "any-host")) rc = task_check_host(&task, binding.host, err);
    if (rc == 0) rc = bind_cpus(&task, &binding, err);
    if (rc == 0) rc = set_variables(&binding, err);
    free(binding.cores.items);
    free(binding.cpus.items);
    if (rc < 0) return -1;
    execvp(call->program[0], call->program);
    return error_set(err, "check the program's name, and that it is on this host's PATH",
                     "cannot run '%s': %s", call->program[0], strerror(errno));
}

const struct command exec_command = {
    .name = "exec",
    .operands = "--mapping FILE -- PROGRAM...",
    .summary = "Bind this rank as a mapping says, then become the program",
    .example = "srun -n 64 --cpu-bind=none mapctl exec --mapping job.map -- ./app",
    .options = {exec_options},
    .takes_program = true,
    .run = run_exec,
};
