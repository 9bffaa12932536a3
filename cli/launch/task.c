#include "cli/launch/task.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/launch/ancestors.h"
#include "core/base/memory.h"
#include "formats/text/text.h"

enum role { GUEST, PROTOCOL, SCHEDULER };

/* No launcher clears the variables of one around it. Those that tend to be outside come last. A
 * protocol's variables may be set by any of the others, beside their own. */
static const struct launcher {
    enum role role;
    const char *rank, *size;
    const char *sign;    /* must be set too, where the rank's name could be another's */
    const char *daemons; /* the names of the processes that start its ranks, between blanks */
} launchers[] = {
    {GUEST, "RANK", "WORLD_SIZE", "LOCAL_RANK", " torchrun pt_elastic "},
    {GUEST, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE",
     .daemons = " orted orterun prted prterun prte mpirun mpiexec mpirun.openmpi mpiexec.openmpi "},
    {GUEST, "PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", " hydra_pmi_proxy pmi_proxy "},
    {GUEST, "PMI_ID", .sign = "PMI_PORT", .daemons = " hydra_pmi_proxy pmi_proxy "},
    {GUEST, "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", .daemons = " mpispawn "},
    {GUEST, "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", .daemons = " jsmd "},
    {PROTOCOL, "PALS_RANKID", .daemons = " palsd "},
    {PROTOCOL, "PMI_RANK", .size = "PMI_SIZE"},
    {PROTOCOL, "PMIX_RANK", .size = NULL},
    {GUEST, "ALPS_APP_PE", .daemons = " apshepherd "},
    {SCHEDULER, "FLUX_TASK_RANK", "FLUX_JOB_SIZE", .daemons = " flux-shell "},
    {SCHEDULER, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS", " slurmstepd "},
    {SCHEDULER, "SLURM_PROCID", .size = "SLURM_NTASKS"},
};

enum { LAUNCHERS = COUNT_OF(launchers), TORCHRUN = 0, HYDRA = 2, SRUN = LAUNCHERS - 2 };

/* What the launchers whose variables are set say, in the order of the table. */
struct claims {
    struct claim {
        const struct launcher *by;
        int64_t rank, size;
    } items[LAUNCHERS];
    int count;
};

static int read_count(const char *variable, int64_t *value, struct error *err) {
    const char *text = getenv(variable);
    if (text && span_integer(span_of(text), value) && *value >= 0) return 0;
    return error_set(err, "name the variable that holds the rank with --rank-variable",
                     "%s is '%s', which is not a number from 0 up", variable, text ? text : "");
}

/* A batch script has SLURM_PROCID too, though it is no task. */
static bool in_batch_script(void) {
    return getenv("SLURM_JOB_ID") && !getenv("SLURM_STEP_NUM_TASKS") && !getenv("SLURM_STEP_ID") &&
           !getenv("SLURM_STEPID");
}

/* Of the rows with one variable for the rank, only the first that is present counts. */
static int read_claims(const char *only, struct claims *claims, struct error *err) {
    claims->count = 0;
    for (const struct launcher *row = launchers; row < launchers + LAUNCHERS; row++) {
        bool present = getenv(row->rank) && (!row->sign || getenv(row->sign));
        for (int i = 0; i < claims->count; i++)
            present &= strcmp(claims->items[i].by->rank, row->rank) != 0;
        if (!present || (only && strcmp(only, row->rank) != 0)) continue;
        if (!only && row > &launchers[SRUN] && in_batch_script()) continue;
        struct claim *claim = &claims->items[claims->count++];
        *claim = (struct claim){.by = row};
        if (read_count(row->rank, &claim->rank, err) < 0 ||
            (row->size && getenv(row->size) && read_count(row->size, &claim->size, err) < 0))
            return -1;
    }
    return 0;
}

/* Keeps the marked claims, unless none is. Returns whether any is. */
static bool keep_marked(struct claims *claims, const bool *marked) {
    int kept = 0;
    for (int i = 0; i < claims->count; i++)
        if (marked[i]) claims->items[kept++] = claims->items[i];
    if (kept) claims->count = kept;
    return kept;
}

static bool is_daemon_of(const struct launcher *launcher, const struct ancestor *ancestor) {
    char word[sizeof ancestor->name + 2];
    snprintf(word, sizeof word, " %s ", ancestor->name);
    return launcher->daemons && strstr(launcher->daemons, word);
}

static bool was_set_below(const struct launcher *launcher, const struct ancestor *ancestor) {
    const char *const variables[] = {launcher->rank, launcher->size, launcher->sign};
    for (size_t i = 0; ancestor->environment && i < COUNT_OF(variables); i++)
        if (variables[i] && !ancestor_shares(ancestor, variables[i])) return true;
    return false;
}

/* The innermost launcher is the nearest ancestor that is one. It shows by its name, or by having
 * given its children values that it was not started with. */
static void keep_innermost(struct claims *claims) {
    struct ancestor ancestor = {.parent = getppid()};
    for (bool found = false; !found && ancestor_next(&ancestor);) {
        bool named[LAUNCHERS] = {0}, set[LAUNCHERS] = {0};
        for (int i = 0; i < claims->count; i++) {
            named[i] = is_daemon_of(claims->items[i].by, &ancestor);
            set[i] = was_set_below(claims->items[i].by, &ancestor);
        }
        found = keep_marked(claims, named) || keep_marked(claims, set);
    }
    free(ancestor.environment);
}

/* Where the processes do not tell: a scheduler that runs another number of tasks than a guest, or
 * does not say how many, has only started that guest. So has any scheduler around Hydra, which
 * often runs one rank for each of its proxies. The protocols that echo the scheduler go with it. */
static void drop_hosting_schedulers(struct claims *claims) {
    const struct claim *guest = &claims->items[0];
    bool marked[LAUNCHERS] = {0};
    for (int i = 0; i < claims->count; i++) marked[i] = true;
    for (int i = 1; i < claims->count && guest->by->role != SCHEDULER; i++) {
        const struct claim *outer = &claims->items[i];
        const bool rivals = outer->by <= &launchers[SRUN] && outer->size &&
                            outer->size == guest->size && guest->by != &launchers[HYDRA];
        if (outer->by->role != SCHEDULER || rivals) continue;
        marked[i] = false;
        for (int j = 1; j < i; j++)
            if (claims->items[j].by->role == PROTOCOL && claims->items[j].rank == outer->rank)
                marked[j] = false;
    }
    keep_marked(claims, marked);
}

/* A claim that contradicts the first, in its rank or also in its size; NULL if there is none. */
static const struct claim *find_dissent(const struct claims *claims, bool sizes) {
    const struct claim *first = claims->items;
    for (const struct claim *other = first + 1; other < first + claims->count; other++)
        if (other->rank != first->rank || (sizes && other->size && other->size != first->size))
            return other;
    return NULL;
}

int task_find(const char *rank_variable, struct task *task, struct error *err) {
    struct claims claims;
    *task = (struct task){.rank_variable = rank_variable};
    if (read_claims(rank_variable, &claims, err) < 0) return -1;
    if (!claims.count && rank_variable) return read_count(rank_variable, &task->rank, err);
    if (!claims.count)
        return error_set(err, "start it with mpirun, srun or the like, or give --rank-variable",
                         "no launcher has told this process its rank%s",
                         in_batch_script() ? ": a batch script is no task" : "");
    if (find_dissent(&claims, true)) keep_innermost(&claims);
    if (find_dissent(&claims, false)) drop_hosting_schedulers(&claims);
    const struct claim *first = claims.items, *other = find_dissent(&claims, false);
    if (other)
        return error_set(err, "name the innermost launcher's variable with --rank-variable",
                         "the launchers disagree on the rank: %s is %" PRId64
                         ", but %s is %" PRId64,
                         first->by->rank, first->rank, other->by->rank, other->rank);
    task->rank = first->rank;
    task->rank_variable = first->by->rank;
    for (const struct claim *claim = first; claim < first + claims.count && !task->size; claim++) {
        task->size = claim->size;
        task->size_variable = claim->by->size;
    }
    task->by_torchrun = first->by == &launchers[TORCHRUN];
    return task->by_torchrun ? read_count("LOCAL_RANK", &task->local_rank, err) : 0;
}

/* "n1" is also "n1.example.org", but "n1.a" is not "n1.b". */
static bool same_host(const char *a, const char *b) {
    const size_t length = strlen(a) < strlen(b) ? strlen(a) : strlen(b);
    return strncasecmp(a, b, length) == 0 && strchr(".", a[length]) && strchr(".", b[length]);
}

static const char wrong_host[] =
    "exec cannot move a rank: launch as 'mapctl map' prints, or map with --keep-hosts. If the host "
    "is right under another name, give --any-host";

/* Hydra copies SLURMD_NODENAME from the job's first host, and has a name of its own for this one.
 * That is only the line which its proxy has taken, so what Slurm told the proxy comes first. */
struct own_name task_host_name(void) {
    struct own_name name = allocation_own_name();
    const char *found = getenv("MPIR_CVAR_CH3_INTERFACE_HOSTNAME");
    if (!found) return name;
    struct ancestor ancestor = {.parent = getppid()};
    bool is_proxy = false;
    while (!is_proxy && ancestor_next(&ancestor))
        is_proxy = is_daemon_of(&launchers[HYDRA], &ancestor);
    if (is_proxy && ancestor_value(&ancestor, "SLURM_STEP_ID") &&
        ancestor_value(&ancestor, "SLURMD_NODENAME"))
        found = ancestor_value(&ancestor, "SLURMD_NODENAME");
    snprintf(name.text, sizeof name.text, "%s", found);
    free(ancestor.environment);
    return name;
}

static int check_name(const struct task *task, const char *host, struct error *err) {
    char here[256] = "";
    gethostname(here, sizeof here - 1);
    const struct own_name own = task_host_name();
    if (strcmp(host, "localhost") == 0 || same_host(host, here) || same_host(host, own.text))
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
