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

int kind_from_topology(hwloc_topology_t topology, struct host_kind *out, struct error *err) {
    const int threads = hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_PU);
    if (host_kind_new(out, threads, threads, MAX_GPUS, err) < 0) return -1;
    out->memory = (int64_t)(hwloc_get_root_obj(topology)->total_memory & INT64_MAX);
    if (read_cores(topology, out, err) == 0 && read_levels(topology, out, err) == 0 &&
        read_speeds(topology, out, err) == 0 && gpus_from_topology(topology, out, err) == 0)
        return 0;
    host_kind_free(out);
    return -1;
}
