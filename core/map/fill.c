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
                 int32_t *slots) {
    if (count == 0 || count == node_size(tree, node)) {
        for (int32_t i = 0; i < count; i++) slots[i] = node_first(tree, node) + i;
        return;
    }
    const struct children children = node_children(tree, node);
    struct choice choice = largest_children(tree, children, count);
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

void fill_slots(const struct tree *tree, int32_t count, int even_levels, int32_t *slots) {
    fill(tree, ROOT_NODE, count, even_levels, slots);
}
