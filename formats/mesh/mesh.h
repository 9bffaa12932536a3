/* Finite element meshes, which are read as their dual graph: a vertex for each element. */
#ifndef MAPCTL_FORMATS_MESH_MESH_H
#define MAPCTL_FORMATS_MESH_MESH_H

#include "formats/graph/formats.h"

/* Owns its arrays; {0} is empty. */
struct mesh {
    int32_t elements, nodes;
    size_t *start;     /* elements+1 offsets: e's nodes are node[start[e]] to node[start[e+1]-1] */
    int32_t *node;     /* from 0. The corners come first */
    uint16_t *corners; /* of each element: those of its nodes that join it to its neighbours */
    size_t used;       /* of `node`, with the element that is being added */
    size_t start_room, node_room, corner_room;
};

enum { MAX_ELEMENT_NODES = 1000 }; /* Gmsh's largest element, a hexahedron of order 9 */

/* An element is added node by node. A corner may come twice, as where a prism is written as a
 * collapsed hexahedron. */
int mesh_add_node(struct mesh *mesh, int32_t node, const struct lines *in, struct error *err);
int mesh_end_element(struct mesh *mesh, size_t corners, const struct lines *in, struct error *err);

void mesh_free(struct mesh *mesh);

/* The elements at each node, in ascending order. Owns its arrays. */
struct incidence {
    size_t *start; /* nodes+1 offsets */
    int32_t *element;
};
int incidence_build(const struct mesh *mesh, bool corners_only, struct incidence *out,
                    struct error *err);
void incidence_free(struct incidence *incidence);

/* Sets input->graph to the dual, and moves *mesh into input->mesh. Two elements are neighbours, at
 * a weight of 1, if they share `common` corners, or all but one of either's. */
int mesh_finish(struct mesh *mesh, int32_t common, const char *path, struct graph_input *input,
                struct error *err);

/* A cluster for each node, for free(), from that of each element. A node gets the cluster of most
 * of its elements, or of another of them where that evens out the nodes; `share` gives each
 * cluster's fair fraction, or is NULL for equal ones. A node without elements gets NO_ELEMENT.
 * These are the numbers that mpmetis writes for the same `part`. NULL after a failure. */
enum { NO_ELEMENT = -2 };
int32_t *mesh_node_parts(const struct mesh *mesh, const int32_t *part, int32_t parts,
                         const double *share, struct error *err);

#endif
