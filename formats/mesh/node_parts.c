/* mesh_node_parts(): nodes inside a cluster go to it first. Those between clusters then go in
 * order, each knowing how full its clusters are. */
#include "core/base/memory.h"
#include "formats/mesh/mesh.h"

enum { BETWEEN = -1 };

struct cluster {
    int32_t excess; /* its nodes less its fair number */
    int32_t votes;  /* its elements at the current node */
};

/* In single precision, to round as mpmetis does. */
static int32_t fair_number(int32_t nodes, double share) {
    return (int32_t)(1 + (float)nodes * (float)share);
}

static int32_t only_cluster(const int32_t *element, size_t count, const int32_t *part) {
    for (size_t i = 1; i < count; i++)
        if (part[element[i]] != part[element[0]]) return BETWEEN;
    return count ? part[element[0]] : NO_ELEMENT;
}

/* Ties go to the cluster of the earliest element. */
static int32_t choose_cluster(const int32_t *element, size_t count, const int32_t *part,
                              struct cluster *clusters) {
    int32_t best = part[element[0]];
    for (size_t i = 0; i < count; i++) clusters[part[element[i]]].votes++;
    for (size_t i = 0; i < count; i++)
        if (clusters[part[element[i]]].votes > clusters[best].votes) best = part[element[i]];
    for (size_t i = 0; i < count; i++) clusters[part[element[i]]].votes = 0;
    if (clusters[best].excess <= 0) return best;
    for (size_t i = 0; i < count; i++)
        if (clusters[part[element[i]]].excess < clusters[best].excess) return part[element[i]];
    return best;
}

int32_t *mesh_node_parts(const struct mesh *mesh, const int32_t *part, int32_t parts,
                         const double *share, struct error *err) {
    struct incidence at;
    if (incidence_build(mesh, false, &at, err) < 0) return NULL;
    int32_t *node_part = array_new(mesh->nodes, sizeof *node_part);
    struct cluster *clusters = array_new(parts, sizeof *clusters);
    if (node_part && clusters) {
        for (int32_t p = 0; p < parts; p++)
            clusters[p].excess = -fair_number(mesh->nodes, share ? share[p] : 1.0 / parts);
        for (int32_t v = 0; v < mesh->nodes; v++) {
            node_part[v] =
                only_cluster(at.element + at.start[v], at.start[v + 1] - at.start[v], part);
            if (node_part[v] >= 0) clusters[node_part[v]].excess++;
        }
        for (int32_t v = 0; v < mesh->nodes; v++) {
            if (node_part[v] != BETWEEN) continue;
            node_part[v] = choose_cluster(at.element + at.start[v], at.start[v + 1] - at.start[v],
                                          part, clusters);
            clusters[node_part[v]].excess++;
        }
    } else {
        (void)error_memory(err);
        free(node_part);
        node_part = NULL;
    }
    free(clusters);
    incidence_free(&at);
    return node_part;
}
