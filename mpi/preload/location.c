#include "mpi/preload/location.h"

#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/limits.h"

#define CPU_FOLDER "/sys/devices/system/cpu/cpu%d/"

static int32_t read_number(int cpu, const char *name) {
    char path[128], text[32] = "-1";
    snprintf(path, sizeof path, CPU_FOLDER "%s", cpu, name);
    FILE *file = fopen(path, "re");
    if (!file) return -1;
    const int32_t number = fgets(text, sizeof text, file) ? (int32_t)strtol(text, NULL, 10) : -1;
    fclose(file);
    return number;
}

static int32_t package_of(int cpu) {
    return read_number(cpu, "topology/physical_package_id");
}

static int32_t l3_of(int cpu) {
    return read_number(cpu, "cache/index3/id");
}

/* It shows as a link named node0, node1, ... */
static int32_t numa_node_of(int cpu) {
    char prefix[128], pattern[sizeof prefix + 8];
    const int length = snprintf(prefix, sizeof prefix, CPU_FOLDER "node", cpu);
    snprintf(pattern, sizeof pattern, "%s[0-9]*", prefix);
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) return -1;
    const int32_t node = (int32_t)strtol(found.gl_pathv[0] + length, NULL, 10);
    globfree(&found);
    return node;
}

static int32_t common_part(const cpu_set_t *cpus, size_t size, int32_t (*part_of)(int cpu)) {
    int32_t common = -1;
    for (int cpu = 0; cpu < MAX_LISTED_CPUS; cpu++) {
        if (!CPU_ISSET_S(cpu, size, cpus)) continue;
        const int32_t part = part_of(cpu);
        if (part < 0 || (common >= 0 && part != common)) return -1;
        common = part;
    }
    return common;
}

/* srun gives each task a path such as "spine.leaf.host". A switch's key is a hash of its name. */
static void find_switches(struct location *location) {
    const char *path = getenv("SLURM_TOPOLOGY_ADDR");
    uint32_t hash = 0;
    for (const char *at = path ? path : ""; *at; at++) {
        if (*at != '.') {
            hash = (hash ^ (unsigned char)*at) * 16777619U; /* FNV */
            continue;
        }
        memmove(location->key, location->key + 1, (SWITCH_TIERS - 1) * sizeof *location->key);
        location->key[SWITCH_TIERS - 1] = (int32_t)(hash >> 1);
    }
}

struct location location_find(int32_t host) {
    struct location location;
    for (int i = 0; i < LOCATION_KEYS; i++) location.key[i] = -1;
    location.key[AT_HOST] = host;
    find_switches(&location);
    const size_t size = CPU_ALLOC_SIZE(MAX_LISTED_CPUS);
    cpu_set_t *cpus = CPU_ALLOC(MAX_LISTED_CPUS);
    if (cpus && sched_getaffinity(0, size, cpus) == 0) {
        location.key[AT_PACKAGE] = common_part(cpus, size, package_of);
        location.key[AT_NUMA] = common_part(cpus, size, numa_node_of);
        location.key[AT_L3] = common_part(cpus, size, l3_of);
    }
    CPU_FREE(cpus);
    return location;
}
