/* Clusters as graphs of their own: the orders, offsets and halos that exports are made of. */
#ifndef MAPCTL_CORE_PARTITION_EXPORT_H
#define MAPCTL_CORE_PARTITION_EXPORT_H

#include "core/base/members.h"
#include "core/graph/graph.h"

/* An input's vertices and arcs in cluster order. Owns its arrays; {0} may be freed. */
struct reordering {
    struct members nodes; /* node_perm and partptr */
    int32_t *place;       /* of each vertex in that order */
    /* The input's entries by the place of their source: sorted by that of their target, and then
     * by their position in the input. arcs.vertex is edge_perm. */
    struct members arcs;
};

/* Every entry joins two of the n vertices. */
int reordering_build(const struct entries *entries, const int32_t *part, int32_t n, int32_t parts,
                     struct reordering *out, struct error *err);
void reordering_free(struct reordering *order);

/* Finds the vertices near one cluster after another. Start with {0}, and free it either way. */
struct halo {
    struct graph links; /* every entry as an edge, whatever its direction or value */
    int32_t count;      /* the cluster's own vertices and, after them, those of its halo */
    int32_t *vertex;    /* the halo's are sorted by hops, then by id */
    int32_t *hops;      /* parallel to `vertex` */
    int32_t *local;     /* by vertex: its index in `vertex`, or -1 */
};

int halo_open(struct halo *halo, const struct entries *entries, int32_t n, struct error *err);
void halo_around(struct halo *halo, const struct members *nodes, int32_t p, int32_t hops);
void halo_free(struct halo *halo);

#endif
