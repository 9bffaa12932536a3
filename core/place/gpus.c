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

/* Lower is better: a binding among the GPU's own cores, then one of a low tier, then one close to
 * its home in the tree, then the next after that core. */
static int64_t remoteness(const struct host_kind *kind, const struct gpu *gpu, int32_t home,
                          const struct binding *binding) {
    const bool far =
        binding->core < gpu->first_core || binding->core >= gpu->first_core + gpu->core_count;
    const int height = kind->tree.depth - tree_parting(&kind->tree, home, binding->core);
    const int32_t after = (binding->core - home + kind->core_count) % kind->core_count;
    return ((int64_t)far << 60) + binding->tier * (INT64_C(1) << 40) + ((int64_t)height << 32) +
           after;
}

/* Of every `stride`-th binding, at least one of which has no GPU yet. */
static struct binding *nearest_binding(const struct host_kind *kind, int32_t g,
                                       struct binding *bindings, int32_t count, int32_t stride) {
    const int32_t home = home_core(kind, g);
    int32_t best = 0;
    int64_t lowest = INT64_MAX;
    for (int32_t s = 0; s < count; s += stride) {
        const int64_t key =
            bindings[s].gpu < 0 ? remoteness(kind, &kind->gpus[g], home, &bindings[s]) : INT64_MAX;
        if (key >= lowest) continue;
        lowest = key;
        best = s;
    }
    return &bindings[best];
}

void bindings_deal_gpus(const struct host_kind *kind, int32_t copies, struct binding *bindings,
                        int32_t count) {
    const int32_t distinct = count / copies;
    const int32_t certain_rounds = (count - distinct) / kind->gpu_count;
    for (int32_t turn = 0; turn < count; turn++) {
        const int32_t g = turn % kind->gpu_count, copy = turn / distinct;
        struct binding *binding = nearest_binding(kind, g, bindings + copy, count - copy, copies);
        binding->gpu = (int16_t)g;
        if (binding->tier != TIER_CERTAIN) binding->tier = turn / kind->gpu_count - certain_rounds;
    }
}
