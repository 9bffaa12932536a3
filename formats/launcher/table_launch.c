/* The command that starts a job from a table. `exec` moves no rank, so the launcher gets the
 * table's hosts as a list. */
#include <stdlib.h>

#include "formats/launcher/formats.h"

/* srun takes a single host as an option. */
bool launch_lists_hosts(const struct launch *launch, bool by_srun) {
    const struct machine *machine = launch->placement->plan->machine;
    if (by_srun) return machine->host_count > 1 && launch->job.groups <= 1;
    return machine->host_count > 1 || machine_is_named(machine);
}

void mpirun_unbound(FILE *out, const struct launch *launch, const char *option, const char *hosts) {
    const struct plan *plan = launch->placement->plan;
    fputs(" --bind-to none", out);
    if (launch_lists_hosts(launch, false)) fprintf(out, " %s %s --map-by seq", option, hosts);
    if (plan->constraints.per_thread || plan->constraints.oversubscribe || launch->lacks_slots)
        fputs(" --oversubscribe", out);
    if (plan->shared) fputs(MPIRUN_YIELD, out);
}

int launch_table(FILE *out, struct launch *launch, struct error *err) {
    const struct plan *plan = launch->placement->plan;
    const bool by_srun = launch->in_slurm && !machine_is_relative(plan->machine);
    char *hosts;
    if (asprintf(&hosts, "%s.mapctl-hosts", launch->file) < 0) return error_memory(err);
    launch->wrapped = true;
    if (launch_lists_hosts(launch, by_srun))
        fprintf(out, "awk '!/^#/ {print $2}' <%s >%s && ", launch->file, hosts);
    if (by_srun) {
        srun_unbound(out, launch, hosts);
    } else {
        fprintf(out, "mpirun -np %d", plan->ranks);
        mpirun_unbound(out, launch, "--hostfile", hosts);
    }
    free(hosts);
    return 0;
}
