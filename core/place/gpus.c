#include <string.h>

#include "core/place/bindings.h"

/* GPUs with the same nearest cores divide them: this is where a GPU's share begins. */
static int32_t home_core(const struct host_kind *kind, int32_t g) {
    const struct gpu *gpu = &kind->gpus[g];
    int32_t before = 0, others = 0;
    for (int32_t i = 0; i < kind->gpu_count; i++) {
        if (i == g || kind->gpus[i].first_core != gpu->first_core ||
            kind->gpus[i].core_count != gpu->core_count)
            continue;
        others++;
        before += i < g;
    }
    return gpu->first_core + gpu->core_count * before / (others + 1);
}

/* How many levels of the tree a binding's traffic to the GPU has to climb. */
static int height(const struct host_kind *kind, int32_t home, const struct binding *binding) {
    return kind->tree.depth - tree_parting(&kind->tree, home, binding->core);
}

/* The bindings that a round may take: every `stride`-th, where it has no GPU yet. */
struct candidates {
    struct binding *bindings;
    int32_t count, stride;
    const int32_t *cores; /* where a binding's `cores` points */
    int32_t width;
};

/* How many of a binding's cores are not among the GPU's own. A wide one may have both sorts. */
static int32_t far_cores(const struct gpu *gpu, struct candidates from,
                         const struct binding *binding) {
    int32_t far = 0;
    for (int32_t i = 0; i < from.width; i++) {
        const int32_t core = from.cores[binding->cores + i];
        far += core < gpu->first_core || core >= gpu->first_core + gpu->core_count;
    }
    return far;
}

/* Lower is better, and the first that differs decides. */
struct preference {
    int32_t tier, far, climb, after;
};

static bool is_better(struct preference a, struct preference b) {
    if (a.tier != b.tier) return a.tier < b.tier;
    if (a.far != b.far) return a.far < b.far;
    return a.climb != b.climb ? a.climb < b.climb : a.after < b.after;
}

/* The best binding for a GPU that has one of its own cores, or lies at most `reach` levels from
 * them; NULL if there is none. */
static struct binding *best_binding(const struct host_kind *kind, int32_t g, int32_t home,
                                    struct candidates from, int reach) {
    struct binding *best = NULL;
    struct preference lowest = {0};
    for (int32_t s = 0; s < from.count; s += from.stride) {
        struct binding *binding = &from.bindings[s];
        if (binding->gpu >= 0) continue;
        const struct preference own = {.tier = binding->tier,
                                       .far = far_cores(&kind->gpus[g], from, binding),
                                       .climb = height(kind, home, binding),
                                       .after = (binding->core - home + kind->core_count) %
                                                kind->core_count};
        const bool reached = own.far < from.width || (reach > 0 && own.climb <= reach);
        if (!reached || (best && !is_better(own, lowest))) continue;
        lowest = own;
        best = binding;
    }
    return best;
}

/* GPUs with few near cores choose first, as they have the least choice. */
static void order_by_choice(const struct host_kind *kind, int32_t *order) {
    for (int32_t g = 0; g < kind->gpu_count; g++) {
        int32_t at = g;
        for (; at && kind->gpus[order[at - 1]].core_count > kind->gpus[g].core_count; at--)
            order[at] = order[at - 1];
        order[at] = g;
    }
}

/* A round gives every GPU one binding, so none is shared while another idles. Within a round the
 * near pairs are made first, and then ever farther ones: a binding gets a far GPU only when its
 * near ones are taken. Far pairs have a tier of their own, so that a job with few ranks does
 * without. */
void bindings_deal_gpus(const struct host_kind *kind, int32_t copies, struct binding *bindings,
                        int32_t count, const int32_t *cores, int32_t width) {
    const int32_t distinct = count / copies;
    const int32_t certain_rounds = (count - distinct) / kind->gpu_count;
    int32_t order[MAX_GPUS], home[MAX_GPUS];
    order_by_choice(kind, order);
    for (int32_t g = 0; g < kind->gpu_count; g++) home[g] = home_core(kind, g);
    bool dealt[MAX_GPUS] = {0};
    for (int32_t turn = 0, reach = 0; turn < count;) {
        /* The copies of the bindings are used up one after the other. */
        const int32_t copy = turn / distinct, round = turn / kind->gpu_count;
        const struct candidates from = {bindings + copy, count - copy, copies, cores, width};
        for (int32_t i = 0; i < kind->gpu_count; i++) {
            const int32_t g = order[i];
            struct binding *binding = dealt[g] ? NULL : best_binding(kind, g, home[g], from, reach);
            if (!binding) continue;
            binding->gpu = (int16_t)g;
            if (binding->tier != TIER_CERTAIN)
                binding->tier = 2 * (round - certain_rounds) + (reach > 0);
            dealt[g] = true;
            turn++;
        }
        const bool round_ends = turn / kind->gpu_count > round;
        if (round_ends) memset(dealt, 0, sizeof dealt);
        reach = round_ends || turn / distinct > copy ? 0 : reach + 1;
    }
}
