#include "core/base/memory.h"
#include "core/map/clusters/packing.h"

static bool fits(const struct room *room, struct node node, int32_t size) {
    for (; node.level >= 0; node = node_parent(room->tree, node))
        if (*room_left(room, node) < size) return false;
    return true;
}

/* Whether the slot a is nearer to `wish` than b is: in the tree, else by number. */
static bool is_nearer(const struct tree *tree, int32_t wish, int32_t a, int32_t b) {
    const int to_a = tree_parting(tree, wish, a), to_b = tree_parting(tree, wish, b);
    return to_a != to_b ? to_a > to_b : abs(a - wish) <= abs(b - wish);
}

void packing_settle(struct packing *packing, struct cluster *cluster, struct node node) {
    const struct tree *tree = packing->room.tree;
    while (node.level < cluster->home.level) {
        const struct children children = node_children(tree, node);
        const int32_t *left = packing->room.left[children.level + 1];
        const int32_t wished = node_at(tree, children.level, cluster->wish).group;
        node = (struct node){children.level, children.first};
        for (int32_t g = children.first + 1; g < children.end; g++)
            if (left[g] > left[node.group] ||
                (left[g] == left[node.group] && abs(g - wished) < abs(node.group - wished)))
                node.group = g;
    }
    cluster->home = node;
    room_book(&packing->room, node, cluster->size);
}

/* Settles clusters of one size, whose wishes ascend, for as long as a node of this level has room
 * for one. Returns how many it settled. `behind` stacks the groups that the wishes have passed. */
static int32_t sweep(struct packing *packing, struct cluster *clusters, int32_t count, int level,
                     int32_t *behind) {
    const struct room *room = &packing->room;
    const struct tree *tree = room->tree;
    const int32_t size = clusters[0].size, groups = node_count(tree, level);
    int32_t stacked = 0, ahead = 0;
    for (int32_t i = 0; i < count; i++) {
        const int32_t wish = clusters[i].wish, wished = node_at(tree, level, wish).group;
        while (ahead < wished) behind[stacked++] = ahead++;
        while (ahead < groups && !fits(room, (struct node){level, ahead}, size)) ahead++;
        while (stacked > 0 && !fits(room, (struct node){level, behind[stacked - 1]}, size))
            stacked--;
        if (stacked == 0 && ahead == groups) return i;
        struct node node = {level, ahead};
        if (stacked > 0 && ahead != wished) {
            const struct node back = {level, behind[stacked - 1]};
            const int32_t last = node_first(tree, back) + node_size(tree, back) - 1;
            if (ahead == groups || is_nearer(tree, wish, last, node_first(tree, node))) node = back;
        }
        packing_settle(packing, &clusters[i], node);
    }
    return count;
}

static int by_size_and_wish(const void *a, const void *b) {
    const struct cluster *x = a, *y = b;
    if (x->size != y->size) return y->size - x->size;
    return x->wish != y->wish ? x->wish - y->wish : x->number - y->number;
}

int packing_fit(struct packing *packing, struct error *err) {
    struct cluster *clusters = packing->clusters;
    int32_t *behind = array_new(packing->room.tree->leaves, sizeof *behind);
    if (!behind) return error_memory(err);
    qsort(clusters, packing->count, sizeof *clusters, by_size_and_wish);
    for (int32_t next = 0, end = 0; next < packing->count;) {
        while (end < packing->count && clusters[end].size == clusters[next].size) end++;
        for (int level = clusters[next].home.level; next < end; level--)
            next += sweep(packing, clusters + next, end - next, level, behind);
    }
    free(behind);
    return 0;
}
