/* [sub COUNT LEAF...] tleaf LEVELS (ARITY COST)..., or another of Scotch's targets as a machine. */
#include "formats/machine/tleaf.h"

#include "core/base/memory.h"
#include "formats/machine/hierarchy.h"
#include "formats/machine/numbers.h"
#include "formats/machine/syntax.h"
#include "formats/network/scotch_target.h"

/* Scotch's distance between two leaves is the sum of the costs from the level where they part. */
static int read_levels(struct lines *in, struct hierarchy *hierarchy, struct distances *distances,
                       struct error *err) {
    int64_t depth, arity, cost;
    if (target_integer(in, "the number of levels", 1, MAX_LEVELS, &depth, err) < 0) return -1;
    for (int l = 0; l < depth; l++) {
        if (target_integer(in, "a level's size", 1, MAX_CORES, &arity, err) < 0 ||
            target_integer(in, "a level's cost", 0, MAX_DISTANCE / depth, &cost, err) < 0)
            return -1;
        if (hierarchy_add(hierarchy, arity, err) < 0) return blame(err, in->path, in->line);
        for (int above = 0; above <= l; above++) distances->value[above] += (double)cost;
    }
    distances->count = (int)depth;
    return target_end(in, err);
}

static int mark_leaves(const struct numbers *leaves, int32_t cores, bool **present,
                       struct error *err) {
    if (!(*present = array_new(cores, sizeof **present))) return error_memory(err);
    for (int32_t i = 0; i < leaves->count; i++) {
        const int32_t leaf = leaves->items[i];
        if (leaf >= cores || (*present)[leaf])
            return error_set(err, "list each leaf once, counting from 0",
                             "leaf %d is repeated, or not among the tleaf's %d", leaf, cores);
        (*present)[leaf] = true;
    }
    return 0;
}

static int read_tree(struct lines *in, const struct numbers *leaves, int32_t hosts,
                     struct description *out, struct error *err) {
    struct hierarchy hierarchy = {.cores = 1};
    bool *present = NULL;
    int rc = read_levels(in, &hierarchy, &out->distances, err);
    if (rc == 0 && leaves->count) rc = mark_leaves(leaves, hierarchy.cores, &present, err);
    hierarchy.present = present;
    if (rc == 0) rc = hierarchy_describe(&hierarchy, hosts, &out->distances, out, err);
    free(present);
    return rc;
}

/* As in Scotch, each point takes one rank and each hop costs 1. */
static int read_lattice(struct lines *in, const struct numbers *leaves, struct description *out,
                        struct error *err) {
    if (target_read_lattice(in, leaves, &out->network, err) < 0) return -1;
    struct host_kind kind;
    if (host_kind_new(&kind, 1, 1, 0, err) < 0) return -1;
    kind.cores[0].cpu_count = 1;
    struct host host = {.kind = machine_add_kind(&out->machine, &kind, NULL, err), .uplink = -1};
    host_kind_free(&kind);
    if (host.kind < 0) return -1;
    const int32_t count = network_host_count(&out->network);
    for (int32_t h = 0; h < count; h++) {
        host.point = leaves->count ? leaves->items[h] : h;
        if (machine_add_unnamed(&out->machine, host, count, err) < 0) return -1;
    }
    out->network.located = true;
    return distances_add(&out->distances, "host", span_of("1"), err);
}

int tleaf_read(struct lines *in, int32_t hosts, struct description *out, struct error *err) {
    struct numbers leaves = {0};
    int rc = target_read_sub(in, &leaves, err);
    if (rc == 0) rc = target_keyword(in, "tleaf", err);
    if (rc >= 0)
        rc = rc ? read_tree(in, &leaves, hosts, out, err) : read_lattice(in, &leaves, out, err);
    free(leaves.items);
    return rc < 0 ? blame(err, in->path, 0) : 0;
}
