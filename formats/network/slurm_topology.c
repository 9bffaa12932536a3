#include "formats/network/slurm_topology.h"

#include "core/base/memory.h"
#include "formats/machine/hostlist.h"
#include "formats/machine/syntax.h"

/* Fat trees list a leaf below each of their spines, so names repeat. */
enum { MAX_MENTIONS = 4 * MAX_HOSTS };

int slurm_define(struct slurm_topology *topology, struct span name, struct error *err) {
    char text[MAX_NAME_BYTES + 1];
    snprintf(text, sizeof text, "%.*s", (int)span_length(name), name.at);
    if (names_find(&topology->defined, text) >= 0)
        return error_set(err, "give it one line", "'%s' is defined twice", text);
    if (names_add(&topology->defined, text, err) < 0) return -1;
    topology->current = wired_add(&topology->network->switches, text, -1, err);
    return topology->current < 0 ? -1 : 0;
}

/* The context of the visitors of one hostlist. */
struct listing {
    struct slurm_topology *topology;
    struct wired *children;
    const struct shape *region; /* NULL unless the hosts get places */
    const int32_t *anchor;
    int32_t count;
};

/* scontrol prints "(null)" for nothing. */
static bool is_empty(struct span list) {
    return span_length(span_trim(list)) == 0 || span_is(list, "(null)");
}

static int visit(struct listing *listing, struct span list, hostlist_visitor *visitor,
                 struct error *err) {
    if (is_empty(list)) return 0;
    const int32_t count = hostlist_count(list, err);
    if (count < 0) return -1;
    if ((listing->topology->mentions += count) > MAX_MENTIONS)
        return error_set(err, "describe only the part that the job uses",
                         "the file's hostlists have more names than the limit of %d", MAX_MENTIONS);
    if (listing->region && count > shape_points(listing->region))
        return error_set(err, "check 'dims'", "%d hosts are listed for %d places", count,
                         shape_points(listing->region));
    return hostlist_visit(list, visitor, listing, err);
}

static int add_child(void *context, const char *name, struct error *err) {
    struct listing *listing = context;
    const struct network *network = listing->topology->network;
    const int32_t current = listing->topology->current, known = listing->children->names.count;
    const int32_t child = wired_add(listing->children, name, current, err);
    if (child < 0 || !listing->region) return child < 0 ? -1 : 0;
    int32_t at[MAX_DIMENSIONS];
    shape_coordinates(listing->region, listing->count++, at);
    if (child < known) return 0;
    for (int a = 0; a < listing->region->axes; a++) at[a] += listing->anchor[a];
    const int32_t point = shape_point(&network->tori[network->switches.place[current]], at);
    listing->children->place[child] = point;
    if (point >= 0) return 0;
    return error_set(err, "check the region's 'anchor' and 'dims'",
                     "host '%s' lies outside its torus", name);
}

int slurm_add_switches(struct slurm_topology *topology, struct span list, struct error *err) {
    struct listing listing = {topology, .children = &topology->network->switches};
    return visit(&listing, list, add_child, err);
}

int slurm_add_region(struct slurm_topology *topology, struct span list, const int32_t *anchor,
                     const struct shape *region, struct error *err) {
    struct listing listing = {topology, &topology->network->hosts, region, .anchor = anchor};
    return visit(&listing, list, add_child, err);
}

int slurm_add_hosts(struct slurm_topology *topology, struct span list, struct error *err) {
    return slurm_add_region(topology, list, NULL, NULL, err);
}

int slurm_add_ring(struct slurm_topology *topology, struct span list, struct error *err) {
    if (is_empty(list)) return 0;
    const struct shape ring = {WIRING_TORUS, 1, {hostlist_count(list, err)}};
    if (ring.side[0] < 0 || network_add_torus(topology->network, topology->current, &ring, err) < 0)
        return -1;
    return slurm_add_region(topology, list, (const int32_t[]){0}, &ring, err);
}

static int join_host(void *context, const char *name, struct error *err) {
    const struct slurm_topology *topology = ((struct listing *)context)->topology;
    const struct network *network = topology->network;
    const int32_t host = names_find(&network->hosts.names, name);
    if (host < 0) return error_set(err, "is the file truncated?", "host '%s' is in no block", name);
    int32_t *above = &network->hosts.uplink[host];
    for (int tier = 0; *above >= 0 && *above != topology->current; tier++) {
        if (tier == MAX_LEVELS)
            return error_set(err, "describe it with fewer", "more than %d levels", MAX_LEVELS);
        above = &network->switches.uplink[*above];
    }
    *above = topology->current;
    return 0;
}

int slurm_join_hosts(struct slurm_topology *topology, struct span list, struct error *err) {
    struct listing listing = {.topology = topology};
    return visit(&listing, list, join_host, err);
}

/* Each larger size joins neighbouring blocks, as Slurm does when it allocates. */
static int join_blocks(const int32_t *sizes, int32_t count, struct wired *switches,
                       struct error *err) {
    int32_t first = 0;
    for (int32_t i = 1; i < count; i++) {
        const int32_t below = sizes[i - 1], size = sizes[i], end = switches->names.count;
        if (below == 0 || size <= below || size % below)
            return error_set(err, "make each size a multiple of the one before, as in 8,16,32",
                             "BlockSizes has %d after %d", size, below);
        for (int32_t block = first; block < end; block++) {
            char name[32];
            snprintf(name, sizeof name, "%d %d", size, (block - first) / (size / below));
            const int32_t joined = wired_add(switches, name, -1, err);
            if (joined < 0) return -1;
            switches->uplink[block] = joined;
        }
        first = end;
    }
    return 0;
}

int slurm_finish(struct slurm_topology *topology, struct error *err) {
    static const int32_t default_sizes[] = {1, 2, 4, 8, 16};
    struct wired *switches = &topology->network->switches;
    for (int32_t s = 0; s < switches->names.count; s++)
        if (names_find(&topology->defined, switches->names.text[s]) < 0)
            return error_set(err, "is the file truncated? Define it too",
                             "switch '%s' is used but not defined", switches->names.text[s]);
    if (topology->network->hosts.names.count == 0)
        return error_set(err, "write lines such as SwitchName=s0 Nodes=n[01-04]",
                         "the file names no host");
    const struct numbers *sizes = &topology->block_sizes;
    if (sizes->count) return join_blocks(sizes->items, sizes->count, switches, err);
    /* Sizes that join all blocks add nothing. */
    size_t count = 0;
    while (count < COUNT_OF(default_sizes) && default_sizes[count] < topology->blocks) count++;
    return join_blocks(default_sizes, (int32_t)count, switches, err);
}

void slurm_topology_free(struct slurm_topology *topology) {
    names_free(&topology->defined);
    free(topology->block_sizes.items);
}
