#include "formats/mesh/mesh.h"

#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/weights.h"

static size_t element_start(const struct mesh *mesh) {
    return mesh->elements ? mesh->start[mesh->elements] : 0;
}

int mesh_add_node(struct mesh *mesh, int32_t node, const struct lines *in, struct error *err) {
    if (mesh->used - element_start(mesh) == MAX_ELEMENT_NODES)
        return lines_error(in, err, "write each element on a line of its own",
                           "the element is past the limit of %d nodes", MAX_ELEMENT_NODES);
    if (!array_reserve(&mesh->node, &mesh->node_room, mesh->used + 1, sizeof *mesh->node))
        return error_memory(err);
    mesh->node[mesh->used++] = node;
    if (node >= mesh->nodes) mesh->nodes = node + 1;
    return 0;
}

/* Moves repeats behind the distinct nodes, and returns how many those are. */
static size_t distinct_first(int32_t *node, size_t count) {
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t next = node[i];
        size_t earlier = 0;
        while (earlier < distinct && node[earlier] != next) earlier++;
        if (earlier < distinct) continue;
        node[i] = node[distinct];
        node[distinct++] = next;
    }
    return distinct;
}

int mesh_end_element(struct mesh *mesh, size_t corners, const struct lines *in, struct error *err) {
    const size_t count = (size_t)mesh->elements + 1, first = element_start(mesh);
    if (count > MAX_VERTICES)
        return lines_error(in, err, PAST_LIMITS_HINT, "more than %d elements", MAX_VERTICES);
    if (!array_reserve(&mesh->start, &mesh->start_room, count + 1, sizeof *mesh->start) ||
        !array_reserve(&mesh->corners, &mesh->corner_room, count, sizeof *mesh->corners))
        return error_memory(err);
    mesh->start[mesh->elements] = first;
    mesh->corners[mesh->elements] = (uint16_t)distinct_first(mesh->node + first, corners);
    mesh->start[++mesh->elements] = mesh->used;
    return 0;
}

void mesh_free(struct mesh *mesh) {
    free(mesh->start);
    free(mesh->node);
    free(mesh->corners);
    *mesh = (struct mesh){0};
}

static size_t element_end(const struct mesh *mesh, int32_t e, bool corners_only) {
    return corners_only ? mesh->start[e] + mesh->corners[e] : mesh->start[e + 1];
}

int incidence_build(const struct mesh *mesh, bool corners_only, struct incidence *out,
                    struct error *err) {
    size_t *start = array_new((size_t)mesh->nodes + 2, sizeof *start);
    *out = (struct incidence){start, array_new(mesh->used, sizeof *out->element)};
    if (!start || !out->element) {
        incidence_free(out);
        return error_memory(err);
    }
    /* Counts are kept two places up, so that filling the lists leaves the offsets in place. */
    for (int32_t e = 0; e < mesh->elements; e++)
        for (size_t i = mesh->start[e]; i < element_end(mesh, e, corners_only); i++)
            start[mesh->node[i] + 2]++;
    for (int32_t node = 0; node < mesh->nodes; node++) start[node + 2] += start[node + 1];
    for (int32_t e = 0; e < mesh->elements; e++)
        for (size_t i = mesh->start[e]; i < element_end(mesh, e, corners_only); i++)
            out->element[start[mesh->node[i] + 1]++] = e;
    return 0;
}

void incidence_free(struct incidence *incidence) {
    free(incidence->start);
    free(incidence->element);
    *incidence = (struct incidence){0};
}
