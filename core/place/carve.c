/* Cuts a host into bindings from the bottom of its tree up. A rank gets cores of one cache where it
 * fits; what the caches leave over forms further bindings, of later tiers, in the level above. */
#include "core/base/memory.h"
#include "core/place/bindings.h"

int32_t bindings_count(const struct host_kind *kind, const struct constraints *constraints) {
    if (constraints->gpus && !kind->gpu_count) return 0;
    int32_t units = 0;
    for (int32_t c = 0; c < kind->core_count; c++)
        if (!kind->cores[c].barred) units += constraints->per_thread ? kind->cores[c].cpu_count : 1;
    return units / constraints->cores_per_rank;
}

struct carving {
    const struct host_kind *kind;
    int32_t width, speed, tier; /* of the bindings being made: none has a slower core */
    int32_t *cores, used;
    struct mark {
        bool taken, leads; /* the latter: it is a binding's first core, and the rest is set */
        int32_t cores, tier;
    } * marks;
};

static bool is_free(const struct carving *carving, int32_t c) {
    const struct core *core = &carving->kind->cores[c];
    return !carving->marks[c].taken && !core->barred && core->speed <= carving->speed;
}

/* Makes as many bindings as the free cores in [begin, end) give. */
static void carve_group(struct carving *carving, int32_t begin, int32_t end) {
    int32_t left = 0;
    for (int32_t c = begin; c < end; c++) left += is_free(carving, c);
    left -= left % carving->width;
    for (int32_t c = begin; left; c++) {
        if (!is_free(carving, c)) continue;
        const bool leads = left-- % carving->width == 0;
        carving->marks[c] = (struct mark){true, leads, carving->used, carving->tier};
        carving->cores[carving->used++] = c;
    }
}

static void carve_levels(struct carving *carving) {
    const struct tree *tree = &carving->kind->tree;
    carving->tier = carving->speed * (MAX_LEVELS + 1);
    for (int l = tree->depth - 1; l >= 0; l--) {
        const struct level *level = &tree->level[l];
        const int32_t before = carving->used;
        for (int32_t g = 0; g < level->count; g++)
            carve_group(carving, level->first[g], level->first[g + 1]);
        carving->tier += carving->used > before;
    }
    carve_group(carving, 0, tree->leaves);
}

int bindings_carve(const struct host_kind *kind, const struct constraints *constraints,
                   int32_t copies, struct binding *bindings, int32_t *cores, int32_t first,
                   struct error *err) {
    struct carving carving = {.kind = kind, .width = constraints->cores_per_rank, .used = first};
    carving.cores = cores;
    carving.marks = array_new(kind->core_count, sizeof *carving.marks);
    if (!carving.marks) return error_memory(err);
    int32_t slowest = 0;
    for (int32_t c = 0; c < kind->core_count; c++)
        if (kind->cores[c].speed > slowest) slowest = kind->cores[c].speed;
    for (; carving.speed <= slowest; carving.speed++) carve_levels(&carving);

    for (int32_t c = 0; c < kind->core_count; c++) {
        const struct mark *mark = &carving.marks[c];
        const int32_t threads = constraints->per_thread ? kind->cores[c].cpu_count : 1;
        for (int32_t t = 0; mark->leads && t < threads; t++)
            for (int32_t copy = 1; copy <= copies; copy++)
                *bindings++ =
                    (struct binding){.core = c,
                                     .cores = mark->cores,
                                     .thread = (int16_t)(constraints->per_thread ? t : -1),
                                     .gpu = -1,
                                     .tier = copy < copies ? TIER_CERTAIN : mark->tier};
    }
    free(carving.marks);
    return 0;
}
