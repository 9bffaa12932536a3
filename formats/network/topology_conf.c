#include "formats/network/topology_conf.h"

#include "core/base/memory.h"
#include "core/base/suggest.h"
#include "formats/machine/syntax.h"
#include "formats/network/shape.h"
#include "formats/network/slurm_conf.h"
#include "formats/network/slurm_topology.h"

/* A line defines what its key before NODES names. */
enum key {
    SWITCH_NAME,
    BLOCK_NAME,
    RING_NAME,
    TORUS_NAME,
    AGGREGATED_BLOCK,
    NODES,
    SWITCHES,
    BLOCK_SIZES,
    DIMS,
    PLACEMENT_DIMS,
    BLOCK_INDEX,
};

/* The last ones change nothing. */
static const char *const keys[] = {
    "SwitchName", "BlockName",  "RingName", "TorusName",     "AggregatedBlock", "Nodes",
    "Switches",   "BlockSizes", "Dims",     "PlacementDims", "BlockIndex",      "LinkSpeed",
    "Level",      "BlockSize",  "RingSize", "RingIndex",     "Anchors"};

static int unknown_key(struct span key, struct error *err) {
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", SHOWN(key));
    struct nearest nearest = {.typed = typed};
    for (size_t k = 0; k < COUNT_OF(keys); k++) nearest_offer(&nearest, keys[k]);
    error_fill(err, false, NULL, 0, NULL, "unknown key '%s'", typed);
    error_hint(err, "did you mean %s=? See topology.conf(5)", nearest.name);
    return -1;
}

static int split_line(struct span line, struct span *values, struct error *err) {
    struct span key, value;
    while (conf_pair(&line, &key, &value)) {
        size_t k = 0;
        while (k < COUNT_OF(keys) && !span_is(key, keys[k])) k++;
        if (k == COUNT_OF(keys)) return unknown_key(key, err);
        if (!value.at || values[k].at)
            return error_set(err, "write each key once on a line, as Key=value", "%s %s", keys[k],
                             value.at ? "is repeated" : "has no value");
        values[k] = value;
    }
    return 0;
}

/* scontrol lists a torus's hosts in no order that tells their places. */
static int add_torus(struct slurm_topology *topology, struct span dims, struct error *err) {
    char text[80];
    struct shape shape;
    snprintf(text, sizeof text, "torus:%.*s", SHOWN(dims));
    if (shape_parse(text, &shape, err) < 0) return -1;
    return network_add_torus(topology->network, topology->current, &shape, err);
}

static int read_line(void *context, struct span line, struct error *err) {
    struct slurm_topology *topology = context;
    struct span values[COUNT_OF(keys)] = {0};
    if (split_line(line, values, err) < 0) return -1;
    if (values[PLACEMENT_DIMS].at) return 0;
    if (values[BLOCK_SIZES].at &&
        numbers_parse(values[BLOCK_SIZES], MAX_LEVELS, &topology->block_sizes, err) < 0)
        return -1;
    enum key name = SWITCH_NAME;
    while (name < NODES && !span_length(values[name])) name++;
    if (name == NODES && values[BLOCK_SIZES].at) return 0;
    if (name == NODES)
        return error_set(err, "start the line with SwitchName= or BlockName=", "a name is missing");
    /* Aggregated blocks of different sizes can have the same members, and so the same name. */
    char unique[32];
    snprintf(unique, sizeof unique, "aggregate %d", topology->defined.count);
    if (slurm_define(topology, name == AGGREGATED_BLOCK ? span_of(unique) : values[name], err) < 0)
        return -1;
    if (name == AGGREGATED_BLOCK) {
        topology->blocks = topology->block_sizes.count = 0;
        return slurm_join_hosts(topology, values[NODES], err);
    }
    if (name == RING_NAME) return slurm_add_ring(topology, values[NODES], err);
    if (name == TORUS_NAME && values[DIMS].at && add_torus(topology, values[DIMS], err) < 0)
        return -1;
    /* scontrol, which prints an index, also prints the larger blocks. */
    topology->blocks += name == BLOCK_NAME && !values[BLOCK_INDEX].at;
    /* It lists all hosts below a switch, however far. */
    if (span_length(values[SWITCHES]) && !span_is(values[SWITCHES], "(null)"))
        return slurm_add_switches(topology, values[SWITCHES], err);
    return slurm_add_hosts(topology, values[NODES], err);
}

int topology_conf_read(struct lines *in, const char *cluster, struct network *out,
                       struct error *err) {
    struct slurm_topology topology = {.network = out};
    int rc = conf_read(in, cluster, read_line, &topology, err);
    if (rc == 0 && slurm_finish(&topology, err) < 0) rc = blame(err, in->path, 0);
    slurm_topology_free(&topology);
    return rc;
}
