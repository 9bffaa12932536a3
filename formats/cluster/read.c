#include <limits.h>

#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "formats/cluster/kind.h"
#include "formats/cluster/network.h"
#include "formats/cluster/yaml.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/hwloc.h"
#include "formats/machine/syntax.h"
#include "formats/network/paths.h"

/* A short line can describe many CPUs, and hwloc is slow: both are counted over the whole file. */
enum { MAX_CPUS_DESCRIBED = 4 * MAX_CORES, MAX_HWLOC_KINDS = 256 };

struct reading {
    struct description *out;
    struct document *document;
    struct names kind_names; /* of the current document */
    struct host_kind *kinds;
    size_t kind_capacity;
    struct host host;      /* what the current hostlist's hosts share */
    const yaml_node_t *at; /* of the current entry, or NULL */
    const char *path;      /* likewise */
    int32_t listed, added; /* the entry's hosts: all, and so far */
    int64_t cpus_described;
    int hwloc_kinds, documents;
};

static int count_cpus(struct reading *reading, int32_t cpus, struct error *err) {
    if ((reading->cpus_described += cpus) <= MAX_CPUS_DESCRIBED) return 0;
    return error_set(err, "join like hosts into hostlists",
                     "the kinds and entries have more CPUs than the limit of %d",
                     MAX_CPUS_DESCRIBED);
}

static int load_kind(struct reading *reading, const struct pair *pair, struct host_kind *kind,
                     struct error *err) {
    const struct document *document = reading->document;
    const char *source = node_text(document, pair->value, "a kind", err);
    if (!source) return -1;
    if (++reading->hwloc_kinds > MAX_HWLOC_KINDS)
        return error_set(err, "let like hosts share a kind",
                         "more XML and synthetic kinds than the limit of %d", MAX_HWLOC_KINDS);
    const char *slash = strrchr(document->path, '/');
    const bool beside = slash && *source != '/' && !is_synthetic(source);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", beside ? (int)(slash + 1 - document->path) : 0,
             document->path, source);
    struct error inner = {0};
    if (host_from_source(path, kind, &inner) == 0) return 0;
    return error_set(err, inner.hint, "kind '%.60s': %s%s%s", pair->key, inner.file,
                     inner.file[0] ? ": " : "", inner.message);
}

static int add_kind(struct reading *reading, const struct pair *pair, struct error *err) {
    const int32_t count = reading->kind_names.count;
    if (names_find(&reading->kind_names, pair->key) >= 0)
        return error_set(err, "keep one of them", "kind '%.60s' is repeated", pair->key);
    if (!array_reserve(&reading->kinds, &reading->kind_capacity, (size_t)count + 1,
                       sizeof *reading->kinds))
        return error_memory(err);
    struct host_kind *kind = &reading->kinds[count];
    *kind = (struct host_kind){0};
    if (names_add(&reading->kind_names, pair->key, err) < 0) return -1;
    const int rc = pair->value->type == YAML_MAPPING_NODE
                       ? kind_read(reading->document, pair->value, kind, err)
                       : load_kind(reading, pair, kind, err);
    return rc < 0 ? -1 : count_cpus(reading, kind->cpu_count, err);
}

typedef int pair_reader(struct reading *reading, const struct pair *pair, struct error *err);

static int each_pair(struct reading *reading, const yaml_node_t *node, const char *what,
                     pair_reader *reader, struct error *err) {
    struct pair pair;
    int rc;
    for (size_t i = 0; (rc = node_pair(reading->document, node, what, i, &pair, err)) > 0; i++)
        if (reader(reading, &pair, err) < 0)
            return blame(err, reading->document->path, node_line(pair.key_node));
    return rc;
}

/* A hostlist, or a sequence of them, of hosts that bring the machine `cores_each`. */
static int each_host(struct reading *reading, const yaml_node_t *node, int32_t cores_each,
                     hostlist_visitor *visit, struct error *err) {
    const yaml_node_t *item;
    for (size_t i = 0; (item = node_item(reading->document, node, i)); i++) {
        const char *list = node_text(reading->document, item, "a hostlist", err);
        const int32_t count = list ? hostlist_count(span_of(list), err) : -1;
        if (count < 0 ||
            (cores_each &&
             machine_check_room(&reading->out->machine, count, cores_each, err) < 0) ||
            hostlist_visit(span_of(list), visit, reading, err) < 0)
            return blame(err, reading->document->path, node_line(item));
    }
    return 0;
}

static int hang_host(void *context, const char *name, struct error *err) {
    struct reading *reading = context;
    struct wired *hosts = &reading->out->network.hosts;
    if (names_find(&hosts->names, name) >= 0)
        return error_set(err, "keep the nearer one", "host '%s' is below two switches", name);
    return wired_add(hosts, name, reading->host.uplink, err) < 0 ? -1 : 0;
}

static int add_switch(struct reading *reading, const struct pair *pair, struct error *err) {
    struct wired *switches = &reading->out->network.switches;
    const int32_t above = reading->host.uplink;
    if (reading->out->network.wiring.shape.kind != WIRING_TREE || reading->out->network.from_paths)
        return error_set(err, "keep one description", "the network is described twice");
    if (names_find(&switches->names, pair->key) >= 0)
        return error_set(err, "give each its own name", "switch '%.60s' is repeated", pair->key);
    if ((reading->host.uplink = wired_add(switches, pair->key, above, err)) < 0) return -1;
    const int rc = pair->value->type == YAML_MAPPING_NODE
                       ? each_pair(reading, pair->value, "a switch", add_switch, err)
                       : each_host(reading, pair->value, 0, hang_host, err);
    reading->host.uplink = above;
    return rc;
}

static int add_distance(struct reading *reading, const struct pair *pair, struct error *err) {
    const char *value = node_text(reading->document, pair->value, "a distance", err);
    return value ? distances_add(&reading->out->distances, pair->key, span_of(value), err) : -1;
}

static int read_distances(struct reading *reading, const yaml_node_t *node, struct error *err) {
    reading->out->distances_line = node_line(node);
    if (node->type != YAML_SCALAR_NODE)
        return each_pair(reading, node, "'distances'", add_distance, err);
    const char *text = node_text(reading->document, node, "'distances'", err);
    if (text && distances_parse(text, &reading->out->distances, err) == 0) return 0;
    return blame(err, reading->document->path, node_line(node));
}

/* `node` may be NULL where there is just one kind. */
static const struct host_kind *find_kind(const struct reading *reading, const yaml_node_t *node,
                                         struct error *err) {
    const struct names *names = &reading->kind_names;
    if (!node && names->count == 1) return reading->kinds;
    struct nearest nearest = {.typed =
                                  node ? node_text(reading->document, node, "'kind'", err) : ""};
    if (!nearest.typed) return NULL;
    const int32_t found = names_find(names, nearest.typed);
    if (found >= 0) return &reading->kinds[found];
    error_fill(err, false, node ? reading->document->path : NULL, node ? node_line(node) : 0,
               "add it under 'kinds'",
               node ? "unknown kind '%.60s'" : "these hosts have no 'kind'%s", nearest.typed);
    for (int32_t k = 0; k < names->count; k++) nearest_offer(&nearest, names->text[k]);
    if (nearest.name) error_hint(err, "did you mean 'kind: %s'?", nearest.name);
    return NULL;
}

static int allow_cpus(const struct host_kind *kind, struct numbers *cpus, bool *allowed,
                      struct error *err) {
    int32_t found = 0;
    numbers_sort(cpus);
    for (int32_t i = 0; i < kind->cpu_count; i++)
        found += allowed[i] = numbers_hold(cpus, kind->cpus[i]);
    if (found == cpus->count) return 0;
    return error_set(err, "list OS numbers, as 'mapctl topology' prints them",
                     "%d of the %d allowed CPUs do not exist on this kind of host",
                     cpus->count - found, cpus->count);
}

/* Adds the kind as far as the list at `node`, if any, allows it. Returns its index, or -1. */
static int32_t add_allowed(struct reading *reading, const struct host_kind *kind,
                           const yaml_node_t *node, struct error *err) {
    struct machine *machine = &reading->out->machine;
    if (!node) return machine_add_kind(machine, kind, NULL, err);
    struct numbers cpus = {0};
    bool *allowed = array_new(kind->cpu_count, sizeof *allowed);
    int32_t rc = allowed ? 0 : error_memory(err);
    if (rc == 0) rc = node_numbers(reading->document, node, "'cpus'", MAX_KIND_CPUS, &cpus, err);
    if (rc == 0) rc = count_cpus(reading, cpus.count, err);
    if (rc == 0) rc = allow_cpus(kind, &cpus, allowed, err);
    if (rc == 0) rc = machine_add_kind(machine, kind, allowed, err);
    free(allowed);
    free(cpus.items);
    return rc < 0 ? blame(err, reading->document->path, node_line(node)) : rc;
}

static int count_host(void *context, const char *name, struct error *err) {
    (void)name;
    struct reading *reading = context;
    return machine_check_room(&reading->out->machine, ++reading->listed, 1, err);
}

static int find_switch(struct reading *reading, struct host *host, struct error *err) {
    struct network *network = &reading->out->network;
    const struct wired *wired = &network->hosts;
    if (reading->path && (wired->names.count || (network->located && !network->open_sides)))
        return error_set(err, "leave out 'path'", "the network is described twice");
    if (reading->path) return path_hang(network, span_of(reading->path), host, err);
    const int32_t found = names_find(&wired->names, host->name);
    if (found < 0 && network->switches.names.count && !network->from_paths)
        return error_set(err, "add it under 'switches'", "host '%s' is below no switch",
                         host->name);
    host->uplink = found < 0 ? -1 : wired->uplink[found];
    return 0;
}

/* Where the network's sides are known, a host without coordinates follows the one before. */
static int find_point(struct reading *reading, struct host *host, struct error *err) {
    struct network *network = &reading->out->network;
    if (reading->at || (network->located && !network->open_sides)) {
        host->point = cluster_point(reading->document, reading->at, reading->added++,
                                    reading->listed, reading->host.point, network, err);
        if ((reading->host.point = host->point) < 0) return -1;
    }
    if (reading->out->machine.host_count == 0) network->located = host->point >= 0;
    if (network->located == (host->point >= 0)) return 0;
    return error_set(err, "give them to all hosts or to none",
                     "only some hosts have coordinates: see '%s'", host->name);
}

static int add_host(void *context, const char *name, struct error *err) {
    struct reading *reading = context;
    struct host host = reading->host;
    host.name = name;
    host.point = -1;
    if (find_switch(reading, &host, err) < 0 || find_point(reading, &host, err) < 0) return -1;
    return machine_add_host(&reading->out->machine, host, err);
}

static int read_entry(struct reading *reading, const yaml_node_t *node, struct error *err) {
    enum { NAMES, KIND, CPUS, RANKS, AT, PATH, FIELDS };
    static const char *const fields[] = {"names", "kind", "cpus", "ranks", "at", "path", NULL};
    const yaml_node_t *value[FIELDS];
    struct host *host = &reading->host;
    host->max_ranks = 0;
    if (node_fields(reading->document, node, "an entry of 'hosts'", fields, 1, value, err) < 0 ||
        (value[RANKS] && node_integer(reading->document, value[RANKS], "'ranks'", MAX_CORES,
                                      &host->max_ranks, err) < 0))
        return -1;
    const struct host_kind *kind = find_kind(reading, value[KIND], err);
    if (!kind || count_cpus(reading, kind->cpu_count, err) < 0) return -1;
    host->kind = add_allowed(reading, kind, value[CPUS], err);
    if (host->kind < 0) return -1;
    const int32_t cores = reading->out->machine.kinds[host->kind].core_count;
    reading->at = value[AT];
    reading->path = value[PATH] ? node_text(reading->document, value[PATH], "'path'", err) : NULL;
    reading->listed = reading->added = 0;
    if ((value[PATH] && !reading->path) ||
        (value[AT] && each_host(reading, value[NAMES], cores, count_host, err) < 0))
        return -1;
    return each_host(reading, value[NAMES], cores, add_host, err);
}

/* `total`, if not NULL, says how many cores the hosts must have. */
static int read_hosts(struct reading *reading, const yaml_node_t *node, const yaml_node_t *total,
                      struct error *err) {
    struct document *document = reading->document;
    const int32_t before = reading->out->machine.tree.leaves;
    const yaml_node_t *entry;
    for (size_t i = 0; (entry = node_item(document, node, i)); i++)
        if (read_entry(reading, entry, err) < 0)
            return blame(err, document->path, node_line(entry));
    const int32_t cores = reading->out->machine.tree.leaves - before;
    int32_t stated = cores;
    if (total && node_integer(document, total, "'cores'", MAX_CORES, &stated, err) < 0) return -1;
    if (stated == cores) return 0;
    return node_error(document, total, err, "is it truncated? If you edited it, remove this line",
                      "'cores' says %d, but the hosts have %d", stated, cores);
}

/* Comes before the other keys are looked at, as a newer version may have more of them. */
static int check_version(struct reading *reading, const struct pair *pair, struct error *err) {
    int32_t version;
    if (strcasecmp(pair->key, "version") != 0) return 0;
    if (node_integer(reading->document, pair->value, "'version'", INT32_MAX, &version, err) < 0)
        return -1;
    if (version <= CLUSTER_VERSION) return 0;
    return error_set(err, "use a newer mapctl",
                     "the description has version %d; this reads up to %d", version,
                     CLUSTER_VERSION);
}

static int read_document(void *context, struct document *document, const yaml_node_t *root,
                         struct error *err) {
    enum {
        VERSION,
        KINDS,
        HOSTS,
        SWITCHES,
        DISTANCES,
        CORES,
        NETWORK,
        FIELDS = NETWORK + NETWORK_KEYS
    };
    static const char *const fields[] = {"version",   "kinds", "hosts",           "switches",
                                         "distances", "cores", NETWORK_KEY_NAMES, NULL};
    const yaml_node_t *value[FIELDS];
    struct reading *reading = context;
    if (root->type != YAML_MAPPING_NODE)
        return node_error(document, root, err, "give hwloc XML, a YAML cluster or a Scotch tleaf",
                          "not a description of a machine");
    reading->document = document;
    reading->host.uplink = -1;
    reading->out->gathered = ++reading->documents > 1;
    const bool failed =
        each_pair(reading, root, "the description", check_version, err) < 0 ||
        node_fields(document, root, "the description", fields, HOSTS + 1, value, err) < 0 ||
        each_pair(reading, value[KINDS], "'kinds'", add_kind, err) < 0 ||
        (value[SWITCHES] &&
         each_pair(reading, value[SWITCHES], "'switches'", add_switch, err) < 0) ||
        cluster_network_read(document, value + NETWORK, &reading->out->network, err) < 0 ||
        (value[DISTANCES] && read_distances(reading, value[DISTANCES], err) < 0) ||
        read_hosts(reading, value[HOSTS], value[CORES], err) < 0;
    for (int32_t k = 0; k < reading->kind_names.count; k++) host_kind_free(&reading->kinds[k]);
    names_free(&reading->kind_names);
    return failed ? -1 : 0;
}

int cluster_read(struct lines *in, struct description *out, struct error *err) {
    struct reading reading = {.out = out, .host.point = -1};
    const int rc = documents_read(in, read_document, &reading, err);
    free(reading.kinds);
    if (rc < 0 || out->machine.host_count) return rc;
    return error_at(err, in->path, 0, "did the command that wrote it fail?",
                    "it describes no host");
}

const char *cluster_library_version(void) {
    return yaml_get_version_string();
}
