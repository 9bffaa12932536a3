/* The command that starts a job from a table. */
#include "formats/launcher/formats.h"
#include "formats/launcher/slurm.h"

/* `exec` moves no rank, so the launcher gets the table's hosts as a list. */
int launch_table(FILE *out, struct launch *launch, struct error *err) {
    (void)err;
    launch->wrapped = true;
    const struct plan *plan = launch->placement->plan;
    const bool srun = launch->in_slurm && !machine_is_relative(plan->machine);
    const bool listed = plan->machine->host_count > 1;
    if (listed)
        fprintf(out, "awk '!/^#/ {print $2}' <%s >%s.hosts && ", launch->file, launch->file);
    if (srun) {
        if (listed) fprintf(out, "SLURM_HOSTFILE=%s.hosts ", launch->file);
        srun_begin(out, plan);
        fprintf(out, "%s --cpu-bind=none", listed ? " --distribution=arbitrary" : "");
        return 0;
    }
    fprintf(out, "mpirun -np %d --bind-to none", plan->ranks);
    if (listed) fprintf(out, " --hostfile %s.hosts --map-by seq", launch->file);
    if (plan->constraints.per_thread || plan->constraints.oversubscribe)
        fputs(" --oversubscribe", out);
    return 0;
}
