/* The hosts of a job and their cores. */
#ifndef MAPCTL_CORE_MACHINE_MACHINE_H
#define MAPCTL_CORE_MACHINE_MACHINE_H

#include "core/machine/host_kind.h"
#include "core/machine/names.h"

struct host {
    const char *name; /* letters, digits and "._-", or +n0, +n1, ...: safe in files and commands */
    int32_t kind;
    int32_t max_ranks;  /* the tasks that the allocation grants here; 0 for no limit */
    int32_t order;      /* its place in the allocation, by which launchers deal out ranks */
    int32_t first_core; /* its first slot in the machine's tree */
};

/* Owns everything it points to; {0} may be freed. */
struct machine {
    int32_t host_count, kind_count;
    struct host *hosts; /* in the tree's order, which switches can set apart from `order` */
    struct host_kind *kinds;
    struct tree tree;   /* one slot per core, counted depth-first, with the distances in force */
    int host_level;     /* the tree's level whose groups are the hosts; -1 with one host */
    bool assumed;       /* some host's cores are a guess; the user has been told */
    struct names names; /* of the hosts, numbered by `order` */
    size_t host_capacity, kind_capacity;
};

static inline int32_t machine_host_of(const struct machine *machine, int32_t core) {
    return machine->host_level < 0 ? 0 : machine->tree.level[machine->host_level].group[core];
}

/* Whether the hosts are +n0, +n1, ..., the allocation's hosts in order. Either all are or none. */
static inline bool machine_is_relative(const struct machine *machine) {
    return machine->hosts[0].name[0] == '+';
}

void machine_free(struct machine *machine);

#endif
