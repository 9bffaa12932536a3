/* Slurm's host file: line i holds the host of rank i. The CPUs go into the command. */
#include "formats/launcher/slurm.h"

#include <string.h>

#include "core/base/memory.h"

/* The number of GPUs that each host with ranks has; 0 if they differ. */
static int32_t gpus_per_host(const struct placement *placement) {
    const int32_t count = placement_kind(placement, 0)->gpu_count;
    for (int32_t v = 1; v < placement->plan->ranks; v++)
        if (placement_kind(placement, v)->gpu_count != count) return 0;
    return count;
}

void srun_keep_gpus(FILE *out, const struct launch *launch) {
    if (launch->job.binds_gpus) fputs(" --gpu-bind=none", out);
    if (launch->job.gpus_per_task && gpus_per_host(launch->placement))
        fprintf(out, " --gpus-per-node=%d", gpus_per_host(launch->placement));
}

void srun_begin(FILE *out, const struct launch *launch) {
    const struct plan *plan = launch->placement->plan;
    if (plan->shared) fputs("OMPI_MCA_mpi_yield_when_idle=1 ", out);
    if (launch->job.unset[0]) fprintf(out, "env%s ", launch->job.unset);
    fprintf(out, "%s -n %d --whole%s", launch->program ? launch->program : "srun", plan->ranks,
            plan->constraints.oversubscribe ? " --overcommit" : "");
    srun_keep_gpus(out, launch);
}

/* srun numbers the tasks of a heterogeneous job component by component, whatever it is told. */
static void write_components(FILE *out, const struct launch *launch) {
    const struct placement *placement = launch->placement;
    bool in_order = true;
    for (int32_t v = 1; v < placement->plan->ranks; v++)
        in_order &= placement_host(placement, v - 1)->order <= placement_host(placement, v)->order;
    if (!in_order)
        note(launch->notes, "srun cannot move ranks between the hosts of a heterogeneous job: to "
                            "launch with it, map with --keep-hosts");
    fprintf(out, "%s --het-group=0-%d --whole --cpu-bind=none%s",
            launch->program ? launch->program : "srun", launch->job.groups - 1,
            launch->job.binds_gpus ? " --gpu-bind=none" : "");
}

void srun_unbound(FILE *out, const struct launch *launch, const char *hosts) {
    const struct machine *machine = launch->placement->plan->machine;
    if (launch->job.groups > 1) {
        write_components(out, launch);
        return;
    }
    const bool listed = launch_lists_hosts(launch, true);
    if (listed) fprintf(out, "SLURM_HOSTFILE=%s ", hosts);
    srun_begin(out, launch);
    if (listed)
        fputs(" --distribution=arbitrary", out);
    else if (machine_is_named(machine))
        fprintf(out, " -N 1 -w %s", machine->hosts[0].name);
    fputs(" --cpu-bind=none", out);
}

/* The first rank that is its host's t-th task is the model for all others that are. */
struct models {
    int32_t *rank, count;
    int32_t *tasks; /* so far, by host */
    int32_t *cpus;  /* scratch */
    size_t capacity;
};

static int find_models(const struct placement *placement, struct models *models,
                       struct error *err) {
    for (int32_t v = 0; v < placement->plan->ranks; v++) {
        const int32_t task = models->tasks[placement_host(placement, v)->order]++;
        if (task == models->count) models->rank[models->count++] = v;
        const struct id_list own = placement_cpus(placement, v);
        if (!array_reserve(&models->cpus, &models->capacity, own.count, sizeof *own.items))
            return error_memory(err);
        const size_t size = own.count * sizeof *own.items;
        memcpy(models->cpus, own.items, size);
        const struct id_list model = placement_cpus(placement, models->rank[task]);
        if (model.count != own.count || memcmp(models->cpus, model.items, size) != 0) return 0;
    }
    return 1;
}

static void write_mask(FILE *out, struct id_list cpus) {
    fputs("0x", out);
    for (int32_t i = cpus.count - 1, place = cpus.items[i] / 4; place >= 0; place--) {
        unsigned digit = 0;
        for (; i >= 0 && cpus.items[i] / 4 == place; i--) digit |= 1U << cpus.items[i] % 4;
        fprintf(out, "%x", digit);
    }
}

static void write_models(FILE *out, const struct placement *placement,
                         const struct models *models) {
    bool masks = false;
    for (int32_t t = 0; t < models->count; t++)
        masks |= placement_cpus(placement, models->rank[t]).count > 1;
    fprintf(out, " --cpu-bind=%s_cpu", masks ? "mask" : "map");
    for (int32_t t = 0; t < models->count; t++) {
        const struct id_list cpus = placement_cpus(placement, models->rank[t]);
        fputc(t ? ',' : ':', out);
        if (masks)
            write_mask(out, cpus);
        else
            fprintf(out, "%d", cpus.items[0]);
    }
}

int srun_bind(FILE *out, const struct placement *placement, struct error *err) {
    const struct plan *plan = placement->plan;
    struct models models = {.rank = array_new(plan->ranks, sizeof *models.rank),
                            .tasks = array_new(plan->machine->host_count, sizeof *models.tasks)};
    const int rc =
        models.rank && models.tasks ? find_models(placement, &models, err) : error_memory(err);
    if (rc > 0) write_models(out, placement, &models);
    free(models.rank);
    free(models.tasks);
    free(models.cpus);
    return rc;
}

static int launch_slurm(FILE *out, struct launch *launch, struct error *err) {
    if (launch->job.groups > 1) {
        launch->wrapped = true;
        write_components(out, launch);
        return 0;
    }
    fprintf(out, "SLURM_HOSTFILE=%s ", launch->file);
    srun_begin(out, launch);
    fputs(" --distribution=arbitrary", out);
    const int bound = launch->wrapped ? 0 : srun_bind(out, launch->placement, err);
    launch->wrapped = !bound;
    if (!bound) fputs(" --cpu-bind=none", out);
    return bound < 0 ? -1 : 0;
}

static int write_slurm(FILE *out, const struct placement *placement, struct error *err) {
    (void)err;
    for (int32_t v = 0; v < placement->plan->ranks; v++)
        fprintf(out, "%s\n", placement_host(placement, v)->name);
    return 0;
}

const struct placement_format slurm_format = {"slurm", .needs_names = true, .write = write_slurm,
                                              .launch = launch_slurm};
