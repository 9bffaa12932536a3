#include "core/machine/host_kind.h"

#include <string.h>

#include "core/base/memory.h"

const char *const gpu_vendor_names[] = {"nvidia", "amd", "intel", NULL};

bool gpu_is(const struct gpu *gpu, int32_t number, const char *id) {
    return gpu->id[0] && id[0] ? strcmp(gpu->id, id) == 0 : gpu->number == number;
}

bool gpu_id_is_valid(const char *text) {
    const size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789:.-/");
    return !text[length] && length < GPU_ID_BYTES;
}

static int compare_gpus(const void *a, const void *b) {
    return ((const struct gpu *)a)->number - ((const struct gpu *)b)->number;
}

void gpus_sort(struct gpu *gpus, int32_t count) {
    qsort(gpus, count, sizeof *gpus, compare_gpus);
}

int host_kind_new(struct host_kind *kind, int32_t cores, int32_t cpus, int32_t gpus,
                  struct error *err) {
    *kind = (struct host_kind){.core_count = cores,
                               .cpu_count = cpus,
                               .gpu_count = gpus,
                               .cores = array_new(cores, sizeof *kind->cores),
                               .cpus = array_new(cpus, sizeof *kind->cpus),
                               .gpus = array_new(gpus, sizeof *kind->gpus),
                               .tree.leaves = cores};
    if (kind->cores && kind->cpus && kind->gpus) return 0;
    host_kind_free(kind);
    return error_memory(err);
}

/* Copies the allowed CPUs and their cores, and notes in `kept` which cores those were. */
static void keep_cores(const struct host_kind *kind, const bool *allowed, struct host_kind *out,
                       int32_t *kept) {
    int32_t fastest = INT32_MAX;
    out->core_count = out->cpu_count = 0;
    for (int32_t c = 0; c < kind->core_count; c++) {
        struct core core = kind->cores[c];
        const int32_t first = out->cpu_count;
        for (int32_t i = core.first_cpu; i < core.first_cpu + core.cpu_count; i++)
            if (!allowed || allowed[i]) out->cpus[out->cpu_count++] = kind->cpus[i];
        if (out->cpu_count == first) continue;
        core.first_cpu = first;
        core.cpu_count = out->cpu_count - first;
        if (core.speed < fastest) fastest = core.speed;
        kept[out->core_count] = c;
        out->cores[out->core_count++] = core;
    }
    for (int32_t c = 0; c < out->core_count; c++) out->cores[c].speed -= fastest;
}

/* A GPU that loses all its cores is equally near to those that remain. */
static struct gpu keep_gpu(struct gpu gpu, const int32_t *kept, int32_t count) {
    int32_t first = 0, end = 0;
    for (int32_t c = 0; c < count; c++) {
        first += kept[c] < gpu.first_core;
        end += kept[c] < gpu.first_core + gpu.core_count;
    }
    gpu.first_core = end > first ? first : 0;
    gpu.core_count = end > first ? end - first : count;
    return gpu;
}

int host_kind_restrict(const struct host_kind *kind, const bool *allowed, struct host_kind *out,
                       struct error *err) {
    if (host_kind_new(out, kind->core_count, kind->cpu_count, kind->gpu_count, err) < 0) return -1;
    int32_t *kept = array_new(kind->core_count, sizeof *kept);
    int rc = kept ? 0 : error_memory(err);
    if (rc == 0) {
        out->memory = kind->memory;
        keep_cores(kind, allowed, out, kept);
        for (int32_t g = 0; g < kind->gpu_count; g++)
            out->gpus[g] = keep_gpu(kind->gpus[g], kept, out->core_count);
        rc = tree_select(&kind->tree, kept, out->core_count, &out->tree, err);
    }
    free(kept);
    if (rc < 0) host_kind_free(out);
    return rc;
}

/* The OS numbers of the CPUs whose cores are not barred, in ascending order; NULL without memory.
 */
static int32_t *usable_cpus(const struct host_kind *kind, size_t *count) {
    int32_t *cpus = array_new(kind->cpu_count, sizeof *cpus);
    if (!cpus) return NULL;
    *count = 0;
    for (const struct core *core = kind->cores; core < kind->cores + kind->core_count; core++)
        for (int32_t t = 0; t < core->cpu_count && !core->barred; t++)
            cpus[(*count)++] = kind->cpus[core->first_cpu + t];
    qsort(cpus, *count, sizeof *cpus, compare_ids);
    return cpus;
}

/* A real GPU that the description has lies where that says; any other is near all cores. */
static struct gpu narrow_gpu(const struct host_kind *described, struct gpu real) {
    real.first_core = 0;
    real.core_count = described->core_count;
    for (const struct gpu *gpu = described->gpus; gpu < described->gpus + described->gpu_count;
         gpu++) {
        if (!gpu_is(gpu, real.number, real.id)) continue;
        struct gpu known = *gpu;
        memcpy(known.id, real.id[0] ? real.id : gpu->id, sizeof known.id);
        return known;
    }
    if (described->gpu_count) real.vendor = described->gpus[0].vendor;
    return real;
}

int host_kind_narrow(const struct host_kind *described, const struct host_kind *real,
                     struct host_kind *out, struct error *err) {
    size_t count;
    int32_t *usable = usable_cpus(real, &count);
    struct gpu *gpus = array_new(real->gpu_count, sizeof *gpus);
    const int rc =
        usable && gpus ? host_kind_restrict(described, NULL, out, err) : error_memory(err);
    if (rc == 0) {
        for (struct core *core = out->cores; core < out->cores + out->core_count; core++) {
            bool granted = false;
            for (int32_t t = 0; t < core->cpu_count; t++)
                granted |= bsearch(&out->cpus[core->first_cpu + t], usable, count, sizeof *usable,
                                   compare_ids) != NULL;
            core->barred |= !granted;
        }
        for (int32_t g = 0; g < real->gpu_count; g++)
            gpus[g] = narrow_gpu(described, real->gpus[g]);
        free(out->gpus);
        out->gpus = gpus;
        out->gpu_count = real->gpu_count;
    } else {
        free(gpus);
    }
    free(usable);
    return rc;
}

int32_t host_kind_usable(const struct host_kind *kind) {
    int32_t count = 0;
    for (int32_t c = 0; c < kind->core_count; c++) count += !kind->cores[c].barred;
    return count;
}

static bool gpu_equal(const struct gpu *a, const struct gpu *b) {
    return a->vendor == b->vendor && a->first_core == b->first_core &&
           a->core_count == b->core_count && a->number == b->number && strcmp(a->id, b->id) == 0;
}

bool host_kind_equal(const struct host_kind *a, const struct host_kind *b) {
    bool same = a->core_count == b->core_count && a->cpu_count == b->cpu_count &&
                a->gpu_count == b->gpu_count && a->tree.depth == b->tree.depth &&
                a->memory == b->memory &&
                memcmp(a->cpus, b->cpus, a->cpu_count * sizeof *a->cpus) == 0;
    for (int32_t g = 0; same && g < a->gpu_count; g++) same = gpu_equal(&a->gpus[g], &b->gpus[g]);
    for (int32_t c = 0; same && c < a->core_count; c++)
        same = a->cores[c].cpu_count == b->cores[c].cpu_count &&
               a->cores[c].speed == b->cores[c].speed && a->cores[c].barred == b->cores[c].barred;
    for (int l = 0; same && l < a->tree.depth; l++) {
        const struct level *x = &a->tree.level[l], *y = &b->tree.level[l];
        same = strcmp(x->name, y->name) == 0 &&
               memcmp(x->group, y->group, a->core_count * sizeof *x->group) == 0;
    }
    return same;
}

void host_kind_free(struct host_kind *kind) {
    free(kind->cores);
    free(kind->cpus);
    free(kind->gpus);
    tree_free(&kind->tree);
    *kind = (struct host_kind){0};
}
