/* The hosts of a job and their cores. */
#ifndef MAPCTL_CORE_MACHINE_MACHINE_H
#define MAPCTL_CORE_MACHINE_MACHINE_H

#include "core/tree.h"

/* A core that the launcher sees. Its index in its host kind is its logical number. */
struct core {
    int32_t first_cpu, cpu_count; /* its hardware threads in the kind's `cpus` */
    int32_t speed;                /* 0 for the host's fastest kind of core, 1 for the next, ... */
};

enum gpu_vendor { GPU_NVIDIA, GPU_AMD, GPU_INTEL };

/* In PCI order: the index is the number that the vendor's visibility variable takes. */
struct gpu {
    enum gpu_vendor vendor;
    int32_t first_core, core_count; /* the logical cores nearest to it */
};

/* What hosts of one kind share. */
struct host_kind {
    int32_t core_count, gpu_count;
    struct core *cores;
    int32_t *cpus; /* OS numbers, core by core: an index is a logical hardware thread's number */
    struct gpu *gpus;
    struct tree tree; /* one slot per core */
};

struct host {
    char *name;
    int32_t kind;
    int32_t first_core; /* its first slot in the machine's tree */
    int32_t max_ranks;  /* the tasks that the allocation grants here; 0 for no limit */
};

/* Owns everything it points to; {0} may be freed. */
struct machine {
    int32_t host_count, kind_count;
    struct host *hosts; /* in the tree's order */
    struct host_kind *kinds;
    struct tree tree; /* one slot per core, counted depth-first, with the distances in force */
    int host_level;   /* the tree's level whose groups are the hosts; -1 with one host */
};

static inline int32_t machine_host_of(const struct machine *machine, int32_t core) {
    return machine->host_level < 0 ? 0 : machine->tree.level[machine->host_level].group[core];
}

void machine_free(struct machine *machine);

#endif
