#include "cli/options/plan.h"

#include "cli/options/machine.h"
#include "core/base/memory.h"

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
    struct machine_request request = call_machine_request(call, constraints_want_gpus(constraints));
    request.keep_free = call_text(call, "keep-free");
    return machine_load(&request, &call->notes, machine, err);
}
