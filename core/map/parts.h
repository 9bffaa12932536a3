/* Groups of one level of a tree, as the parts that core/cut fills. */
#ifndef MAPCTL_CORE_MAP_PARTS_H
#define MAPCTL_CORE_MAP_PARTS_H

#include "core/base/heap.h"
#include "core/cut/bounds.h"
#include "core/map/node.h"

/* {0} may be freed. */
struct parts {
    struct keyed *group; /* each part's, with its size */
    int64_t *sizes;
    struct bounds bounds;
};

/* Takes the groups that `count` vertices are in, given in `part`, and turns those into parts. With
 * `widen`, it sorts the groups by falling size, and takes empty ones too until there is room for
 * twice the vertices. Returns false when memory runs out; *out has to be freed either way. */
bool parts_choose(const struct tree *tree, const struct search *search, struct children groups,
                  bool widen, int32_t count, int32_t *part, struct parts *out);

void parts_free(struct parts *parts);

#endif
