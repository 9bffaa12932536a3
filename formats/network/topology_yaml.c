#include "formats/network/topology_yaml.h"

#include "core/base/memory.h"
#include "formats/cluster/nodes.h"
#include "formats/machine/syntax.h"
#include "formats/network/shape.h"
#include "formats/network/slurm_topology.h"

static const char *const manual = "see topology.yaml(5)";

struct reading {
    const char *name;
    struct document *document;
    struct slurm_topology topology;
    bool done;
};

typedef int node_reader(struct reading *reading, const yaml_node_t *node, struct error *err);

static bool is_word(const yaml_node_t *node, const char *word) {
    return node && node->type == YAML_SCALAR_NODE &&
           strcasecmp((const char *)node->data.scalar.value, word) == 0;
}

static bool is_true(const yaml_node_t *node) {
    return is_word(node, "true") || is_word(node, "yes") || is_word(node, "on");
}

/* scontrol prints every key, also those without a value. */
static bool is_absent(const yaml_node_t *node) {
    if (!node) return true;
    if (node->type == YAML_MAPPING_NODE)
        return node->data.mapping.pairs.start == node->data.mapping.pairs.top;
    if (node->type == YAML_SEQUENCE_NODE)
        return node->data.sequence.items.start == node->data.sequence.items.top;
    return is_word(node, "") || is_word(node, "null") || is_word(node, "~");
}

/* Reads each item of a list, which may be absent. */
static int each_item(struct reading *reading, const yaml_node_t *list, node_reader *reader,
                     struct error *err) {
    const yaml_node_t *item;
    for (size_t i = 0; !is_absent(list) && (item = node_item(reading->document, list, i)); i++)
        if (reader(reading, item, err) < 0)
            return blame(err, reading->document->path, node_line(item));
    return 0;
}

/* The same for the list that is a mapping's only key. */
static int each_under(struct reading *reading, const yaml_node_t *node, const char *key,
                      node_reader *reader, struct error *err) {
    const yaml_node_t *list;
    if (node_fields(reading->document, node, "the topology", (const char *const[]){key, NULL}, 1,
                    &list, err) < 0)
        return -1;
    return each_item(reading, list, reader, err);
}

/* A hostlist, which is empty if the node is absent. */
static int list_of(const struct reading *reading, const yaml_node_t *node, struct span *list,
                   struct error *err) {
    const char *text = is_absent(node) ? "" : node_text(reading->document, node, "a hostlist", err);
    if (text) *list = span_of(text);
    return text ? 0 : -1;
}

/* Reads the fields of a switch, block, ring or torus, and defines it. Its name is the first field,
 * and its hosts are the second. */
static int define(struct reading *reading, const yaml_node_t *node, const char *const *keys,
                  const yaml_node_t **values, struct span *hosts, struct error *err) {
    if (node_fields(reading->document, node, "this entry", keys, 1, values, err) < 0) return -1;
    const char *name = node_text(reading->document, values[0], "a name", err);
    if (!name || list_of(reading, values[1], hosts, err) < 0) return -1;
    return slurm_define(&reading->topology, span_of(name), err);
}

static int read_switch(struct reading *reading, const yaml_node_t *node, struct error *err) {
    static const char *const keys[] = {"switch", "nodes", "children", NULL};
    const yaml_node_t *values[COUNT_OF(keys)];
    struct span hosts, children;
    if (define(reading, node, keys, values, &hosts, err) < 0 ||
        list_of(reading, values[2], &children, err) < 0)
        return -1;
    return span_length(children) ? slurm_add_switches(&reading->topology, children, err)
                                 : slurm_add_hosts(&reading->topology, hosts, err);
}

static int read_block(struct reading *reading, const yaml_node_t *node, struct error *err) {
    static const char *const keys[] = {"block", "nodes", NULL};
    const yaml_node_t *values[COUNT_OF(keys)];
    struct span hosts;
    if (define(reading, node, keys, values, &hosts, err) < 0) return -1;
    reading->topology.blocks++;
    return slurm_add_hosts(&reading->topology, hosts, err);
}

static int read_ring(struct reading *reading, const yaml_node_t *node, struct error *err) {
    static const char *const keys[] = {"ring", "nodes", NULL};
    const yaml_node_t *values[COUNT_OF(keys)];
    struct span hosts;
    if (define(reading, node, keys, values, &hosts, err) < 0) return -1;
    return slurm_add_ring(&reading->topology, hosts, err);
}

static int read_block_size(struct reading *reading, const yaml_node_t *node, struct error *err) {
    struct numbers *sizes = &reading->topology.block_sizes;
    if (sizes->count == MAX_LEVELS)
        return error_set(err, manual, "more block sizes than the limit of %d", MAX_LEVELS);
    if (!array_reserve(&sizes->items, &sizes->capacity, MAX_LEVELS, sizeof *sizes->items))
        return error_memory(err);
    return node_integer(reading->document, node, "a block size", MAX_HOSTS,
                        &sizes->items[sizes->count++], err);
}

enum { AXES = 3 };

/* Reads {x, y, z}. An anchor's coordinates may be 0, or left out. */
static int read_triple(struct reading *reading, const yaml_node_t *node, bool is_anchor,
                       int32_t *numbers, struct error *err) {
    static const char *const keys[] = {"x", "y", "z", NULL};
    const yaml_node_t *values[AXES] = {0};
    const char *what = is_anchor ? "'anchor'" : "'dims'";
    if (!node && !is_anchor) return error_set(err, manual, "'dims' is missing");
    if (node &&
        node_fields(reading->document, node, what, keys, is_anchor ? 0 : AXES, values, err) < 0)
        return -1;
    for (int a = 0; a < AXES; a++) {
        numbers[a] = 0;
        if (is_anchor && (!values[a] || is_word(values[a], "0"))) continue;
        if (node_integer(reading->document, values[a], keys[a], MAX_HOSTS, &numbers[a], err) < 0)
            return -1;
    }
    return 0;
}

static int read_dims(struct reading *reading, const yaml_node_t *node, struct shape *shape,
                     struct error *err) {
    int32_t sides[AXES];
    if (read_triple(reading, node, false, sides, err) < 0) return -1;
    *shape = (struct shape){.kind = WIRING_TORUS};
    for (int a = 0; a < AXES; a++)
        if (shape_add_axis(shape, sides[a], err) < 0) return -1;
    return 0;
}

static int read_region(struct reading *reading, const yaml_node_t *node, struct error *err) {
    enum { DIMS, ANCHOR, NODES, FIELDS };
    static const char *const keys[] = {"dims", "anchor", "nodes", NULL};
    const yaml_node_t *values[FIELDS];
    struct shape region;
    int32_t anchor[AXES];
    struct span hosts;
    if (node_fields(reading->document, node, "a region", keys, 1, values, err) < 0 ||
        read_dims(reading, values[DIMS], &region, err) < 0 ||
        read_triple(reading, values[ANCHOR], true, anchor, err) < 0 ||
        list_of(reading, values[NODES], &hosts, err) < 0)
        return -1;
    return slurm_add_region(&reading->topology, hosts, anchor, &region, err);
}

static int read_torus(struct reading *reading, const yaml_node_t *node, struct error *err) {
    enum { NAME, NODES, DIMS, REGIONS, PLACEMENTS, FIELDS };
    static const char *const keys[] = {"name", "nodes", "dims", "regions", "placements", NULL};
    const yaml_node_t *values[FIELDS];
    struct slurm_topology *topology = &reading->topology;
    struct shape shape;
    struct span hosts;
    if (define(reading, node, keys, values, &hosts, err) < 0 ||
        read_dims(reading, values[DIMS], &shape, err) < 0 ||
        network_add_torus(topology->network, topology->current, &shape, err) < 0 ||
        slurm_add_region(topology, hosts, (const int32_t[AXES]){0}, &shape, err) < 0)
        return -1;
    return each_item(reading, values[REGIONS], read_region, err);
}

static int read_blocks(struct reading *reading, const yaml_node_t *node, struct error *err) {
    static const char *const keys[] = {"blocks", "block_sizes", NULL};
    const yaml_node_t *values[COUNT_OF(keys)];
    if (node_fields(reading->document, node, "'block'", keys, 1, values, err) < 0 ||
        each_item(reading, values[0], read_block, err) < 0)
        return -1;
    return each_item(reading, values[1], read_block_size, err);
}

enum { TOPOLOGY, CLUSTER_DEFAULT, FLAT, TREE, BLOCK, RING, TORUS3D };
static const char *const entry_keys[] = {
    "topology", "cluster_default",        "flat", "tree", "block", "ring",
    "torus3d",  "enable_one_node_select", NULL};

static int read_entry(struct reading *reading, const yaml_node_t **values, struct error *err) {
    int kind = FLAT, kinds = 0;
    for (int k = TREE; k <= TORUS3D; k++) {
        if (is_absent(values[k])) continue;
        kind = k;
        kinds++;
    }
    if (kinds + is_true(values[FLAT]) > 1 ||
        (kinds == 0 && (!values[FLAT] || is_word(values[FLAT], "false"))))
        return error_set(err, manual,
                         "a topology needs one of tree, block, ring, torus3d and flat");
    if (kind == FLAT) return 0;
    const int rc = kind == BLOCK  ? read_blocks(reading, values[kind], err)
                   : kind == TREE ? each_under(reading, values[kind], "switches", read_switch, err)
                   : kind == RING ? each_under(reading, values[kind], "rings", read_ring, err)
                                  : each_under(reading, values[kind], "toruses", read_torus, err);
    return rc < 0 ? -1 : slurm_finish(&reading->topology, err);
}

/* Without a name or a default, Slurm takes the first. */
static int read_document(void *context, struct document *document, const yaml_node_t *root,
                         struct error *err) {
    struct reading *reading = context;
    const yaml_node_t *values[COUNT_OF(entry_keys)], *entry;
    const yaml_node_t *chosen = reading->name ? NULL : node_item(document, root, 0);
    if (reading->done) return 0;
    reading->document = document;
    for (size_t i = 0; (entry = node_item(document, root, i)); i++) {
        if (node_fields(document, entry, "a topology", entry_keys, 1, values, err) < 0) return -1;
        if (reading->name ? !is_word(values[TOPOLOGY], reading->name)
                          : !is_true(values[CLUSTER_DEFAULT]))
            continue;
        chosen = entry;
        break;
    }
    if (!chosen) return 0;
    reading->done = true;
    if (node_fields(document, chosen, "a topology", entry_keys, 1, values, err) < 0) return -1;
    return read_entry(reading, values, err) < 0 ? blame(err, document->path, node_line(chosen)) : 0;
}

int topology_yaml_read(struct lines *in, const char *name, struct network *out, struct error *err) {
    struct reading reading = {.name = name, .topology.network = out};
    const int rc = documents_read(in, read_document, &reading, err);
    slurm_topology_free(&reading.topology);
    if (rc < 0 || reading.done) return rc;
    return error_at(err, in->path, 0, manual, "it has no topology%s%.60s", name ? " named " : "",
                    name ? name : "");
}
