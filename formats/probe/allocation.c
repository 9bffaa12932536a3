#include "formats/probe/allocation.h"

#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"
#include "formats/text/lines.h"

/* NULL if it is unset or empty. */
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static int read_counts(const char *name, int32_t hosts, struct numbers *counts, struct error *err) {
    if (!variable(name)) return 0;
    if (numbers_parse(span_of(variable(name)), MAX_HOSTS, counts, err) < 0)
        return blame(err, name, 0);
    if (counts->count == hosts) return 0;
    return error_at(err, name, 0, "is it left over from another job? Unset it",
                    "%d counts for the job's %d hosts", counts->count, hosts);
}

static int read_slurm(const char *list, struct allocation *out, struct error *err) {
    out->slurm = true;
    if (hostlist_parse(span_of(variable(list)), &out->hosts, err) < 0) return blame(err, list, 0);
    /* Inside a step, such as an interactive shell, the tasks are the step's and not the job's. */
    if (!variable("SLURM_STEP_NODELIST") &&
        read_counts("SLURM_TASKS_PER_NODE", out->hosts.count, &out->tasks, err) < 0)
        return -1;
    return read_counts("SLURM_JOB_CPUS_PER_NODE", out->hosts.count, &out->cpus, err);
}

static int add_task(void *context, const char *name, struct error *err) {
    struct allocation *allocation = context;
    struct numbers *tasks = &allocation->tasks;
    const int32_t host = names_add(&allocation->hosts, name, err);
    if (host < 0) return -1;
    if (!array_reserve(&tasks->items, &tasks->capacity, (size_t)host + 1, sizeof *tasks->items))
        return error_memory(err);
    if (host == tasks->count) tasks->items[tasks->count++] = 0;
    if (host < MAX_HOSTS && tasks->items[host]++ < MAX_CORES) return 0;
    return error_set(err, "is it the right file?", "more than the limit of %d hosts or %d tasks",
                     MAX_HOSTS, MAX_CORES);
}

/* The node file names a host once for each task. */
static int read_pbs(const char *path, struct allocation *out, struct error *err) {
    struct lines in;
    if (lines_open(&in, path, err) < 0) {
        error_hint(err, "PBS_NODEFILE names it; it exists only on the job's first host");
        return -1;
    }
    int rc = lines_need(&in, "#", "the first host", err) < 0 ? -1 : 1;
    while (rc > 0) {
        struct span name;
        span_word(&in.rest, &name);
        if (lines_end(&in, err) < 0 || hostlist_visit(name, add_task, out, err) < 0)
            rc = blame(err, path, in.line);
        else
            rc = lines_next_data(&in, "#", err);
    }
    lines_close(&in);
    return rc;
}

int allocation_read(struct allocation *out, struct error *err) {
    *out = (struct allocation){0};
    if (variable("SLURM_JOB_NODELIST")) return read_slurm("SLURM_JOB_NODELIST", out, err);
    if (variable("SLURM_NODELIST")) return read_slurm("SLURM_NODELIST", out, err);
    return variable("PBS_NODEFILE") ? read_pbs(variable("PBS_NODEFILE"), out, err) : 0;
}

void allocation_free(struct allocation *allocation) {
    names_free(&allocation->hosts);
    free(allocation->tasks.items);
    free(allocation->cpus.items);
    *allocation = (struct allocation){0};
}

struct own_name allocation_own_name(void) {
    struct own_name name = {"localhost"};
    if (variable("SLURMD_NODENAME"))
        snprintf(name.text, sizeof name.text, "%s", variable("SLURMD_NODENAME"));
    else
        gethostname(name.text, sizeof name.text - 1);
    return name;
}
