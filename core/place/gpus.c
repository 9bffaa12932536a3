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

static bool is_near(const struct gpu *gpu, const struct binding *binding) {
    return binding->core >= gpu->first_core && binding->core < gpu->first_core + gpu->core_count;
}

/* How many levels of the tree a binding's traffic to the GPU has to climb. */
static int height(const struct host_kind *kind, int32_t home, const struct binding *binding) {
    return kind->tree.depth - tree_parting(&kind->tree, home, binding->core);
}

/* The bindings that a round may take: every `stride`-th, where it has no GPU yet. */
struct candidates {
    struct binding *bindings;
    int32_t count, stride;
};

/* The best binding for a GPU that is among its own cores, or at most `reach` levels from them; NULL
 * if there is none. Best is a low tier, then close to its home in the tree, then next after that.
 */
static struct binding *best_binding(const struct host_kind *kind, int32_t g, int32_t home,
                                    struct candidates from, int reach) {
    struct binding *best = NULL;
    int64_t lowest = INT64_MAX;
    for (int32_t s = 0; s < from.count; s += from.stride) {
        struct binding *binding = &from.bindings[s];
        if (binding->gpu >= 0) continue;
        const int climb = height(kind, home, binding);
        if (!is_near(&kind->gpus[g], binding) && (reach == 0 || climb > reach)) continue;
        const int32_t after = (binding->core - home + kind->core_count) % kind->core_count;
        const int64_t key = binding->tier * (INT64_C(1) << 40) + ((int64_t)climb << 32) + after;
        if (key >= lowest) continue;
        lowest = key;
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
                        int32_t count) {
    const int32_t distinct = count / copies;
    const int32_t certain_rounds = (count - distinct) / kind->gpu_count;
    int32_t order[MAX_GPUS], home[MAX_GPUS];
    order_by_choice(kind, order);
    for (int32_t g = 0; g < kind->gpu_count; g++) home[g] = home_core(kind, g);
    bool dealt[MAX_GPUS] = {0};
    for (int32_t turn = 0, reach = 0; turn < count;) {
        /* The copies of the bindings are used up one after the other. */
        const int32_t copy = turn / distinct, round = turn / kind->gpu_count;
        const struct candidates from = {bindings + copy, count - copy, copies};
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
