/* Around each overbooked cluster, tries short chains of random moves and swaps that do no harm, and
 * keeps a chain only if it ends in a gain. Chains grow longer and reach further as others fail. */
#include "core/base/heap.h"
#include "core/base/memory.h"
#include "core/base/rng.h"
#include "core/map/clusters/packing.h"

enum { LONGEST_CHAIN = 32, TRIES = 32, STEPS = 400000, STEPS_PER_CLUSTER = 200 };

/* Cluster a goes to `to`; b, if it is not NULL, goes to where a was. */
struct change {
    struct cluster *a, *b;
    struct node to;
};

struct repair {
    struct packing *packing;
    struct keyed *line; /* the clusters, by where they stood at the start */
    struct rng rng;
    int64_t steps; /* left */
};

static int64_t rehouse(struct packing *packing, struct cluster *cluster, struct node to) {
    const int64_t released = packing_book(packing, cluster->home, -cluster->size);
    cluster->home = to;
    return released + packing_book(packing, to, cluster->size);
}

/* Returns the rise in overbooking, and turns the change into its own undoing. */
static int64_t apply(struct packing *packing, struct change *change) {
    const struct node from = change->a->home;
    int64_t raised = rehouse(packing, change->a, change->to);
    if (change->b) raised += rehouse(packing, change->b, from);
    change->to = from;
    return raised;
}

/* A number in [0, count) within `reach` of `middle`. */
static int32_t draw_near(struct rng *rng, int32_t middle, int64_t reach, int32_t count) {
    const int64_t low = middle > reach ? middle - reach : 0;
    const int64_t end = middle + reach < count ? middle + reach + 1 : count;
    return (int32_t)low + rng_below(rng, (int32_t)(end - low));
}

static struct cluster *cluster_near(struct repair *r, int32_t place, int32_t reach) {
    return &r->packing->clusters[r->line[draw_near(&r->rng, place, reach, r->packing->count)].id];
}

static struct change draw_change(struct repair *r, struct cluster *a, int32_t place,
                                 int32_t reach) {
    const struct tree *tree = r->packing->room.tree;
    struct cluster *b = cluster_near(r, place, reach);
    if (b->home.level == a->home.level && b->size != a->size && rng_below(&r->rng, 4) > 0)
        return (struct change){a, b, b->home};
    const int32_t slot = draw_near(&r->rng, node_first(tree, a->home),
                                   (int64_t)reach * tree->leaves / r->packing->count, tree->leaves);
    return (struct change){a, NULL, node_at(tree, a->home.level, slot)};
}

static void try_chain(struct repair *r, int32_t place, int32_t reach, int length) {
    struct change chain[LONGEST_CHAIN];
    int made = 0;
    r->steps -= length;
    for (int i = 0; i < length; i++) {
        chain[made] = draw_change(r, cluster_near(r, place, i ? reach : 0), place, reach);
        const int64_t raised = apply(r->packing, &chain[made]);
        if (raised < 0) return;
        if (raised > 0)
            apply(r->packing, &chain[made]);
        else
            made++;
    }
    while (made > 0) apply(r->packing, &chain[--made]);
}

static bool is_overbooked(const struct repair *r, int32_t place) {
    const struct room *room = &r->packing->room;
    struct node node = r->packing->clusters[r->line[place].id].home;
    while (node.level >= 0 && *room_left(room, node) >= 0) node = node_parent(room->tree, node);
    return node.level >= 0;
}

int packing_repair(struct packing *packing, uint64_t seed, struct error *err) {
    const int32_t count = packing->count;
    struct repair r = {packing, array_new(count, sizeof *r.line), rng_stream(seed, 0),
                       STEPS + (int64_t)STEPS_PER_CLUSTER * count};
    if (!r.line) return error_memory(err);
    for (int32_t i = 0; i < count; i++)
        r.line[i] = (struct keyed){-node_first(packing->room.tree, packing->clusters[i].home), i};
    keyed_sort(r.line, count);
    for (int length = 1; length <= LONGEST_CHAIN; length *= 2)
        for (int32_t reach = 2; reach < 4 * count; reach *= 2)
            for (int32_t place = 0; place < count; place++)
                for (int i = 0; i < TRIES && r.steps > 0 && is_overbooked(&r, place); i++)
                    try_chain(&r, place, reach, length);
    free(r.line);
    return 0;
}
