#include "core/machine/host_kind.h"

#include <string.h>

#include "core/base/memory.h"

const char *const gpu_vendor_names[] = {"nvidia", "amd", "intel", NULL};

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
    return end > first ? (struct gpu){gpu.vendor, first, end - first}
                       : (struct gpu){gpu.vendor, 0, count};
}

int host_kind_restrict(const struct host_kind *kind, const bool *allowed, struct host_kind *out,
                       struct error *err) {
    if (host_kind_new(out, kind->core_count, kind->cpu_count, kind->gpu_count, err) < 0) return -1;
    int32_t *kept = array_new(kind->core_count, sizeof *kept);
    int rc = kept ? 0 : error_memory(err);
    if (rc == 0) {
        keep_cores(kind, allowed, out, kept);
        for (int32_t g = 0; g < kind->gpu_count; g++)
            out->gpus[g] = keep_gpu(kind->gpus[g], kept, out->core_count);
        rc = tree_select(&kind->tree, kept, out->core_count, &out->tree, err);
    }
    free(kept);
    if (rc < 0) host_kind_free(out);
    return rc;
}

int32_t host_kind_usable(const struct host_kind *kind) {
    int32_t count = 0;
    for (int32_t c = 0; c < kind->core_count; c++) count += !kind->cores[c].barred;
    return count;
}

bool host_kind_equal(const struct host_kind *a, const struct host_kind *b) {
    bool same = a->core_count == b->core_count && a->cpu_count == b->cpu_count &&
                a->gpu_count == b->gpu_count && a->tree.depth == b->tree.depth &&
                memcmp(a->cpus, b->cpus, a->cpu_count * sizeof *a->cpus) == 0 &&
                memcmp(a->gpus, b->gpus, a->gpu_count * sizeof *a->gpus) == 0;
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
