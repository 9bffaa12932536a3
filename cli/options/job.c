#include "cli/options/job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "formats/probe/allocation.h"

char *flux_hosts(void) {
    /* Inside one of an instance's jobs, the instance has more hosts than the job. */
    const char *command = getenv("FLUX_JOB_ID") ? "flux hostlist local" : "flux getattr hostlist";
    FILE *in = popen(command, "re"); // NOLINT(cert-env33-c): the commands are fixed
    if (!in) return NULL;
    char *line = NULL;
    size_t size = 0;
    const bool got = getline(&line, &size, in) > 1;
    if (pclose(in) != 0 || !got) {
        free(line);
        return NULL;
    }
    line[strcspn(line, "\n")] = '\0';
    return line;
}

/* The job on the machine's hosts, which may be only some of its own. */
struct share {
    int32_t hosts;
    int64_t tasks, cores, threads;
};

static struct share share_of(const struct allocation *job, const struct machine *machine) {
    struct share share = {0};
    for (const struct host *host = machine->hosts; host < machine->hosts + machine->host_count;
         host++) {
        const struct grant grant = allocation_grant(job, host->name);
        if (!grant.tasks) continue;
        const struct host_kind *kind = &machine->kinds[host->kind];
        share.hosts++;
        share.tasks += grant.tasks;
        for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++) {
            share.cores += !core->barred;
            share.threads += core->barred ? 0 : core->cpu_count;
        }
    }
    return share;
}

/* A job that names no number of tasks gets one for each CPU or slot, which ranks with several cores
 * or hardware threads fill just as well. */
static bool fills(struct share share, int32_t ranks, const struct constraints *constraints) {
    const int64_t cores = constraints_cores(constraints, ranks);
    return cores == share.tasks || (cores == share.cores && share.tasks >= share.threads);
}

static void compare_tasks(const struct call *call, const struct allocation *job, int32_t ranks,
                          const struct constraints *constraints, const struct machine *machine) {
    const struct share share = share_of(job, machine);
    const bool in_part = share.hosts && share.hosts < job->hosts.count;
    const int64_t tasks = job->tasks && !in_part ? job->tasks : share.tasks;
    if (!tasks || tasks == ranks || (!job->tasks && fills(share, ranks, constraints))) return;
    note(&call->notes, "the graph has %d ranks, but the job has %" PRId64 " tasks%s: %s", ranks,
         tasks, in_part ? " on these hosts" : "",
         tasks > ranks ? "is the graph of another run? If its last ranks are silent, give --ranks"
                       : "is the graph of another run?");
}

/* Returns whether the limits were in the way. */
static bool lift_task_limits(const struct call *call, const struct allocation *job, int32_t ranks,
                             const struct constraints *constraints, struct machine *machine) {
    const int32_t hosts = share_of(job, machine).hosts;
    if (!hosts || (ranks <= hosts && !constraints->ranks_per_host)) return false;
    for (struct host *host = machine->hosts; host < machine->hosts + machine->host_count; host++)
        if (allocation_grant(job, host->name).tasks) host->max_ranks = 0;
    if (!constraints->ranks_per_host)
        note(&call->notes,
             "the graph has %d ranks, but the node file has %d lines, one for each host: assuming "
             "that ranks may fill the hosts' cores; else give --ranks-per-host",
             ranks, hosts);
    return true;
}

/* Threads that were meant to have several cores would crowd on one. */
static void compare_cpus(const struct call *call, int32_t ranks,
                         const struct constraints *constraints) {
    const char *granted = getenv("SLURM_CPUS_PER_TASK");
    if (granted && strcmp(granted, "1") != 0 && !call_has(call, "cores-per-rank") &&
        constraints_cores(constraints, ranks) == ranks)
        note(&call->notes,
             "the job has %s CPUs per task, but each rank gets one core: give --cores-per-rank",
             granted);
}

int call_fit_job(const struct call *call, int32_t ranks, const struct constraints *constraints,
                 struct machine *machine, struct error *err) {
    /* Flux counts no tasks, and the variables of a job around it are not of its own jobs. */
    if (allocation_is_flux()) return 0;
    struct allocation job;
    const int rc = allocation_read(&job, err);
    if (rc == 0) {
        const bool lifted = allocation_lists_hosts_only(&job) &&
                            lift_task_limits(call, &job, ranks, constraints, machine);
        if (!lifted) compare_tasks(call, &job, ranks, constraints, machine);
        compare_cpus(call, ranks, constraints);
    }
    allocation_free(&job);
    return rc;
}
