#include "cli/options/plan.h"

#include "cli/options/machine.h"
#include "core/base/memory.h"
#include "formats/machine/numbers.h"

static const char *fill_name(size_t index) {
    static const char *const names[] = {[FILL_PACK] = "pack", [FILL_SPREAD] = "spread"};
    return index < COUNT_OF(names) ? names[index] : NULL;
}

const struct option plan_options[] = {
    {"fill", OPTION_CHOICE, .help = "with cores to spare: the cheapest, or even shares",
     .choices = fill_name},
    {"cores-per-rank", OPTION_INTEGER, "N", "give each rank N cores, for its threads", .min = 1,
     .max = MAX_CORES},
    {"rank-per-thread", OPTION_FLAG, .help = "give each rank one hardware thread, not a core"},
    {"ranks-per-host", OPTION_INTEGER, "N", "put at most N ranks on a host", .min = 1,
     .max = MAX_VERTICES},
    {"keep-free", OPTION_TEXT, "CPUS", .help = "leave the cores of these OS CPUs empty: 0-1,64"},
    {"oversubscribe", OPTION_FLAG, .help = "let ranks share cores when there are too few"},
    {"gpus", OPTION_FLAG, .help = "give each rank a GPU, and cores near it"},
    {"keep-hosts", OPTION_FLAG, .help = "leave ranks on the hosts of the launcher's block order"},
    {0},
};

/* Returns whether the machine has that CPU. */
static bool bar_cores(struct machine *machine, int32_t cpu) {
    bool found = false;
    for (int32_t k = 0; k < machine->kind_count; k++) {
        const struct host_kind *kind = &machine->kinds[k];
        for (struct core *core = kind->cores; core < kind->cores + kind->core_count; core++)
            for (int32_t i = core->first_cpu; i < core->first_cpu + core->cpu_count; i++)
                if (kind->cpus[i] == cpu) found = core->barred = true;
    }
    return found;
}

static int load_machine(const struct call *call, bool gpus, struct machine *machine,
                        struct error *err) {
    const char *list = call_text(call, "keep-free");
    struct numbers cpus = {0};
    int rc = list ? numbers_parse(span_of(list), MAX_LISTED_CPUS, &cpus, err) : 0;
    if (rc < 0)
        error_blame_call(err);
    else
        rc = call_machine(call, gpus, machine, err);
    int32_t found = 0;
    for (int32_t i = 0; i < cpus.count && rc == 0; i++) found += bar_cores(machine, cpus.items[i]);
    if (rc == 0 && found < cpus.count)
        note(&call->notes, "--keep-free %s: the job has only %d of these %d CPUs", list, found,
             cpus.count);
    free(cpus.items);
    return rc;
}

int call_constraints(const struct call *call, struct machine *machine,
                     struct constraints *constraints, struct error *err) {
    *constraints =
        (struct constraints){.fill = (enum fill)call_choice(call, "fill"),
                             .cores_per_rank = (int32_t)call_integer(call, "cores-per-rank", 1),
                             .ranks_per_host = (int32_t)call_integer(call, "ranks-per-host", 0),
                             .per_thread = call_has(call, "rank-per-thread"),
                             .oversubscribe = call_has(call, "oversubscribe"),
                             .gpus = call_has(call, "gpus"),
                             .keep_hosts = call_has(call, "keep-hosts")};
    if (constraints->per_thread && constraints->cores_per_rank > 1)
        return error_usage(
            err, "keep one of them",
            "--rank-per-thread gives a rank 1 hardware thread, --cores-per-rank %d cores",
            constraints->cores_per_rank);
    return load_machine(call, constraints->gpus, machine, err);
}
