/* The host file of MPICH's Hydra: a line "host:2 binding=user:1+9,4-5" for each run of consecutive
 * ranks on one host, in OS numbers. */
#include <string.h>

#include "core/base/memory.h"
#include "formats/launcher/formats.h"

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

int hydra_check(const struct launch *launch, struct error *err) {
    const struct plan *plan = launch->placement->plan;
    int32_t *runs = array_new(plan->machine->host_count, sizeof *runs), split = 0;
    const int rc = runs ? check_runs(launch->placement, runs, &split, err) : error_memory(err);
    free(runs);
    if (rc == 0 && split)
        note(launch->notes,
             "the ranks of %d host(s) are not consecutive, so MPICH takes each for several nodes "
             "that share no memory; --keep-hosts avoids that",
             split);
    return rc;
}

static int launch_hydra(FILE *out, struct launch *launch, struct error *err) {
    fprintf(out, "mpiexec.hydra -f %s -n %d", launch->file, launch->placement->plan->ranks);
    return hydra_check(launch, err);
}

const struct placement_format hydra_format = {"hydra", .needs_names = true, .write = write_hydra,
                                              .launch = launch_hydra};
