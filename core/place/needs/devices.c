/* Deals one host's GPUs to ranks that have their cores: first to those that need their own, and
 * what is left evenly to those that share. Near pairs are made first and then ever farther ones, so
 * no rank gets a far GPU while a near one is idle. */
#include <limits.h>

#include "core/base/memory.h"
#include "core/place/needs/layout.h"

enum { NONE = -1 };

int gpu_remoteness(const struct host_kind *kind, int32_t gpu, int32_t core) {
    const struct gpu *own = &kind->gpus[gpu];
    if (core >= own->first_core && core < own->first_core + own->core_count) return 0;
    return 1 + kind->tree.depth - tree_parting(&kind->tree, own->first_core, core);
}

struct dealing {
    const struct packing *packing;
    const struct host_kind *kind;
    struct layout *layout;
    const int32_t *ranks;
    int32_t count;
    int32_t users[MAX_GPUS];
    int32_t each, more; /* a GPU takes `each` users, and `more` of them take one more */
};

static int32_t *gpus_of(const struct dealing *dealing, int32_t rank) {
    return dealing->layout->numbers + dealing->layout->bindings[rank].cores +
           dealing->packing->demands[rank].cores;
}

/* 0 if all the rank's cores are near the GPU, 1 if some are, and more the farther the nearest is.
 */
static int rank_remoteness(const struct dealing *dealing, int32_t gpu, int32_t rank) {
    const int32_t *cores = dealing->layout->numbers + dealing->layout->bindings[rank].cores;
    int nearest = INT_MAX, farthest = 0;
    for (int32_t i = 0; i < dealing->packing->demands[rank].cores; i++) {
        const int own = gpu_remoteness(dealing->kind, gpu, cores[i]);
        if (own < nearest) nearest = own;
        if (own > farthest) farthest = own;
    }
    return farthest ? 1 + nearest : 0;
}

/* Of the GPUs within reach that take another user: the least used, then the one that is near the
 * fewest cores, as other ranks have the most use for the others. */
static int32_t find_gpu(const struct dealing *dealing, int32_t rank, int reach) {
    const struct gpu *gpus = dealing->kind->gpus;
    const int32_t *users = dealing->users;
    int32_t best = NONE;
    for (int32_t g = 0; g < dealing->kind->gpu_count; g++) {
        if (users[g] >= dealing->each + (dealing->more > 0)) continue;
        if (rank_remoteness(dealing, g, rank) > reach) continue;
        if (best == NONE || users[g] < users[best] ||
            (users[g] == users[best] && gpus[g].core_count < gpus[best].core_count))
            best = g;
    }
    return best;
}

static void deal_within(struct dealing *dealing, bool sharers, int reach) {
    for (int32_t i = 0; i < dealing->count; i++) {
        const int32_t rank = dealing->ranks[i];
        const struct demand *demand = &dealing->packing->demands[rank];
        int32_t *gpus = gpus_of(dealing, rank);
        for (int32_t k = 0; k < demand->gpus && demand->shares_gpu == sharers; k++) {
            if (gpus[k] != NONE) continue;
            if ((gpus[k] = find_gpu(dealing, rank, reach)) == NONE) break;
            dealing->more -= dealing->users[gpus[k]]++ == dealing->each;
        }
    }
}

void layout_deal_gpus(const struct packing *packing, const int32_t *ranks, int32_t count,
                      struct layout *layout) {
    const int32_t host = packing->host[*ranks];
    const struct usage *usage = &packing->usages[host];
    const struct host_kind *kind = &packing->machine->kinds[packing->machine->hosts[host].kind];
    struct dealing dealing = {packing, kind, layout, ranks, count, .each = 1};
    for (int32_t i = 0; i < count; i++)
        for (int32_t k = 0; k < packing->demands[ranks[i]].gpus; k++)
            gpus_of(&dealing, ranks[i])[k] = NONE;
    const int farthest = kind->tree.depth + 2;
    for (int reach = 0; reach <= farthest && usage->gpus; reach++)
        deal_within(&dealing, false, reach);
    if (usage->gpu_sharers) {
        for (int32_t g = 0; g < kind->gpu_count; g++)
            if (dealing.users[g]) dealing.users[g] = INT32_MAX;
        const int32_t left = kind->gpu_count - (int32_t)usage->gpus;
        dealing.each = usage->gpu_sharers / left;
        dealing.more = usage->gpu_sharers % left;
        for (int reach = 0; reach <= farthest; reach++) deal_within(&dealing, true, reach);
    }
    for (int32_t i = 0; i < count; i++) {
        const int32_t gpus = packing->demands[ranks[i]].gpus;
        if (!gpus) continue;
        qsort(gpus_of(&dealing, ranks[i]), gpus, sizeof(int32_t), compare_ids);
        layout->bindings[ranks[i]].gpu = (int16_t)*gpus_of(&dealing, ranks[i]);
    }
}
