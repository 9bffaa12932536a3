/* mesh_finish(): the dual graph. Each element counts, at its corners, how often it meets each later
 * element. */
#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/mesh/mesh.h"

/* Real meshes have some 30 elements at a node. */
enum { CROWDED_NODE = 1000 };

struct dual {
    const struct mesh *mesh;
    struct incidence incidence;
    int32_t common;
    bool one_corner_joins; /* some pair of elements */
    uint16_t *shared;      /* by each element with the current one; all 0 in between */
    int32_t *met;          /* the elements for which that is not 0 */
    struct entries pairs;
};

static size_t elements_at(const struct dual *dual, int32_t node) {
    return dual->incidence.start[node + 1] - dual->incidence.start[node];
}

/* The corner with most elements but `other`, or -1. */
static int32_t busiest_corner(const struct dual *dual, int32_t e, int32_t other) {
    const int32_t *node = dual->mesh->node + dual->mesh->start[e];
    int32_t best = -1;
    for (int i = 0; i < dual->mesh->corners[e]; i++)
        if (node[i] != other && (best < 0 || elements_at(dual, node[i]) > elements_at(dual, best)))
            best = node[i];
    return best;
}

/* Neighbours that share two corners also meet at another than the busiest. Passing over that one
 * keeps the time linear around a pole, at which any number of elements meet. */
static int32_t corner_to_skip(const struct dual *dual, int32_t e) {
    return dual->one_corner_joins ? -1 : busiest_corner(dual, e, -1);
}

static bool has_corner(const struct mesh *mesh, int32_t e, int32_t node) {
    for (int i = 0; i < mesh->corners[e]; i++)
        if (mesh->node[mesh->start[e] + i] == node) return true;
    return false;
}

static int32_t corners_needed(const struct dual *dual, int32_t e) {
    const int32_t all_but_one = dual->mesh->corners[e] - 1;
    return dual->common < all_but_one ? dual->common : all_but_one;
}

static int add_later_neighbours(struct dual *dual, int32_t e, struct error *err) {
    const struct mesh *mesh = dual->mesh;
    const int32_t skipped = corner_to_skip(dual, e), own_need = corners_needed(dual, e);
    size_t count = 0;
    for (size_t i = mesh->start[e]; i < mesh->start[e] + mesh->corners[e]; i++) {
        if (mesh->node[i] == skipped) continue;
        const int32_t *at = dual->incidence.element + dual->incidence.start[mesh->node[i] + 1];
        while (*--at != e)
            if (dual->shared[*at]++ == 0) dual->met[count++] = *at;
    }
    for (size_t i = 0; i < count; i++) {
        const int32_t other = dual->met[i], other_need = corners_needed(dual, other);
        const int32_t lacking =
            (own_need < other_need ? own_need : other_need) - dual->shared[other];
        dual->shared[other] = 0;
        if (lacking > 1 || (lacking == 1 && !has_corner(mesh, other, skipped))) continue;
        if (entries_add(&dual->pairs, e, other, (union weight){1}, false, err) < 0) return -1;
    }
    return 0;
}

/* Refuses before the work is done. Where one corner joins, every meeting is an arc of the graph. */
static int check_size(const struct dual *dual, const char *path, struct error *err) {
    int64_t meetings = 0;
    for (int32_t e = 0; e < dual->mesh->elements; e++) {
        const int32_t corner = busiest_corner(dual, e, corner_to_skip(dual, e));
        meetings += (int64_t)elements_at(dual, corner) - 1;
    }
    const bool crowded = meetings > (int64_t)CROWDED_NODE * dual->mesh->elements;
    if (meetings <= 2 * (int64_t)MAX_EDGES || (dual->common > 1 && !crowded)) return 0;
    return error_at(err, path, 0,
                    dual->common == 1 ? "--common-nodes 2 in a plane, or 3 in space, makes fewer"
                                      : "check the elements' nodes",
                    "the elements meet in more than the limit of %d pairs", MAX_EDGES);
}

static int build(struct dual *dual, const char *path, struct graph *graph, struct error *err) {
    const struct mesh *mesh = dual->mesh;
    for (int32_t e = 0; e < mesh->elements; e++)
        dual->one_corner_joins |= corners_needed(dual, e) <= 1;
    if (incidence_build(mesh, true, &dual->incidence, err) < 0 || check_size(dual, path, err) < 0)
        return -1;
    dual->shared = array_new(mesh->elements, sizeof *dual->shared);
    dual->met = array_new(mesh->elements, sizeof *dual->met);
    if (!dual->shared || !dual->met) return error_memory(err);
    for (int32_t e = 0; e < mesh->elements; e++)
        if (add_later_neighbours(dual, e, err) < 0) return -1;
    incidence_free(&dual->incidence);
    return graph_build(&dual->pairs, graph, err);
}

int mesh_finish(struct mesh *mesh, int32_t common, const char *path, struct graph_input *input,
                struct error *err) {
    struct dual dual = {mesh, .common = common, .pairs.rows = mesh->elements};
    const int rc = build(&dual, path, &input->graph, err);
    incidence_free(&dual.incidence);
    free(dual.shared);
    free(dual.met);
    entries_free(&dual.pairs);
    if (rc < 0) return -1;
    input->mesh = malloc(sizeof *mesh);
    if (!input->mesh) return error_memory(err);
    input_describe(input, "mesh: %d elements, %d nodes; neighbours share %d or more nodes",
                   mesh->elements, mesh->nodes, common);
    *input->mesh = *mesh;
    *mesh = (struct mesh){0};
    return 0;
}
