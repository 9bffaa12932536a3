/* The host file of MPICH's Hydra: a line "host:2 binding=user:1+9,4-5" for each run of consecutive
 * ranks on one host, in OS numbers. */
#include <string.h>

#include "core/base/memory.h"
#include "formats/launcher/slurm.h"

/* Hydra reads lines into 16 KiB; the rest of that is left for the host's name and the count. */
enum { LONGEST_LIST = 16000 };

static int32_t run_end(const struct placement *placement, int32_t rank) {
    const struct host *host = placement_host(placement, rank);
    while (rank < placement->plan->ranks && placement_host(placement, rank) == host) rank++;
    return rank;
}

static const char *cpus_of(const struct placement *placement, int32_t rank) {
    return placement_ranges(placement, placement_cpus(placement, rank), '+');
}

static int write_hydra(FILE *out, const struct placement *placement, struct error *err) {
    (void)err;
    for (int32_t begin = 0, end; begin < placement->plan->ranks && !ferror(out); begin = end) {
        end = run_end(placement, begin);
        fprintf(out, "%s:%d binding=user:", placement_host(placement, begin)->name, end - begin);
        for (int32_t v = begin; v < end; v++)
            fprintf(out, "%s%c", cpus_of(placement, v), v + 1 < end ? ',' : '\n');
    }
    return 0;
}

static int check_runs(const struct placement *placement, int32_t *runs, int32_t *split,
                      struct error *err) {
    for (int32_t begin = 0, end; begin < placement->plan->ranks; begin = end) {
        const struct host *host = placement_host(placement, begin);
        size_t length = 0;
        end = run_end(placement, begin);
        for (int32_t v = begin; v < end; v++) length += strlen(cpus_of(placement, v)) + 1;
        if (length > LONGEST_LIST)
            return error_set(
                err, "use --format table, which 'mapctl exec' binds by",
                "the CPUs of %s take %zu characters, but a line of Hydra's holds only %d",
                host->name, length, LONGEST_LIST);
        *split += ++runs[host->order] == 2;
    }
    return 0;
}

/* Whether the lines are in the order of Slurm's nodes, which is that of their names. */
static bool is_in_slurms_order(const struct placement *placement) {
    for (int32_t v = run_end(placement, 0); v < placement->plan->ranks; v = run_end(placement, v))
        if (strverscmp(placement_host(placement, v - 1)->name, placement_host(placement, v)->name) >
            0)
            return false;
    return true;
}

/* In a Slurm job, Hydra has srun start a proxy for each line, and a proxy takes its line from
 * SLURM_NODEID. Lines in any other order than Slurm's would run on the wrong hosts, or hang. So
 * srun is told to keep their order, and each proxy gets its task's number under that name. */
static void write_for_slurm(FILE *out, const struct launch *launch, int32_t hosts) {
    const bool ordered = is_in_slurms_order(launch->placement);
    if (ordered && !launch->job.binds_gpus) return;
    if (launch->job.unset[0]) fprintf(out, "env%s ", launch->job.unset);
    fputs("HYDRA_LAUNCHER=slurm HYDRA_LAUNCHER_EXTRA_ARGS='--whole", out);
    srun_keep_gpus(out, launch);
    if (!ordered)
        fprintf(out, " -N %d -m arbitrary --overcommit env -SSLURM_NODEID=${SLURM_PROCID}", hosts);
    fputs("' ", out);
}

int hydra_begin(FILE *out, const struct launch *launch, const char *hosts, struct error *err) {
    const struct machine *machine = launch->placement->plan->machine;
    int32_t *runs = array_new(machine->host_count, sizeof *runs), split = 0, used = 0;
    const int rc = runs ? check_runs(launch->placement, runs, &split, err) : error_memory(err);
    for (int32_t h = 0; rc == 0 && h < machine->host_count; h++) used += runs[h] > 0;
    free(runs);
    if (rc < 0) return -1;
    if (split)
        note(launch->notes,
             "the ranks of %d host(s) are not consecutive, so MPICH takes each for several nodes "
             "that share no memory; --keep-hosts avoids that",
             split);
    if (launch->in_slurm) write_for_slurm(out, launch, used);
    fprintf(out, "%s -f %s", launch->program ? launch->program : "mpiexec.hydra", hosts);
    return 0;
}

static int launch_hydra(FILE *out, struct launch *launch, struct error *err) {
    if (hydra_begin(out, launch, launch->file, err) < 0) return -1;
    fprintf(out, " -n %d", launch->placement->plan->ranks);
    return 0;
}

const struct placement_format hydra_format = {"hydra", .needs_names = true, .write = write_hydra,
                                              .launch = launch_hydra};
