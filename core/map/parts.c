#include "core/map/parts.h"

#include "core/base/memory.h"

void parts_free(struct parts *parts) {
    free(parts->node);
    free(parts->least);
    free(parts->most);
    free(parts->part_of);
    tree_free(&parts->distances);
}

/* Of a node's leaves, from the sums before each, or at `each` a leaf if there are none. */
static int64_t sum_over(const struct parts_request *request, const int64_t *before, int64_t each,
                        int32_t group) {
    const struct node node = {request->nodes.level, group};
    const int32_t first = node_first(request->tree, node), size = node_size(request->tree, node);
    return before ? before[first + size] - before[first] : each * size;
}

bool parts_choose(const struct parts_request *request, int32_t count, int32_t *part,
                  struct parts *out) {
    const struct capacity capacity = request->capacity;
    const int32_t first = request->nodes.first, all = request->nodes.end - first;
    *out = (struct parts){.node = array_new(all, sizeof *out->node),
                          .least = array_new(all, sizeof *out->least),
                          .most = array_new(all, sizeof *out->most),
                          .part_of = array_new(all, sizeof *out->part_of)};
    if (!out->node || !out->least || !out->most || !out->part_of) return false;
    for (int32_t g = first; g < first + all; g++)
        out->node[g - first] =
            (struct keyed){(double)sum_over(request, capacity.most_before, 1, g), g};
    if (request->idle == IDLE_ENOUGH) keyed_sort(out->node, all);
    for (int32_t v = 0; v < count; v++) out->part_of[part[v] - first] = 1;

    int64_t room = 0;
    int32_t chosen = 0;
    for (int32_t i = 0; i < all; i++) {
        const struct keyed node = out->node[i];
        const int64_t least = sum_over(request, capacity.least_before, 0, node.id);
        const bool needed = out->part_of[node.id - first] || least > 0;
        const bool wanted =
            request->idle == IDLE_ALL || (request->idle == IDLE_ENOUGH && room / 2 < request->load);
        if (!needed && !wanted) continue;
        out->node[chosen] = node;
        out->least[chosen] = least;
        out->most[chosen] = sum_over(request, capacity.most_before, 1, node.id);
        room += out->most[chosen];
        out->part_of[node.id - first] = chosen++;
    }
    /* A part has to take what the others cannot. Saying so lets the engine price both bounds. */
    const int64_t spare = room > request->load ? room - request->load : 0;
    for (int32_t p = 0; p < chosen; p++)
        if (out->least[p] < out->most[p] - spare) out->least[p] = out->most[p] - spare;
    for (int32_t v = 0; v < count; v++) part[v] = out->part_of[part[v] - first];
    out->bounds = (struct bounds){
        .parts = chosen, .least = out->least, .most = out->most, .search = request->search};
    return true;
}

bool parts_add_distances(struct parts *parts, const struct tree *tree, int level) {
    const int32_t count = parts->bounds.parts;
    struct tree *distances = &parts->distances;
    struct error err;
    int32_t *first = array_new(count, sizeof *first);
    for (int32_t p = 0; first && p < count; p++)
        first[p] = node_first(tree, (struct node){level, parts->node[p].id});
    const bool ok = first && tree_select(tree, first, count, distances, &err) == 0;
    free(first);
    if (!ok || distances->depth == 0) return ok;
    /* The engine wants a last level that parts all, at distance 1. Where the tree's own lowest
     * distance is 0, one that is next to nothing stands in. */
    const double inside = level + 1 < tree->depth ? tree->level[level + 1].distance : 0;
    const double top = distances->level[0].distance - inside, next_to_nothing = top / 1024;
    if (top == 0) return true;
    if (tree_add_level(distances, "", inside, NULL, &err) < 0) return false;
    double unit = 0;
    for (int l = distances->depth - 1; l >= 0; l--) {
        const double added = distances->level[l].distance - inside;
        if (unit == 0) unit = added > 0 ? added : next_to_nothing;
        distances->level[l].distance = added > unit ? added / unit : 1;
    }
    if (distances->level[0].distance > 1) parts->bounds.tree = distances;
    return true;
}

void parts_to_groups(const struct parts *parts, int32_t count, int32_t *part) {
    for (int32_t v = 0; v < count; v++) part[v] = parts->node[part[v]].id;
}
