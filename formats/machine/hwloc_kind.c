#include "formats/machine/hwloc_kind.h"

#include <string.h>

#include "core/base/memory.h"
#include "core/machine/levels.h"

static hwloc_obj_t thread_at(hwloc_topology_t topology, int32_t index) {
    return hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, index);
}

/* A hardware thread that has no core above it counts as one. */
static int read_cores(hwloc_topology_t topology, struct host_kind *kind, struct error *err) {
    hwloc_obj_t last = NULL;
    kind->core_count = 0;
    for (int32_t i = 0; i < kind->cpu_count; i++) {
        hwloc_obj_t thread = thread_at(topology, i);
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, thread);
        if (thread->os_index >= MAX_CORES)
            return error_set(err, "write it again with lstopo", "a CPU has no valid OS number");
        if (!core || core != last) kind->cores[kind->core_count++].first_cpu = i;
        kind->cores[kind->core_count - 1].cpu_count++;
        kind->cpus[i] = (int32_t)thread->os_index;
        last = core;
    }
    kind->tree.leaves = kind->core_count;
    return 0;
}

/* Keys each core by its ancestor at a depth, or by the next higher one on a branch without it.
 * Returns whether those objects have memory of their own, as NUMA domains do. */
static bool key_by_depth(hwloc_topology_t topology, const struct host_kind *kind, int depth,
                         int32_t *key) {
    hwloc_obj_t last = NULL;
    bool memory = false;
    for (int32_t c = 0; c < kind->core_count; c++) {
        hwloc_obj_t object = thread_at(topology, kind->cores[c].first_cpu);
        while (object->depth > depth) object = object->parent;
        key[c] = object == last ? key[c - 1] : c;
        memory |= object->depth == depth && object->memory_arity;
        last = object;
    }
    return memory;
}

/* What a depth is called, given the type of the level above; LEVEL_CORE if no name is left. */
static enum level_type type_of_depth(hwloc_topology_t topology, int depth, bool memory,
                                     enum level_type above) {
    const hwloc_obj_type_t own = hwloc_get_depth_type(topology, depth);
    const struct {
        enum level_type type;
        bool fits;
    } names[] = {
        {LEVEL_BOARD, depth < hwloc_get_type_depth(topology, HWLOC_OBJ_PACKAGE)},
        {LEVEL_PACKAGE, own == HWLOC_OBJ_PACKAGE},
        {LEVEL_NUMA, memory},
        {LEVEL_DIE, own == HWLOC_OBJ_DIE},
        {LEVEL_L3, own == HWLOC_OBJ_L3CACHE},
        {LEVEL_L2, own == HWLOC_OBJ_L2CACHE},
        {LEVEL_L1, own == HWLOC_OBJ_L1CACHE},
        {LEVEL_GROUP, true},
        {LEVEL_CLUSTER, true},
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const enum level_type type = names[i].type;
        if (names[i].fits && (type > above || (type == above && level_nests(type)))) return type;
    }
    return LEVEL_CORE;
}

static void rename_level(struct level *level, int id) {
    memcpy(level->name, level_name(id).text, sizeof level->name);
}

/* Tiers count upward, so they are known only when all levels are. */
static void number_tiers(struct tree *tree) {
    for (int l = tree->depth - 2; l >= 0; l--) {
        const int below = level_find(tree->level[l + 1].name);
        if (level_type(below) != level_type(level_find(tree->level[l].name))) continue;
        rename_level(&tree->level[l], below - 1);
    }
}

static bool parts_all(const int32_t *key, int32_t count) {
    int32_t c = 0;
    while (c < count && key[c] == c) c++;
    return c == count;
}

/* Of levels with the same groups the highest gives the name, but a board of one package is
 * "package" and a private cache is "core". */
static int read_levels(hwloc_topology_t topology, struct host_kind *kind, struct error *err) {
    struct tree *tree = &kind->tree;
    int32_t *key = array_new(kind->core_count, sizeof *key);
    int rc = key ? 0 : error_memory(err);
    enum level_type above = LEVEL_HOST;
    for (int depth = 1; depth < hwloc_topology_get_depth(topology) && rc == 0; depth++) {
        const bool memory = key_by_depth(topology, kind, depth, key);
        const enum level_type type = type_of_depth(topology, depth, memory, above);
        const bool named = type <= LEVEL_PACKAGE || type == LEVEL_NUMA;
        if (type == LEVEL_CORE || (!named && parts_all(key, kind->core_count))) continue;
        const int levels = tree->depth;
        rc = level_add(tree, level_id(type, 1), key, err);
        if (tree->depth == levels && levels && type == LEVEL_PACKAGE)
            rename_level(&tree->level[levels - 1], level_id(type, 1));
        if (tree->depth > levels || type == LEVEL_PACKAGE) above = type;
    }
    free(key);
    if (rc == 0) rc = level_add(tree, level_id(LEVEL_CORE, 1), NULL, err);
    number_tiers(tree);
    return rc;
}

#if HWLOC_API_VERSION >= 0x00020400
/* How fast a kind of CPU is by what hwloc knows of it, in units of its own; 0 if nothing. */
static double cpu_strength(const struct hwloc_info_s *infos, unsigned count) {
    double strength = 0;
    for (unsigned i = 0; i < count; i++) {
        const char *name = infos[i].name, *value = infos[i].value;
        if (strcmp(name, "CoreType") == 0) return strcmp(value, "IntelCore") == 0 ? 2 : 1;
        if (strcmp(name, "LinuxCapacity") == 0 ||
            (strcmp(name, "FrequencyMaxMHz") == 0 && strength == 0))
            strength = strtod(value, NULL);
    }
    return strength;
}

/* hwloc lists kinds of CPU from the slowest up. Those within a tenth of each other count as one:
 * many processors have a few cores that boost a little higher. */
static int read_speeds(hwloc_topology_t topology, struct host_kind *kind, struct error *err) {
    hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
    if (!cpus) return error_memory(err);
    int32_t speed = -1;
    double leader = 0;
    for (int k = hwloc_cpukinds_get_nr(topology, 0) - 1; k >= 0; k--) {
        struct hwloc_info_s *infos;
        unsigned count;
        int efficiency;
        if (hwloc_cpukinds_get_info(topology, k, cpus, &efficiency, &count, &infos, 0) < 0 ||
            efficiency < 0)
            break;
        const double strength = cpu_strength(infos, count);
        if (leader == 0 || strength < 0.9 * leader) {
            speed++;
            leader = strength;
        }
        for (int32_t c = 0; c < kind->core_count; c++)
            if (hwloc_bitmap_isset(cpus, kind->cpus[kind->cores[c].first_cpu]))
                kind->cores[c].speed = speed;
    }
    hwloc_bitmap_free(cpus);
    return 0;
}
#else
/* Before 2.4, hwloc does not tell kinds of CPU apart. */
#define read_speeds(topology, kind, err) 0
#endif

static const unsigned short pci_vendors[] = {
    [GPU_NVIDIA] = 0x10de, [GPU_AMD] = 0x1002, [GPU_INTEL] = 0x8086};

/* Leaves out what only drives a screen: the Radeon ES1000 and Rage XL on server boards, and
 * Intel's built-in graphics. */
static bool is_gpu(hwloc_obj_t device, enum gpu_vendor vendor) {
    const struct hwloc_pcidev_attr_s *pci = &device->attr->pcidev;
    const bool computes = pci->class_id == 0x0302 || pci->class_id == 0x0380 ||
                          (pci->class_id == 0x1200 && vendor == GPU_AMD);
    const bool screen_only = (vendor == GPU_INTEL && pci->bus == 0) ||
                             (vendor == GPU_AMD && pci->device_id == 0x515e) ||
                             (vendor == GPU_AMD && pci->device_id == 0x4752);
    return pci->vendor_id == pci_vendors[vendor] &&
           (computes || (pci->class_id == 0x0300 && !screen_only));
}

static int compare_addresses(const void *a, const void *b) {
    const struct hwloc_pcidev_attr_s *x = &(*(const hwloc_obj_t *)a)->attr->pcidev;
    const struct hwloc_pcidev_attr_s *y = &(*(const hwloc_obj_t *)b)->attr->pcidev;
    if (x->domain != y->domain) return x->domain < y->domain ? -1 : 1;
    return (x->bus - y->bus) * 65536 + (x->dev - y->dev) * 256 + (x->func - y->func);
}

/* The cores below the device's lowest ancestor that has some. */
static struct gpu locate_gpu(const struct host_kind *kind, hwloc_obj_t device,
                             enum gpu_vendor vendor) {
    struct gpu gpu = {.vendor = vendor};
    for (hwloc_obj_t above = device; above && !gpu.core_count; above = above->parent)
        for (int32_t c = 0; above->cpuset && c < kind->core_count; c++)
            if (hwloc_bitmap_isset(above->cpuset, kind->cpus[kind->cores[c].first_cpu]) &&
                gpu.core_count++ == 0)
                gpu.first_core = c;
    return gpu;
}

/* Each vendor numbers its own GPUs, so only those of the vendor with the most are kept. */
static int read_gpus(hwloc_topology_t topology, struct host_kind *kind, struct error *err) {
    hwloc_obj_t *found = array_new(kind->gpu_count, sizeof(hwloc_obj_t));
    if (!found) return error_memory(err);
    kind->gpu_count = 0;
    for (enum gpu_vendor vendor = 0; vendor < COUNT_OF(pci_vendors); vendor++) {
        int32_t count = 0;
        for (hwloc_obj_t device = NULL; (device = hwloc_get_next_pcidev(topology, device));)
            if (is_gpu(device, vendor)) found[count++] = device;
        if (count <= kind->gpu_count) continue;
        qsort(found, count, sizeof(hwloc_obj_t), compare_addresses);
        for (int32_t g = 0; g < count; g++) kind->gpus[g] = locate_gpu(kind, found[g], vendor);
        kind->gpu_count = count;
    }
    free(found);
    return 0;
}

int kind_from_topology(hwloc_topology_t topology, struct host_kind *out, struct error *err) {
    const int threads = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    const int devices = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PCI_DEVICE);
    if (host_kind_new(out, threads, threads, devices, err) < 0) return -1;
    if (read_cores(topology, out, err) == 0 && read_levels(topology, out, err) == 0 &&
        read_speeds(topology, out, err) == 0 && read_gpus(topology, out, err) == 0)
        return 0;
    host_kind_free(out);
    return -1;
}
