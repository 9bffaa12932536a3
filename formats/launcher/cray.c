/* Cray MPICH's rank order: entry k is the rank that runs as the launcher's task k, the tasks
 * filling one host after another. The file names neither hosts nor CPUs, so the command does. */
#include "core/base/memory.h"
#include "formats/launcher/formats.h"
#include "formats/launcher/mapping.h"
#include "formats/launcher/slurm.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"

enum { PER_LINE = 512 };
static const char other_way[] = "use --format slurm, which can say that";

static int write_cray(FILE *out, const struct placement *placement, struct error *err) {
    const int32_t n = placement->plan->ranks;
    int32_t *task = array_new(n, sizeof *task), *rank = array_new(n, sizeof *rank);
    const int rc = task && rank ? plan_block_order(placement->plan, task, err) : error_memory(err);
    for (int32_t v = 0; v < n && rc == 0; v++) rank[placement->slot[v]] = v;
    for (int32_t k = 0; k < n && rc == 0; k++)
        fprintf(out, "%d%c", rank[task[k]], k + 1 < n && (k + 1) % PER_LINE ? ',' : '\n');
    free(task);
    free(rank);
    return rc;
}

/* Writes the options that put the tasks on their hosts: equal blocks, of which the last may be
 * short. */
static int write_hosts(FILE *out, const struct placement *tasks, struct error *err) {
    const struct plan *plan = tasks->plan;
    const int32_t block = plan_host_end(plan, tasks->slot[0]) - tasks->slot[0];
    for (int32_t k = 0; k < plan->ranks; k++)
        if (placement_host(tasks, k)->order != k / block)
            return error_set(err, other_way,
                             "the cray format needs equal hosts, but %s has not the %d ranks of %s",
                             plan->machine->names.text[k ? placement_host(tasks, k - 1)->order : 0],
                             block, placement_host(tasks, 0)->name);
    const int32_t hosts = (plan->ranks + block - 1) / block;
    const char *const *names = (const char *const *)plan->machine->names.text;
    bool sorted = true;
    for (int32_t h = 1; h < hosts; h++) sorted &= strverscmp(names[h - 1], names[h]) < 0;
    /* srun fills the hosts in the order of their names, unless it is given one for each task. */
    if (machine_is_named(plan->machine) && !sorted) {
        for (int32_t k = 0; k < plan->ranks; k++)
            fprintf(out, "%s%s", k ? "," : " -w ", names[k / block]);
        fputs(" --distribution=arbitrary", out);
        return 0;
    }
    fprintf(out, " -N %d", hosts);
    if (machine_is_named(plan->machine)) {
        fputs(" -w '", out);
        hostlist_write(out, names, hosts);
        fputc('\'', out);
    } else {
        fputs(" --relative=0", out);
    }
    fprintf(out, " --distribution=plane=%d", block);
    return 0;
}

static int launch_cray(FILE *out, struct launch *launch, struct error *err) {
    const struct plan *plan = launch->placement->plan;
    /* Under this reordering the launcher's variables give `exec` the task, and not the rank. */
    if (constraints_want_gpus(&plan->constraints))
        return error_set(err, other_way, "the cray format cannot give ranks their GPUs");
    if (launch->job.groups > 1)
        return error_set(err, other_way, "the cray format cannot span a heterogeneous job");
    if (plan->shared) return error_set(err, other_way, "the cray format cannot share cores");
    fprintf(out, "MPICH_RANK_REORDER_METHOD=3 MPICH_RANK_REORDER_FILE=%s ", launch->file);
    srun_begin(out, launch);
    struct placement tasks;
    int rc = placement_new(plan, &tasks, err);
    if (rc == 0) rc = plan_block_order(plan, tasks.slot, err);
    if (rc == 0) rc = write_hosts(out, &tasks, err);
    if (rc == 0) rc = srun_bind(out, &tasks, err);
    if (rc == 0)
        rc = error_set(err, other_way, "the cray format needs the same CPUs on every host");
    placement_free(&tasks);
    return rc < 0 ? -1 : 0;
}

static int read_order(struct lines *in, const struct plan *plan, const int32_t *task,
                      struct mapping *mapping, struct error *err) {
    int rc;
    for (int32_t k = 0; (rc = lines_next_data(in, "#", err)) > 0;) {
        struct span line = span_trim(in->rest);
        line.end -= line.end[-1] == ',';
        if (numbers_parse(line, plan->ranks, &mapping->list, err) < 0)
            return blame(err, in->path, in->line);
        /* An entry past the last repeats a rank or names none, and is refused for that. */
        for (int32_t i = 0; i < mapping->list.count; i++, k++)
            if (mapping_put(mapping, mapping->list.items[i],
                            plan->bindings[task[k % plan->ranks]].core, err) < 0)
                return -1;
    }
    return rc;
}

static int read_cray(struct lines *in, struct mapping *mapping, struct error *err) {
    struct constraints constraints = mapping->plan->constraints;
    constraints.block_slots = true;
    struct plan plan;
    if (plan_build(mapping->plan->machine, &constraints, mapping->plan->ranks, NULL, &plan, err) <
        0)
        return -1;
    int32_t *task = array_new(plan.ranks, sizeof *task);
    int rc = task ? plan_block_order(&plan, task, err) : error_memory(err);
    if (rc == 0) rc = read_order(in, &plan, task, mapping, err);
    free(task);
    plan_free(&plan);
    return rc;
}

const struct placement_format cray_format = {"cray", .block_slots = true, .write = write_cray,
                                             .launch = launch_cray, .read = read_cray};
