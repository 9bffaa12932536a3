#include "core/map/room.h"

#include "core/base/memory.h"

int room_init(struct room *room, const struct tree *tree, struct error *err) {
    *room = (struct room){.tree = tree};
    for (int l = -1; l <= tree->depth; l++) {
        int32_t *left = room->left[l + 1] = array_new(node_count(tree, l), sizeof *left);
        if (!left) return error_memory(err);
        for (int32_t g = 0; g < node_count(tree, l); g++)
            left[g] = node_size(tree, (struct node){l, g});
    }
    return 0;
}

void room_free(struct room *room) {
    for (size_t i = 0; i < COUNT_OF(room->left); i++) free(room->left[i]);
    *room = (struct room){0};
}

void room_book(struct room *room, struct node node, int32_t count) {
    for (; node.level >= 0; node = node_parent(room->tree, node)) *room_left(room, node) -= count;
    *room_left(room, ROOT_NODE) -= count;
}

/* The free slots of the child to take from next. */
static int32_t next_gap(const int32_t *left, struct children children, int32_t count) {
    int32_t widest = 0, tightest = INT32_MAX;
    for (int32_t g = children.first; g < children.end; g++) {
        if (left[g] > widest) widest = left[g];
        if (left[g] >= count && left[g] < tightest) tightest = left[g];
    }
    return tightest < widest ? tightest : widest;
}

static void take(struct room *room, struct node node, int32_t count, int32_t near, int32_t *slots) {
    const struct tree *tree = room->tree;
    *room_left(room, node) -= count;
    if (node.level == tree->depth) {
        *slots = node.group;
        return;
    }
    const struct children children = node_children(tree, node);
    const int32_t *left = room->left[children.level + 1];
    int32_t middle = node_at(tree, children.level, near).group;
    if (middle < children.first) middle = children.first;
    if (middle >= children.end) middle = children.end - 1;
    while (count > 0) {
        const int32_t gap = next_gap(left, children, count);
        const int32_t share = gap < count ? gap : count;
        for (int32_t i = 0; i < 2 * (children.end - children.first) && count >= share; i++) {
            const int32_t g = i % 2 ? middle + i / 2 + 1 : middle - i / 2;
            if (g < children.first || g >= children.end || left[g] != gap) continue;
            take(room, (struct node){children.level, g}, share, near, slots);
            slots += share;
            count -= share;
        }
    }
}

void room_take(struct room *room, struct node node, int32_t count, int32_t near, int32_t *slots) {
    take(room, node, count, near, slots);
    if (node.level >= 0) room_book(room, node_parent(room->tree, node), count);
}

void sort_slots(int32_t *slots, int32_t count) {
    qsort(slots, count, sizeof *slots, compare_ids);
}
