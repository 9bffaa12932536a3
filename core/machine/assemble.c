/* Joins the switches, the hosts and the levels inside each kind of host into one tree. */
#include "core/base/memory.h"
#include "core/machine/levels.h"
#include "core/machine/machine.h"

/* What the machine's hosts use of a network. A switch's tier is one above its highest child's, so
 * that leaf switches are alike however deep they hang. */
struct forest {
    const int32_t *uplink;
    int32_t *tier, *first_host; /* by switch */
    int tiers;
};

static int measure_forest(const struct machine *machine, struct forest *forest, struct error *err) {
    for (int32_t h = machine->host_count - 1; h >= 0; h--) {
        int tier = 0;
        for (int32_t s = machine->hosts[h].uplink; s >= 0; s = forest->uplink[s]) {
            if (++tier > MAX_LEVELS)
                return error_set(err, "look for a switch that is listed below itself",
                                 "the switches above '%s' form a loop, or more than %d levels",
                                 machine->hosts[h].name, MAX_LEVELS);
            if (tier > forest->tier[s]) forest->tier[s] = tier;
            if (tier > forest->tiers) forest->tiers = tier;
            forest->first_host[s] = h;
        }
    }
    return 0;
}

/* Names the host's group at a tier by the first host in it. A host that hangs on a higher switch,
 * or on none, is a group of its own. */
static int32_t group_at(const struct forest *forest, const struct host *host, int tier) {
    int32_t group = host->order;
    for (int32_t s = host->uplink; s >= 0 && forest->tier[s] <= tier; s = forest->uplink[s])
        group = forest->first_host[s];
    return group;
}

static int compare_hosts(const void *a, const void *b, void *context) {
    const struct forest *forest = context;
    int32_t difference = 0;
    for (int tier = forest->tiers; tier >= 0 && !difference; tier--)
        difference = group_at(forest, a, tier) - group_at(forest, b, tier);
    return difference;
}

/* Tier 0 is the hosts themselves. */
static int add_network_levels(struct machine *machine, const struct forest *forest, int32_t *key,
                              struct error *err) {
    for (int tier = forest->tiers; tier >= 0; tier--) {
        for (int32_t h = 0, slot = 0; h < machine->host_count; h++) {
            struct host *host = &machine->hosts[h];
            const int32_t group = group_at(forest, host, tier);
            host->first_core = slot;
            for (int32_t c = 0; c < machine->kinds[host->kind].core_count; c++) key[slot++] = group;
        }
        const int id = tier ? level_id(LEVEL_SWITCH, tier) : level_id(LEVEL_HOST, 1);
        if (level_add(&machine->tree, id, key, err) < 0) return -1;
    }
    machine->host_level = machine->tree.depth - 1;
    return 0;
}

/* The level that comes next in any kind, when `done` levels of each are in the tree. */
static int next_level(const struct machine *machine, const int *done) {
    int next = LEVEL_IDS;
    for (int32_t k = 0; k < machine->kind_count; k++) {
        const struct tree *tree = &machine->kinds[k].tree;
        const int id = done[k] < tree->depth ? level_find(tree->level[done[k]].name) : next;
        if (id < next) next = id;
    }
    return next;
}

/* A kind that lacks a level repeats the groups of its level above. */
static int add_host_levels(struct machine *machine, int32_t *key, struct error *err) {
    int *done = array_new(machine->kind_count, sizeof *done);
    int rc = done ? 0 : error_memory(err);
    for (int id; rc == 0 && (id = next_level(machine, done)) < LEVEL_IDS;) {
        for (int32_t k = 0; k < machine->kind_count; k++) {
            const struct tree *tree = &machine->kinds[k].tree;
            done[k] += done[k] < tree->depth && level_find(tree->level[done[k]].name) == id;
        }
        for (int32_t h = 0; h < machine->host_count; h++) {
            const struct host *host = &machine->hosts[h];
            const struct tree *tree = &machine->kinds[host->kind].tree;
            const int l = done[host->kind] - 1;
            for (int32_t c = 0; c < tree->leaves; c++)
                key[host->first_core + c] = l < 0 ? 0 : tree->level[l].group[c];
        }
        rc = level_add(&machine->tree, id, key, err);
    }
    free(done);
    return rc;
}

int machine_assemble(struct machine *machine, const struct network *network, struct error *err) {
    const int32_t switches = network->switches.names.count;
    struct forest forest = {.uplink = network->switches.uplink,
                            .tier = array_new(switches, sizeof *forest.tier),
                            .first_host = array_new(switches, sizeof *forest.first_host)};
    int32_t *key = array_new(machine->tree.leaves, sizeof *key);
    int rc = key && forest.tier && forest.first_host ? 0 : error_memory(err);
    if (rc == 0) rc = measure_forest(machine, &forest, err);
    if (rc == 0 && forest.tiers)
        qsort_r(machine->hosts, machine->host_count, sizeof *machine->hosts, compare_hosts,
                &forest);
    if (rc == 0) rc = add_network_levels(machine, &forest, key, err);
    if (rc == 0) rc = add_host_levels(machine, key, err);
    free(key);
    free(forest.tier);
    free(forest.first_host);
    return rc;
}
