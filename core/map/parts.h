/* Nodes of one level of a tree, as the parts that core/cut fills. */
#ifndef MAPCTL_CORE_MAP_PARTS_H
#define MAPCTL_CORE_MAP_PARTS_H

#include "core/base/heap.h"
#include "core/cut/bounds.h"
#include "core/map/node.h"

/* What the leaves before each one hold together: leaves + 1 sums. With both NULL, each leaf is a
 * slot, which holds one rank or none. */
struct capacity {
    int64_t *least_before, *most_before;
};

/* Points into itself, so it must not be copied. {0} may be freed. */
struct parts {
    struct keyed *node; /* each part's group, keyed by its capacity */
    int64_t *least, *most;
    int32_t *part_of; /* by group, counted from the first on offer */
    struct tree distances;
    struct bounds bounds;
};

/* Which nodes become parts, besides those that hold or must hold something. */
enum idle_nodes {
    IDLE_NONE,
    /* The largest, until there is room for twice the load. More would not help: two parts that fit
     * in one node can be joined at no cost. Parts are then sorted by falling capacity. */
    IDLE_ENOUGH,
    IDLE_ALL,
};

struct parts_request {
    const struct tree *tree;
    const struct search *search;
    struct capacity capacity;
    struct children nodes; /* on offer */
    int64_t load;          /* of all vertices */
    enum idle_nodes idle;
};

/* Turns the group of each of the `count` vertices in `part` into its part. Functions here return
 * false when memory runs out; *out has to be freed either way. */
bool parts_choose(const struct parts_request *request, int32_t count, int32_t *part,
                  struct parts *out);

/* Makes a cut edge cost what the distance between its two nodes adds to that inside one node. Not
 * after IDLE_ENOUGH. */
bool parts_add_distances(struct parts *parts, const struct tree *tree, int level);

/* Turns parts back into groups. */
void parts_to_groups(const struct parts *parts, int32_t count, int32_t *part);

void parts_free(struct parts *parts);

#endif
