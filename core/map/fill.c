#include "core/map/fill.h"

#include "core/map/node.h"

/* All children above a size, and the first few of that size. */
struct choice {
    int32_t size, few;
    int32_t slots; /* in them all */
};

static struct choice largest_children(const struct tree *tree, struct children children,
                                      int32_t count) {
    struct choice choice = {.size = INT32_MAX};
    while (choice.slots < count) {
        int32_t next = 0, equals = 0;
        for (int32_t g = children.first; g < children.end; g++) {
            const int32_t size = node_size(tree, (struct node){children.level, g});
            if (size >= choice.size || size < next) continue;
            equals = size == next ? equals + 1 : 1;
            next = size;
        }
        choice.size = next;
        for (choice.few = 0; choice.few < equals && choice.slots < count; choice.few++)
            choice.slots += next;
    }
    return choice;
}

static void fill(const struct tree *tree, struct node node, int32_t count, int even_levels,
                 int32_t *slots);

static void share_out(const struct tree *tree, struct children children, struct choice choice,
                      int32_t count, int even_levels, int32_t *slots) {
    int64_t passed = 0;
    for (int32_t g = children.first, given = 0; given < count; g++) {
        const struct node child = {children.level, g};
        int32_t share = node_size(tree, child);
        if (share < choice.size || (share == choice.size && choice.few-- <= 0)) continue;
        passed += share;
        if (children.level < even_levels)
            share = (int32_t)(passed * count / choice.slots) - given;
        else if (share == choice.size && choice.few == 0)
            share -= choice.slots - count;
        fill(tree, child, share, even_levels, slots + given);
        given += share;
    }
}

static void fill(const struct tree *tree, struct node node, int32_t count, int even_levels,
                 int32_t *slots) {
    if (count == 0 || count == node_size(tree, node)) {
        for (int32_t i = 0; i < count; i++) slots[i] = node_first(tree, node) + i;
        return;
    }
    const struct children children = node_children(tree, node);
    share_out(tree, children, largest_children(tree, children, count), count, even_levels, slots);
}

void fill_slots(const struct tree *tree, int32_t count, int even_levels, int32_t *slots) {
    fill(tree, ROOT_NODE, count, even_levels, slots);
}

/* It never pays to use two nodes whose ranks would fit in one, so twice the fewest is the most. */
int fill_spreads(const struct tree *tree, int32_t count, int32_t nodes[MOST_SPREADS]) {
    if (tree->depth == 0) return 0;
    const int level = main_level(tree);
    const int32_t all = node_count(tree, level), widest = widest_node(tree, level);
    const int32_t fewest = (count + widest - 1) / widest;
    if (widest == 1 || fewest == 1 || count == tree->leaves) return 0;
    int found = 0;
    for (int32_t k = fewest + 1; k < all && k < 2 * fewest && found < MOST_SPREADS - 1; k++)
        if (count % k == 0) nodes[found++] = k;
    if (all < 2 * fewest) nodes[found++] = all;
    return found;
}

void fill_spread(const struct tree *tree, int32_t count, int32_t nodes, int32_t *slots) {
    const int level = main_level(tree);
    const struct children all = node_descendants(tree, ROOT_NODE, level);
    const int64_t wanted = (int64_t)nodes * widest_node(tree, level);
    const int32_t room = wanted < tree->leaves ? (int32_t)wanted : tree->leaves;
    share_out(tree, all, largest_children(tree, all, room), count, tree->depth + 1, slots);
}
