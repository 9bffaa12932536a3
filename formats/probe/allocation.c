#include "formats/probe/allocation.h"

#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/machine/bytes.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/numbers.h"
#include "formats/machine/syntax.h"
#include "formats/text/lines.h"

enum { MAX_HET_GROUPS = 128 /* Slurm's own limit */, MEBIBYTE = 1 << 20, MAX_MEBIBYTES = 1 << 30 };
static const char interactive_step[] = "4294967290";
static const char stale[] = "is it left over from another job? Unset it";

/* NULL if it is unset or empty. */
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* Adds to what the job has of a host. */
static int add_grant(struct allocation *job, const char *name, struct grant more,
                     struct error *err) {
    const int32_t known = job->hosts.count;
    if (!array_reserve(&job->grants, &job->capacity, (size_t)known + 1, sizeof *job->grants))
        return error_memory(err);
    const int32_t host = names_add(&job->hosts, name, err);
    if (host < 0) return -1;
    struct grant *grant = &job->grants[host];
    if (host == known) *grant = (struct grant){.group = more.group};
    grant->tasks += more.tasks;
    grant->cpus += more.cpus;
    grant->memory += more.memory;
    if (host < MAX_HOSTS && grant->tasks <= MAX_CORES && grant->cpus <= MAX_CORES) return 0;
    return error_set(err, stale, "more than the limit of %d hosts or %d tasks", MAX_HOSTS,
                     MAX_CORES);
}

struct adding {
    struct allocation *job;
    struct grant each;
};

static int add_listed(void *context, const char *name, struct error *err) {
    const struct adding *adding = context;
    return add_grant(adding->job, name, adding->each, err);
}

static int add_hostlist(struct allocation *job, struct span list, int32_t tasks,
                        struct error *err) {
    struct adding adding = {job, {.tasks = tasks}};
    return hostlist_visit(list, add_listed, &adding, err);
}

/* A Slurm job, or one component of a heterogeneous job, whose variables end in its number. */
struct component {
    int32_t group; /* -1 for a whole job */
    char name[64]; /* of the variable that was last asked for */
    struct names hosts;
    struct numbers tasks, cpus; /* by host; empty if Slurm does not tell */
    int64_t asked, memory_per_host, memory_per_cpu;
};

static const char *slurm_variable(struct component *component, const char *name) {
    snprintf(component->name, sizeof component->name,
             component->group < 0 ? "%s" : "%s_HET_GROUP_%d", name, component->group);
    return variable(component->name);
}

/* Leaves *value as it is if the variable is not set. */
static int read_count(struct component *component, const char *name, int64_t max, int64_t *value,
                      struct error *err) {
    const char *text = slurm_variable(component, name);
    if (!text || (span_integer(span_of(text), value) && *value >= 0 && *value <= max)) return 0;
    return error_at(err, component->name, 0, stale, "'%.60s' is not a count", text);
}

static int read_counts(struct component *component, const char *name, struct numbers *counts,
                       struct error *err) {
    const char *text = slurm_variable(component, name);
    if (!text) return 0;
    if (numbers_parse(span_of(text), MAX_HOSTS, counts, err) < 0)
        return blame(err, component->name, 0);
    if (counts->count == component->hosts.count) return 0;
    return error_at(err, component->name, 0, stale, "%d counts for the job's %d hosts",
                    counts->count, component->hosts.count);
}

/* Slurm writes mebibytes. A user who sets the variable for srun may write a unit. */
static int read_memory(struct component *component, const char *name, int64_t *mebibytes,
                       struct error *err) {
    const char *text = slurm_variable(component, name);
    int64_t bytes;
    if (!text || is_digit(text[strlen(text) - 1]) || !bytes_parse(span_of(text), &bytes) ||
        bytes / MEBIBYTE > MAX_MEBIBYTES)
        return read_count(component, name, MAX_MEBIBYTES, mebibytes, err);
    *mebibytes = bytes / MEBIBYTE;
    return 0;
}

static int read_component(struct component *component, struct error *err) {
    const char *list = slurm_variable(component, "SLURM_JOB_NODELIST");
    if (!list) list = slurm_variable(component, "SLURM_NODELIST");
    if (!list)
        return error_at(err, "SLURM_HET_SIZE", 0, stale, "the hosts of component %d are not set",
                        component->group);
    if (hostlist_parse(span_of(list), &component->hosts, err) < 0)
        return blame(err, component->name, 0);
    /* Inside a step the tasks are the step's and not the job's, but the shell that salloc opens on
     * a host keeps the job's total. */
    const bool in_step = component->group < 0 && variable("SLURM_STEP_NODELIST");
    const char *step = variable("SLURM_STEP_ID");
    const bool has_total = !in_step || (step && strcmp(step, interactive_step) == 0);
    if (!in_step && read_counts(component, "SLURM_TASKS_PER_NODE", &component->tasks, err) < 0)
        return -1;
    if (has_total && read_count(component, "SLURM_NTASKS", MAX_CORES, &component->asked, err) < 0)
        return -1;
    if (read_memory(component, "SLURM_MEM_PER_NODE", &component->memory_per_host, err) < 0 ||
        read_memory(component, "SLURM_MEM_PER_CPU", &component->memory_per_cpu, err) < 0)
        return -1;
    return read_counts(component, "SLURM_JOB_CPUS_PER_NODE", &component->cpus, err);
}

static struct grant grant_in(const struct component *component, int32_t host) {
    struct grant grant = {.tasks = component->tasks.count ? component->tasks.items[host] : 0,
                          .cpus = component->cpus.count ? component->cpus.items[host] : 0,
                          .group = component->group < 0 ? 0 : component->group};
    const int64_t by_cpu = component->memory_per_cpu * grant.cpus;
    const int64_t mebibytes = component->memory_per_host ? component->memory_per_host : by_cpu;
    if (mebibytes <= MAX_MEBIBYTES) grant.memory = mebibytes * MEBIBYTE;
    return grant;
}

static int add_component(int32_t group, struct allocation *out, struct error *err) {
    struct component component = {.group = group};
    int rc = read_component(&component, err);
    for (int32_t h = 0; h < component.hosts.count && rc == 0; h++)
        rc = add_grant(out, component.hosts.text[h], grant_in(&component, h), err);
    /* The total is known only if every component states its part. */
    const bool known = component.asked && (group <= 0 || out->tasks);
    out->tasks = known && out->tasks <= MAX_CORES ? out->tasks + (int32_t)component.asked : 0;
    names_free(&component.hosts);
    free(component.tasks.items);
    free(component.cpus.items);
    return rc;
}

/* In a heterogeneous job the plain variables are missing, or tell of one component alone. */
static int read_slurm(struct allocation *out, struct error *err) {
    struct component whole = {.group = -1};
    int64_t groups = 0;
    if (read_count(&whole, "SLURM_HET_SIZE", MAX_HET_GROUPS, &groups, err) < 0) return -1;
    if (groups == 0) return add_component(-1, out, err);
    out->groups = (int32_t)groups;
    for (int32_t group = 0; group < groups; group++)
        if (add_component(group, out, err) < 0) return -1;
    return 0;
}

/* The file that the variable names has a line with a host for each task. */
static int read_node_file(const char *name, struct allocation *out, struct error *err) {
    struct lines in;
    if (lines_open(&in, variable(name), err) < 0) {
        error_hint(err, "%s names it; it exists only on the job's first host", name);
        return -1;
    }
    int rc = lines_need(&in, "#", "the first host", err) < 0 ? -1 : 1;
    while (rc > 0) {
        struct span host;
        span_word(&in.rest, &host);
        if (lines_end(&in, err) < 0 || add_hostlist(out, host, 1, err) < 0)
            rc = blame(err, in.path, in.line);
        else
            rc = lines_next_data(&in, "#", err);
    }
    lines_close(&in);
    return rc;
}

static int read_pbs(struct allocation *out, struct error *err) {
    return read_node_file("PBS_NODEFILE", out, err);
}

/* "n1 8 n2 8". Under IBM's cluster manager, the list opens with the one slot of a launch host,
 * which runs the job's script and none of its tasks. */
static int read_lsf_counts(struct allocation *out, struct error *err) {
    static const char name[] = "LSB_MCPU_HOSTS";
    struct span rest = span_of(variable(name)), host, count;
    bool launch_host = variable("CSM_ALLOCATION_ID");
    for (int64_t slots; span_word(&rest, &host); launch_host = false) {
        if (!span_word(&rest, &count) || !span_integer(count, &slots) || slots < 1 ||
            slots > MAX_CORES)
            return error_at(err, name, 0, stale, "no count of slots follows '%.*s'", SHOWN(host));
        if (launch_host && slots == 1 && span_length(span_trim(rest))) continue;
        if (add_hostlist(out, host, (int32_t)slots, err) < 0) return blame(err, name, 0);
    }
    return out->hosts.count ? 0 : error_at(err, name, 0, stale, "it names no host");
}

static int read_lsf_file(struct allocation *out, struct error *err) {
    return read_node_file("LSB_DJOB_HOSTFILE", out, err);
}

/* "n1 n1 n2 n2". */
static int read_lsf_slots(struct allocation *out, struct error *err) {
    static const char name[] = "LSB_HOSTS";
    for (struct span rest = span_of(variable(name)), host; span_word(&rest, &host);)
        if (add_hostlist(out, host, 1, err) < 0) return blame(err, name, 0);
    return out->hosts.count ? 0 : error_at(err, name, 0, stale, "it names no host");
}

/* The first variable that is set decides. Those without a reader only show that there is a job. */
static const struct {
    const char *name;
    enum scheduler scheduler;
    int (*read)(struct allocation *out, struct error *err);
} sources[] = {
    {"SLURM_HET_SIZE", SCHEDULER_SLURM, read_slurm},
    {"SLURM_JOB_NODELIST", SCHEDULER_SLURM, read_slurm},
    {"SLURM_NODELIST", SCHEDULER_SLURM, read_slurm},
    {"PBS_NODEFILE", SCHEDULER_PBS, read_pbs},
    {"LSB_MCPU_HOSTS", SCHEDULER_LSF, read_lsf_counts},
    {"LSB_DJOB_HOSTFILE", SCHEDULER_LSF, read_lsf_file},
    {"LSB_HOSTS", SCHEDULER_LSF, read_lsf_slots},
    {.name = "FLUX_URI"},
    {.name = "SLURM_JOB_ID"},
    {.name = "PBS_JOBID"},
    {.name = "LSB_JOBID"},
    {.name = "PE_HOSTFILE"},
    {.name = "COBALT_NODEFILE"},
    {.name = "OAR_NODEFILE"},
};

int allocation_read(struct allocation *out, struct error *err) {
    *out = (struct allocation){0};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (!variable(sources[i].name)) continue;
        out->scheduler = sources[i].scheduler;
        if (sources[i].read) return sources[i].read(out, err);
        out->unread = sources[i].name;
        break;
    }
    return 0;
}

bool allocation_is_flux(void) {
    return variable("FLUX_URI");
}

/* A host with several of Flux's brokers is listed for each. */
int allocation_of_flux(const char *hosts, struct allocation *out, struct error *err) {
    *out = (struct allocation){.scheduler = SCHEDULER_FLUX};
    return add_hostlist(out, span_of(hosts), 0, err) < 0 ? blame(err, "flux", 0) : 0;
}

void allocation_free(struct allocation *allocation) {
    names_free(&allocation->hosts);
    free(allocation->grants);
    *allocation = (struct allocation){0};
}

struct grant allocation_grant(const struct allocation *job, const char *name) {
    const int32_t host = name ? names_match(&job->hosts, name) : -1;
    return host < 0 ? (struct grant){0} : job->grants[host];
}

bool allocation_lists_hosts_only(const struct allocation *job) {
    bool only = job->scheduler == SCHEDULER_PBS;
    for (int32_t h = 0; h < job->hosts.count; h++) only &= job->grants[h].tasks == 1;
    return only;
}

struct own_name allocation_own_name(void) {
    struct own_name name = {"localhost"};
    if (variable("SLURMD_NODENAME"))
        snprintf(name.text, sizeof name.text, "%s", variable("SLURMD_NODENAME"));
    else
        gethostname(name.text, sizeof name.text - 1);
    return name;
}
