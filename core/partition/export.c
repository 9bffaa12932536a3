#include "core/partition/export.h"

#include "core/base/memory.h"

/* Two stable counting sorts: by target, then by source. */
static int sort_arcs(const struct entries *entries, int32_t n, struct reordering *order,
                     struct error *err) {
    const int32_t count = (int32_t)entries->count;
    int32_t *key = array_new(count, sizeof *key);
    if (!key) return error_memory(err);
    struct members by_target = {0};
    for (int32_t i = 0; i < count; i++) key[i] = order->place[entries->items[i].to];
    int rc = members_build(key, count, n, &by_target, err);
    for (int32_t i = 0; rc == 0 && i < count; i++)
        key[i] = order->place[entries->items[by_target.vertex[i]].from];
    if (rc == 0) rc = members_build(key, count, n, &order->arcs, err);
    for (int32_t i = 0; rc == 0 && i < count; i++)
        order->arcs.vertex[i] = by_target.vertex[order->arcs.vertex[i]];
    members_free(&by_target);
    free(key);
    return rc;
}

int reordering_build(const struct entries *entries, const int32_t *part, int32_t n, int32_t parts,
                     struct reordering *out, struct error *err) {
    struct reordering order = {.place = array_new(n, sizeof *order.place)};
    int rc = order.place ? members_build(part, n, parts, &order.nodes, err) : error_memory(err);
    for (int32_t i = 0; rc == 0 && i < n; i++) order.place[order.nodes.vertex[i]] = i;
    if (rc == 0) rc = sort_arcs(entries, n, &order, err);
    if (rc == 0)
        *out = order;
    else
        reordering_free(&order);
    return rc;
}

void reordering_free(struct reordering *order) {
    members_free(&order->nodes);
    members_free(&order->arcs);
    free(order->place);
    order->place = NULL;
}

int halo_open(struct halo *halo, const struct entries *entries, int32_t n, struct error *err) {
    halo->vertex = array_new(n, sizeof *halo->vertex);
    halo->hops = array_new(n, sizeof *halo->hops);
    halo->local = array_new(n, sizeof *halo->local);
    if (!halo->vertex || !halo->hops || !halo->local) return error_memory(err);
    for (int32_t v = 0; v < n; v++) halo->local[v] = -1;
    struct entries links = {.rows = n, .columns = n, .symmetric = entries->symmetric};
    int rc = 0;
    for (size_t i = 0; rc == 0 && i < entries->count; i++)
        rc = entries_add(&links, entries->items[i].from, entries->items[i].to,
                         (union weight){.whole = 1}, false, err);
    if (rc == 0) rc = graph_build(&links, &halo->links, err);
    entries_free(&links);
    return rc;
}

/* Appends the unseen neighbours of the vertices from `first` on. */
static void add_ring(struct halo *halo, int32_t first, int32_t hops) {
    const struct graph *links = &halo->links;
    const int32_t end = halo->count;
    for (int32_t i = first; i < end; i++)
        for (size_t e = links->start[halo->vertex[i]]; e < links->start[halo->vertex[i] + 1]; e++) {
            if (halo->local[links->to[e]] >= 0) continue;
            halo->local[links->to[e]] = halo->count;
            halo->vertex[halo->count++] = links->to[e];
        }
    qsort(halo->vertex + end, halo->count - end, sizeof *halo->vertex, compare_ids);
    for (int32_t i = end; i < halo->count; i++) {
        halo->local[halo->vertex[i]] = i;
        halo->hops[i] = hops;
    }
}

void halo_around(struct halo *halo, const struct members *nodes, int32_t p, int32_t hops) {
    for (int32_t i = 0; i < halo->count; i++) halo->local[halo->vertex[i]] = -1;
    halo->count = members_count(nodes, p);
    for (int32_t i = 0; i < halo->count; i++) {
        halo->local[halo->vertex[i] = nodes->vertex[nodes->first[p] + i]] = i;
        halo->hops[i] = 0;
    }
    for (int32_t hop = 1, first = 0; hop <= hops && first < halo->count; hop++) {
        const int32_t end = halo->count;
        add_ring(halo, first, hop);
        first = end;
    }
}

void halo_free(struct halo *halo) {
    graph_free(&halo->links);
    free(halo->vertex);
    free(halo->hops);
    free(halo->local);
}
