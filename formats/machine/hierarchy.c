#include "formats/machine/hierarchy.h"

#include "core/base/memory.h"
#include "core/machine/levels.h"
#include "formats/machine/syntax.h"

int hierarchy_add(struct hierarchy *hierarchy, int64_t arity, struct error *err) {
    const char *hint = "describe only the part that the job uses";
    if (hierarchy->depth == MAX_LEVELS)
        return error_set(err, hint, "more levels than the limit of %d", MAX_LEVELS);
    if (arity > MAX_CORES / hierarchy->cores)
        return error_set(err, hint, "more cores than the limit of %d", MAX_CORES);
    hierarchy->arity[hierarchy->depth++] = (int32_t)arity;
    hierarchy->cores *= (int32_t)arity;
    return 0;
}

int hierarchy_parse(const char *text, struct hierarchy *out, struct error *err) {
    *out = (struct hierarchy){.cores = 1};
    struct span rest = span_of(text);
    for (bool more = true; more;) {
        struct span piece;
        int64_t arity;
        more = take_until(&rest, ":", &piece);
        if (!span_integer(piece, &arity) || arity < 1)
            return error_set(err, "write counts from 1 up, top level first, as in 32:2:16",
                             "'%.60s' is not a hierarchy", text);
        if (hierarchy_add(out, arity, err) < 0) return -1;
    }
    return 0;
}

/* The cores in each group that the top `levels` levels make. */
static int32_t group_size(const struct hierarchy *hierarchy, int levels) {
    int32_t size = hierarchy->cores;
    for (int l = 0; l < levels; l++) size /= hierarchy->arity[l];
    return size;
}

static bool is_present(const struct hierarchy *hierarchy, int32_t first, int32_t size) {
    return !hierarchy->present || memchr(hierarchy->present + first, true, size);
}

static int32_t group_count(const struct hierarchy *hierarchy, int levels) {
    const int32_t size = group_size(hierarchy, levels);
    int32_t count = 0;
    for (int32_t first = 0; first < hierarchy->cores; first += size)
        count += is_present(hierarchy, first, size);
    return count;
}

/* How many levels lie outside the hosts, theirs included. */
static int outer_levels(const struct hierarchy *hierarchy, int32_t hosts) {
    if (hierarchy->depth == 1) return 0;
    for (int levels = 1; hosts && levels <= hierarchy->depth; levels++)
        if (group_count(hierarchy, levels) == hosts) return levels;
    return hosts != 1;
}

static int id_of_level(const struct hierarchy *hierarchy, int outer, int l) {
    if (l < outer - 1) return level_id(LEVEL_SWITCH, outer - 1 - l);
    if (l == outer - 1) return level_id(LEVEL_HOST, 1);
    if (l == hierarchy->depth - 1) return level_id(LEVEL_CORE, 1);
    if (l == outer) return level_id(LEVEL_PACKAGE, 1);
    return level_id(LEVEL_GROUP, hierarchy->depth - 1 - l);
}

static int make_kind(const struct hierarchy *hierarchy, int outer, struct host_kind *kind,
                     struct error *err) {
    const int32_t cores = group_size(hierarchy, outer);
    if (host_kind_new(kind, cores, cores, 0, err) < 0) return -1;
    int32_t *key = array_new(cores, sizeof *key);
    int rc = key ? 0 : error_memory(err);
    for (int32_t c = 0; c < cores; c++) {
        kind->cores[c] = (struct core){.first_cpu = c, .cpu_count = 1};
        kind->cpus[c] = c;
    }
    for (int l = outer; l < hierarchy->depth && rc == 0; l++) {
        const int32_t size = group_size(hierarchy, l + 1);
        for (int32_t c = 0; c < cores; c++) key[c] = c / size;
        rc = level_add(&kind->tree, id_of_level(hierarchy, outer, l), key, err);
    }
    free(key);
    return rc;
}

/* Adds the switches above a core, and leaves the lowest in *uplink. */
static int add_switches(const struct hierarchy *hierarchy, int outer, int32_t core,
                        struct network *network, int32_t *uplink, struct error *err) {
    *uplink = -1;
    for (int levels = 1; levels < outer; levels++) {
        char name[32];
        snprintf(name, sizeof name, "%d.%d", levels, core / group_size(hierarchy, levels));
        if ((*uplink = wired_add(&network->switches, name, *uplink, err)) < 0) return -1;
    }
    return 0;
}

static int add_hosts(const struct hierarchy *hierarchy, int outer, const struct host_kind *kind,
                     struct description *out, struct error *err) {
    const int32_t total = group_count(hierarchy, outer);
    struct host host = {0};
    if (total > MAX_HOSTS)
        return error_set(err, "is the top level first?", "more hosts than the limit of %d",
                         MAX_HOSTS);
    for (int32_t first = 0; first < hierarchy->cores; first += kind->core_count) {
        if (!is_present(hierarchy, first, kind->core_count)) continue;
        const bool *allowed = hierarchy->present ? hierarchy->present + first : NULL;
        if (allowed || first == 0) host.kind = machine_add_kind(&out->machine, kind, allowed, err);
        if (host.kind < 0 ||
            add_switches(hierarchy, outer, first, &out->network, &host.uplink, err) < 0 ||
            machine_add_unnamed(&out->machine, host, total, err) < 0)
            return -1;
    }
    return 0;
}

int hierarchy_describe(const struct hierarchy *hierarchy, int32_t hosts,
                       struct distances *distances, struct description *out, struct error *err) {
    const int outer = outer_levels(hierarchy, hosts);
    if (outer == 0 && machine_check_room(&out->machine, hosts, hierarchy->cores, err) < 0)
        return -1;
    if (!distances->named && distances->count == hierarchy->depth) {
        distances->named = true;
        for (int l = 0; l < hierarchy->depth; l++)
            distances->level[l] = id_of_level(hierarchy, outer, l);
    }
    struct host_kind kind = {0};
    int rc = make_kind(hierarchy, outer, &kind, err);
    if (rc == 0) rc = add_hosts(hierarchy, outer, &kind, out, err);
    host_kind_free(&kind);
    return rc;
}
