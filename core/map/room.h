/* The free slots of a tree, handed out so that those taken together lie together. */
#ifndef MAPCTL_CORE_MAP_ROOM_H
#define MAPCTL_CORE_MAP_ROOM_H

#include "core/map/node.h"

/* Borrows its tree; {0} may be freed. */
struct room {
    const struct tree *tree;
    int32_t *left[MAX_LEVELS + 2]; /* by level + 1 and group */
};

/* Starts with every slot free. On failure, *room still has to be freed. */
int room_init(struct room *room, const struct tree *tree, struct error *err);
void room_free(struct room *room);

static inline int32_t *room_left(const struct room *room, struct node node) {
    return &room->left[node.level + 1][node.group];
}

/* Counts `count` slots of a node, and so of all above it, as taken; a negative count frees them. */
void room_book(struct room *room, struct node node, int32_t count);

/* Takes `count` of a node's free slots, from as few of its children as possible, and so on down.
 * The last of them come from the tightest child that has enough, which leaves large gaps whole.
 * Among equals, those nearest to the slot `near` go first. */
void room_take(struct room *room, struct node node, int32_t count, int32_t near, int32_t *slots);

void sort_slots(int32_t *slots, int32_t count);

#endif
