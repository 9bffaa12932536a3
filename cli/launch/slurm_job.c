#include "cli/launch/slurm_job.h"

#include <string.h>

#include "cli/launch/shell.h"
#include "core/base/memory.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"

/* salloc and sbatch leave their options in variables, which srun takes for its own. */
static const struct request {
    const char *variable;
    const char *holding; /* the value must hold this text */
    bool gpus, binds, floats, per_task;
} requests[] = {
    {"SLURM_NTASKS_PER_NODE", "", .gpus = false},
    {"SLURM_GPUS", "", .gpus = true, .floats = true},
    {"SLURM_GPUS_PER_TASK", "", .gpus = true, .binds = true, .floats = true, .per_task = true},
    {"SLURM_TRES_PER_TASK", "gpu", .gpus = true, .binds = true, .floats = true, .per_task = true},
    {"SLURM_NTASKS_PER_GPU", "", .gpus = true, .binds = true, .floats = true},
    {"SLURM_GPU_BIND", "", .gpus = true, .binds = true},
    {"SLURM_TRES_BIND", "gpu", .gpus = true, .binds = true},
};

static bool is_made(const struct request *request) {
    const char *value = getenv(request->variable);
    return value && strstr(value, request->holding);
}

struct srun_job slurm_job_read(bool gpus) {
    struct srun_job job = {0};
    char *end = job.unset;
    for (const struct request *row = requests; row < requests + COUNT_OF(requests); row++) {
        if (!is_made(row) || (row->gpus && !gpus)) continue;
        end += sprintf(end, " -u %s", row->variable);
        job.binds_gpus |= row->binds;
        job.gpus_per_task |= row->per_task;
    }
    const char *size = getenv("SLURM_HET_SIZE");
    int64_t groups;
    if (size && span_integer(span_of(size), &groups) && groups > 1 && groups <= MAX_HOSTS)
        job.groups = (int32_t)groups;
    return job;
}

static bool gpus_float(void) {
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        if (requests[i].floats && is_made(&requests[i])) return true;
    return false;
}

struct counting {
    const struct names *hosts;
    int32_t *counts, gpus;
};

static int set_count(void *context, const char *name, struct error *err) {
    (void)err;
    const struct counting *counting = context;
    const int32_t host = names_find(counting->hosts, name);
    if (host >= 0) counting->counts[host] = counting->gpus;
    return 0;
}

/* In "GRES=gpu:a100:2(IDX:0-1),nic:1(IDX:0)", a count stands between a colon and a bracket. */
static int32_t count_gpus(struct span resources) {
    int32_t count = 0;
    for (struct span item; take_until(&resources, ")", &item);) {
        struct span resource, last;
        int64_t number;
        take_char(&item, ',');
        take_until(&item, "(", &resource);
        if (!span_starts(resource, "gpu:")) continue;
        while (take_until(&resource, ":", &last)) continue;
        if (take_digits(&last, MAX_GPUS, &number)) count += (int32_t)number;
    }
    return count;
}

/* scontrol has a line for like hosts: "Nodes=c,d CPU_IDs=0-1 Mem=0 GRES=gpu:2(IDX:0-1)". */
static int read_counts(struct span text, struct counting *counting, struct error *err) {
    struct span line, hosts, word;
    while (span_line(&text, &line)) {
        if (!span_word(&line, &hosts) || !span_starts(hosts, "Nodes=")) continue;
        hosts.at += strlen("Nodes=");
        while (span_word(&line, &word)) {
            if (!span_starts(word, "GRES=")) continue;
            word.at += strlen("GRES=");
            counting->gpus = count_gpus(word);
            if (hostlist_visit(hosts, set_count, counting, err) < 0)
                return blame(err, "scontrol", 0);
        }
    }
    return 0;
}

int slurm_count_floating_gpus(const struct names *hosts, int32_t *counts, struct error *err) {
    if (!gpus_float()) return 0;
    char *answer;
    int rc = shell_ask("scontrol -d show job \"$SLURM_JOB_ID\"", &answer, err);
    struct counting counting = {.hosts = hosts};
    counting.counts = counts;
    if (rc == 0) rc = read_counts(span_of(answer), &counting, err);
    free(answer);
    return rc;
}

void srun_on_hosts(FILE *out, const struct srun_job *job, const char *const *names, int32_t count,
                   int32_t gpus) {
    fprintf(out, "env -u SLURM_HOSTFILE%s srun -N %d -n %d -w '", job->unset, count, count);
    hostlist_write(out, names, count);
    fputs("' --distribution=cyclic --whole --cpu-bind=none", out);
    if (gpus) fprintf(out, " --gpus%s=%d", count > 1 ? "-per-node" : "", gpus);
}
