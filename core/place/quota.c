#include "core/place/quota.h"

#include <inttypes.h>

#include "core/base/memory.h"

struct caps {
    int32_t copies;
    int32_t per_host; /* 0 for none */
    bool granted;     /* a host takes no more tasks than the allocation grants there */
};

/* Sets every host's quota to what the bounds allow, and returns the sum. */
static int64_t allow(const struct plan *plan, struct quota *quota, struct caps caps) {
    int64_t sum = 0;
    for (int32_t h = 0; h < plan->machine->host_count; h++) {
        const struct host *host = &plan->machine->hosts[h];
        int64_t ranks = (int64_t)quota->bindings[host->kind] * caps.copies;
        if (ranks > plan->ranks && caps.copies > 1) ranks = plan->ranks;
        if (caps.per_host && ranks > caps.per_host) ranks = caps.per_host;
        if (caps.granted && host->max_ranks && ranks > host->max_ranks) ranks = host->max_ranks;
        sum += quota->ranks[h] = (int32_t)ranks;
    }
    return sum;
}

static int refuse_for_cores(const struct plan *plan, int64_t bindings, struct error *err) {
    const struct machine *machine = plan->machine;
    const struct constraints *asked = &plan->constraints;
    int32_t cores = 0, with_gpus = 0;
    for (int32_t h = 0; h < machine->host_count; h++) {
        const struct host_kind *kind = &machine->kinds[machine->hosts[h].kind];
        with_gpus += kind->gpu_count > 0;
        if (kind->gpu_count || !asked->gpus) cores += host_kind_usable(kind);
    }
    if (asked->gpus && !with_gpus)
        return error_set(err, "describe the hosts by an hwloc XML file that lists their GPUs",
                         "%d ranks need GPUs, but the machine has 0", plan->ranks);
    const char *where = asked->gpus && with_gpus < machine->host_count ? " on hosts with GPUs" : "";
    const char *hint = bindings
                           ? "add hosts, or let ranks share cores with the option 'oversubscribe'"
                           : "ask for fewer cores per rank, or keep fewer free";
    if (asked->cores_per_rank > 1)
        return error_set(err, hint,
                         "%d ranks of %d cores each need %" PRId64 " cores; the %d usable ones%s "
                         "hold only %" PRId64 " such ranks, as none may span hosts",
                         plan->ranks, asked->cores_per_rank,
                         (int64_t)plan->ranks * asked->cores_per_rank, cores, where, bindings);
    return error_set(err, hint, "%d ranks do not fit on %" PRId64 " usable %s%s", plan->ranks,
                     bindings, asked->per_thread ? "hardware threads" : "cores", where);
}

/* Names the first bound that is too tight by itself. */
static int refuse(const struct plan *plan, struct quota *quota, struct caps caps,
                  struct error *err) {
    int64_t room = allow(plan, quota, (struct caps){.copies = caps.copies});
    if (room < plan->ranks) return refuse_for_cores(plan, room, err);
    room = allow(plan, quota, (struct caps){caps.copies, caps.per_host, false});
    if (room < plan->ranks)
        return error_set(err, "raise the option 'ranks-per-host', or add hosts",
                         "%d ranks do not fit: at %d per host, the %d host(s) hold only %" PRId64,
                         plan->ranks, caps.per_host, plan->machine->host_count, room);
    return error_set(
        err, "ask the scheduler for more tasks, or go past them with the option 'oversubscribe'",
        "%d ranks do not fit: the allocation's tasks leave room for only %" PRId64, plan->ranks,
        allow(plan, quota, caps));
}

/* Lowers *bound, one of the caps, to the least value from 1 up at which the ranks still fit. */
static void tighten(const struct plan *plan, struct quota *quota, struct caps *caps,
                    int32_t *bound) {
    int32_t low = 1, high = *bound;
    while (low < high) {
        *bound = low + (high - low) / 2;
        if (allow(plan, quota, *caps) >= plan->ranks)
            high = *bound;
        else
            low = *bound + 1;
    }
    *bound = low;
}

/* Cuts the quotas down to what a launcher deals out: it fills the hosts in the allocation's order,
 * or gives them equal blocks, the first ones a rank more. */
static int deal_blocks(const struct plan *plan, struct quota *quota, struct caps caps,
                       struct error *err) {
    const struct machine *machine = plan->machine;
    const struct constraints *asked = &plan->constraints;
    int32_t *by_order = hosts_by_order(machine);
    if (!by_order) return error_memory(err);
    const bool equal = asked->fill == FILL_SPREAD || asked->gpus || caps.copies > 1;
    if (equal) {
        caps.per_host = caps.per_host ? caps.per_host : plan->ranks;
        tighten(plan, quota, &caps, &caps.per_host);
    }
    int64_t excess = allow(plan, quota, caps) - plan->ranks;
    for (int32_t i = machine->host_count - 1; excess; i--) {
        int32_t *ranks = &quota->ranks[by_order[i]];
        const int64_t cut = equal ? *ranks == caps.per_host : *ranks < excess ? *ranks : excess;
        *ranks -= (int32_t)cut;
        excess -= cut;
    }
    free(by_order);
    return 0;
}

int quota_build(const struct plan *plan, struct quota *quota, struct error *err) {
    const struct machine *machine = plan->machine;
    const struct constraints *asked = &plan->constraints;
    *quota = (struct quota){.bindings = array_new(machine->kind_count, sizeof *quota->bindings),
                            .ranks = array_new(machine->host_count, sizeof *quota->ranks)};
    if (!quota->bindings || !quota->ranks) return error_memory(err);
    for (int32_t k = 0; k < machine->kind_count; k++)
        quota->bindings[k] = bindings_count(&machine->kinds[k], asked);

    struct caps caps = {1, asked->ranks_per_host, true};
    if (asked->oversubscribe && allow(plan, quota, caps) < plan->ranks)
        caps = (struct caps){plan->ranks, asked->ranks_per_host, false};
    if (allow(plan, quota, caps) < plan->ranks) return refuse(plan, quota, caps, err);
    tighten(plan, quota, &caps, &caps.copies);
    quota->copies = caps.copies;
    allow(plan, quota, caps);
    return asked->keep_hosts || asked->block_slots ? deal_blocks(plan, quota, caps, err) : 0;
}

void quota_free(struct quota *quota) {
    free(quota->bindings);
    free(quota->ranks);
}
