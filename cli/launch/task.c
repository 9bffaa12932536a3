#include "cli/launch/task.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "formats/probe/allocation.h"

/* No launcher clears the variables of one around it, so those that tend to be outside come last. */
static const struct launcher {
    const char *rank, *size;
    const char *sign; /* must be set too, where the rank's name could be anybody's */
} launchers[] = {
    {"RANK", "WORLD_SIZE", "LOCAL_RANK"},
    {"OMPI_COMM_WORLD_RANK", .size = "OMPI_COMM_WORLD_SIZE"},
    {"PALS_RANKID", .size = NULL},
    {"PMI_RANK", .size = "PMI_SIZE"},
    {"PMI_ID", .sign = "PMI_PORT"},
    {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", "SLURM_PMIX_MAPPING_SERV"},
    {"PMIX_RANK", .size = NULL},
    {"FLUX_TASK_RANK", .size = "FLUX_JOB_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS"},
    {"SLURM_PROCID", .size = "SLURM_NTASKS"},
};

static int read_count(const char *variable, int64_t *value, struct error *err) {
    const char *text = getenv(variable);
    if (text && span_integer(span_of(text), value) && *value >= 0) return 0;
    return error_set(err, "name the variable that holds the rank with --rank-variable",
                     "%s is '%s', which is not a number from 0 up", variable, text ? text : "");
}

int task_find(const char *rank_variable, struct task *task, struct error *err) {
    *task = (struct task){.rank_variable = rank_variable};
    for (const struct launcher *row = launchers; row < launchers + COUNT_OF(launchers); row++) {
        const bool present = getenv(row->rank) && (!row->sign || getenv(row->sign));
        if (rank_variable ? strcmp(rank_variable, row->rank) != 0 : !present) continue;
        task->rank_variable = row->rank;
        if (row->size && getenv(row->size)) task->size_variable = row->size;
        break;
    }
    if (!task->rank_variable)
        return error_set(err, "start it with mpirun, srun or the like, or give --rank-variable",
                         "no launcher has told this process its rank");
    if (read_count(task->rank_variable, &task->rank, err) < 0) return -1;
    return task->size_variable ? read_count(task->size_variable, &task->size, err) : 0;
}

/* "n1" is also "n1.example.org", but "n1.a" is not "n1.b". */
static bool same_host(const char *a, const char *b) {
    if (!b) return false;
    const size_t length = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
    return strncasecmp(a, b, length) == 0 && strchr(".", a[length]) && strchr(".", b[length]);
}

static const char wrong_host[] =
    "exec cannot move a rank: launch as 'mapctl map' prints, or map with --keep-hosts. If the host "
    "is right under another name, give --any-host";

static int check_name(const struct task *task, const char *host, struct error *err) {
    char here[256] = "";
    gethostname(here, sizeof here - 1);
    /* Slurm and Hydra may know this host by a name of their own. */
    const struct own_name own = allocation_own_name();
    if (strcmp(host, "localhost") == 0 || same_host(host, here) || same_host(host, own.text) ||
        same_host(host, getenv("MPIR_CVAR_CH3_INTERFACE_HOSTNAME")))
        return 0;
    return error_set(err, wrong_host, "rank %" PRId64 " runs on %s, but the mapping puts it on %s",
                     task->rank, own.text, host);
}

static int check_number(const struct task *task, int64_t host, const char *variable,
                        struct error *err) {
    int64_t here;
    if (read_count(variable, &here, err) < 0) return -1;
    if (here == host) return 0;
    return error_set(err, wrong_host,
                     "rank %" PRId64 " runs on host %" PRId64
                     " (%s), but the mapping puts it on +n%" PRId64,
                     task->rank, here, variable, host);
}

int task_check_host(const struct task *task, const char *host, struct error *err) {
    int64_t number;
    if (strncmp(host, "+n", 2) != 0 || !span_integer(span_of(host + 2), &number) || number < 0)
        return check_name(task, host, err);
    if (getenv("GROUP_RANK")) return check_number(task, number, "GROUP_RANK", err);
    if (getenv("PALS_NODEID")) return check_number(task, number, "PALS_NODEID", err);
    struct allocation job;
    int rc = allocation_read(&job, err);
    if (rc == 0 && number < job.hosts.count)
        rc = check_name(task, job.hosts.text[number], err);
    else if (rc == 0)
        rc = error_set(err, "name the hosts with 'mapctl map --hosts', or give --any-host",
                       "cannot tell whether this is %s: the allocation in sight has %d hosts", host,
                       job.hosts.count);
    allocation_free(&job);
    return rc;
}
