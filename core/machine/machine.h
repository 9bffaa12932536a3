/* The hosts of a job and their cores. */
#ifndef MAPCTL_CORE_MACHINE_MACHINE_H
#define MAPCTL_CORE_MACHINE_MACHINE_H

#include "core/machine/host_kind.h"
#include "core/machine/network.h"

struct host {
    const char *name; /* letters, digits and "._-", or +n0, +n1, ...: safe in files and commands */
    int32_t kind;
    int32_t max_ranks;  /* the tasks that the allocation grants here; 0 for no limit */
    int32_t order;      /* its place in the allocation, by which launchers deal out ranks */
    int32_t uplink;     /* while the machine is built: its switch in the network, or -1 */
    int32_t point;      /* its place in a wiring that is no tree: a point, or a fabric's node */
    int32_t first_core; /* its first leaf in the machine's tree */
};

/* Owns everything it points to; {0} may be freed. */
struct machine {
    int32_t host_count, kind_count;
    struct host *hosts; /* in the tree's order, which switches can set apart from `order` */
    struct host_kind *kinds;
    struct tree tree;   /* one leaf per core, counted depth-first, with the distances in force */
    int host_level;     /* the tree's level whose groups are the hosts; -1 with one host */
    bool assumed;       /* some host's cores are a guess; the user has been told */
    struct names names; /* of the hosts, numbered by `order` */
    struct wiring wiring;
    size_t host_capacity, kind_capacity;
};

static inline int32_t machine_host_of(const struct machine *machine, int32_t core) {
    return machine->host_level < 0 ? 0 : machine->tree.level[machine->host_level].group[core];
}

/* Whether the hosts are +n0, +n1, ..., the allocation's hosts in order. Either all are or none. */
static inline bool machine_is_relative(const struct machine *machine) {
    return machine->hosts[0].name[0] == '+';
}

/* Whether the hosts have names of their own: not relative ones, and not a lone "localhost". */
bool machine_is_named(const struct machine *machine);

/* A machine is built from {0}: kinds and hosts are added, then it is assembled once. */

/* Copies the kind as host_kind_restrict() does, unless the machine has its like. Returns its
 * index, or -1. */
int32_t machine_add_kind(struct machine *machine, const struct host_kind *kind, const bool *allowed,
                         struct error *err);

/* Fails if so many more hosts would pass a limit: to refuse them before any is added. */
int machine_check_room(const struct machine *machine, int32_t hosts, int32_t cores_each,
                       struct error *err);

/* Appends `host` with a copy of its name, which must be new. */
int machine_add_host(struct machine *machine, struct host host, struct error *err);

/* The same under the name that the next of `total` hosts without names has. */
int machine_add_unnamed(struct machine *machine, struct host host, int32_t total,
                        struct error *err);

/* Brings the hosts of each switch together, else keeping their order, and builds the tree with
 * default distances. */
int machine_assemble(struct machine *machine, const struct network *network, struct error *err);

void machine_free(struct machine *machine);

#endif
