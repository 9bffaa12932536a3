/* The default order of ranks that differ: in order over the allocation's hosts if they fit so, and
 * else any packing that can be found. */
#include "core/base/memory.h"
#include "core/place/needs/fill.h"
#include "core/place/needs/refusal.h"
#include "core/place/plan.h"

/* About a tenth of a second. Enough to settle jobs of a few dozen ranks either way. */
enum { BACKTRACKING_STEPS = 10000000 };

enum outcome { PACKED, IMPOSSIBLE, UNDECIDED };

/* As a launcher would: each rank on the host of the one before, or else on the next with room.
 * `limit`, if not NULL, says how many ranks each host takes. */
static bool fill_in_blocks(struct packing *packing, const int32_t *hosts, const int32_t *limit) {
    packing_put_all(packing, NULL);
    for (int32_t v = 0; v < packing->ranks; v++) {
        const int32_t host = packing->demands[v].host;
        if (host == NO_HOST) continue;
        if (!packing_fits(packing, host, &packing->usages[host], &packing->demands[v]))
            return false;
        packing_put(packing, v, host);
    }
    for (int32_t v = 0, i = 0; v < packing->ranks; v++)
        while (packing->host[v] == NO_HOST) {
            if (i == packing->hosts) return false;
            const struct usage *usage = &packing->usages[hosts[i]];
            if ((!limit || usage->ranks < limit[hosts[i]]) &&
                packing_fits(packing, hosts[i], usage, &packing->demands[v]))
                packing_put(packing, v, hosts[i]);
            else
                i++;
        }
    return true;
}

/* Deals the ranks out in blocks of the sizes that the packing has, if that is as good. */
static void straighten(struct packing *packing, const int32_t *hosts, int32_t *saved) {
    const struct crowding before = packing_crowding(packing);
    for (int32_t v = 0; v < packing->ranks; v++) saved[v] = packing->host[v];
    for (int32_t h = 0; h < packing->hosts; h++) packing->certain[h] = packing->usages[h].ranks;
    if (!fill_in_blocks(packing, hosts, packing->certain) ||
        crowding_compare(packing_crowding(packing), before) > 0)
        packing_put_all(packing, saved);
}

static int compare_rooms(const void *a, const void *b, void *context) {
    const struct room *rooms = context, *x = &rooms[*(const int32_t *)a];
    const struct room *y = &rooms[*(const int32_t *)b];
    if (x->gpus != y->gpus) return x->gpus - y->gpus;
    if (x->cores != y->cores) return x->cores - y->cores;
    if (x->ranks != y->ranks) return x->ranks - y->ranks;
    if (x->memory != y->memory) return x->memory < y->memory ? -1 : 1;
    return compare_ids(a, b);
}

static bool hosts_stand_alike(const struct packing *packing, int32_t a, int32_t b) {
    const struct room *x = &packing->rooms[a], *y = &packing->rooms[b];
    const struct usage *p = &packing->usages[a], *q = &packing->usages[b];
    return x->cores - p->cores == y->cores - q->cores && x->gpus - p->gpus == y->gpus - q->gpus &&
           x->memory - p->memory == y->memory - q->memory && x->ranks == y->ranks &&
           p->ranks == q->ranks && p->alone == q->alone && p->core_sharers == q->core_sharers &&
           p->gpu_sharers == q->gpu_sharers;
}

/* Tries every packing, depth first. It leaves out those that only exchange like ranks, by keeping
 * these in the hosts' order, and those that only exchange like hosts. `at` is scratch: where in
 * `hosts` each of the hardest ranks is. */
static enum outcome backtrack(struct packing *packing, const int32_t *hosts, int32_t *at) {
    packing_put_all(packing, NULL);
    int32_t depth = 0;
    for (int64_t steps = 0; depth >= 0 && depth < packing->ranks;) {
        const int32_t rank = packing->hardest[depth];
        const struct demand *demand = &packing->demands[rank];
        const bool follows_like =
            depth && demands_equal(demand, &packing->demands[packing->hardest[depth - 1]]);
        const int32_t first = follows_like ? at[depth - 1] : 0;
        int32_t i = packing->host[rank] == NO_HOST ? first : at[depth] + 1;
        packing_put(packing, rank, NO_HOST);
        for (; i < packing->hosts; i++) {
            if (++steps > BACKTRACKING_STEPS) return UNDECIDED;
            const bool repeats = i > first && demand->host == NO_HOST &&
                                 hosts_stand_alike(packing, hosts[i - 1], hosts[i]);
            if (!repeats && packing_fits(packing, hosts[i], &packing->usages[hosts[i]], demand))
                break;
        }
        if (i < packing->hosts) {
            packing_put(packing, rank, hosts[i]);
            at[depth++] = i;
        } else {
            depth--;
        }
    }
    return depth < 0 ? IMPOSSIBLE : PACKED;
}

/* Small hosts first keeps the large ones for the ranks that need them. Spreading the ranks mixes
 * those that are heavy in one resource with those that are heavy in another. */
static enum outcome pack_somehow(struct packing *packing, int32_t *by_size, int32_t *scratch) {
    for (int32_t h = 0; h < packing->hosts; h++) by_size[h] = h;
    qsort_r(by_size, packing->hosts, sizeof *by_size, compare_rooms, packing->rooms);
    if (fill_in_order(packing, by_size)) return PACKED;
    packing->spread = !packing->spread;
    const bool packed = fill_in_order(packing, by_size);
    packing->spread = !packing->spread;
    return packed ? PACKED : backtrack(packing, by_size, scratch);
}

static int check_blocks(const struct packing *packing, struct error *err) {
    const struct host *hosts = packing->machine->hosts;
    for (int32_t v = 1; v < packing->ranks; v++) {
        const struct host *before = &hosts[packing->host[v - 1]], *own = &hosts[packing->host[v]];
        if (own->order < before->order)
            return error_set(
                err, "let ranks change hosts",
                "the ranks are to fill the hosts in order, but their needs put rank %d "
                "on '%s' and rank %d on '%s'",
                v - 1, before->name, v, own->name);
    }
    return 0;
}

static enum outcome pack(struct packing *packing, const int32_t *in_order, int32_t *by_size,
                         int32_t *scratch) {
    if (!packing_minds_crowding(packing) && fill_in_blocks(packing, in_order, NULL)) return PACKED;
    const enum outcome outcome =
        fill_in_order(packing, in_order) ? PACKED : pack_somehow(packing, by_size, scratch);
    if (outcome == PACKED) straighten(packing, in_order, scratch);
    return outcome;
}

/* Returns 1 if the ranks are packed, 0 with a refusal in *err if not, or -1. */
static int try_to_pack(struct packing *packing, struct error *err) {
    if (refuse_by_counting(packing, err) < 0) return 0;
    int32_t *in_order = hosts_by_order(packing->machine);
    int32_t *by_size = array_new(packing->hosts, sizeof *by_size);
    int32_t *scratch = array_new(packing->ranks, sizeof *scratch);
    int rc = in_order && by_size && scratch ? 1 : error_memory(err);
    const enum outcome outcome = rc > 0 ? pack(packing, in_order, by_size, scratch) : PACKED;
    if (outcome == IMPOSSIBLE) rc = 0;
    if (outcome == UNDECIDED) rc = fill_by_rebalancing(packing, err);
    if (rc == 0) refuse_packing(packing, outcome == IMPOSSIBLE, err);
    free(in_order);
    free(by_size);
    free(scratch);
    return rc;
}

int fill_by_default(const struct machine *machine, const struct constraints *constraints,
                    int32_t ranks, struct packing *out, struct error *err) {
    if (packing_new(machine, constraints, ranks, false, out, err) < 0) return -1;
    int rc = try_to_pack(out, err);
    if (rc == 0 && constraints->oversubscribe) {
        packing_free(out);
        rc = packing_new(machine, constraints, ranks, true, out, err);
        if (rc == 0) rc = try_to_pack(out, err);
    }
    if (rc <= 0) return -1;
    return constraints->keep_hosts ? check_blocks(out, err) : 0;
}
