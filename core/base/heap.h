/* A queue of ids by key: the highest key first, and of equal keys the lowest id. An id may be in it
 * several times, so a caller whose keys change pushes again and skips what is stale. */
#ifndef MAPCTL_CORE_BASE_HEAP_H
#define MAPCTL_CORE_BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct keyed {
    double key;
    int32_t id;
};

/* {0} is empty; set `count` to 0 to empty it again, and free() `items`. */
struct heap {
    struct keyed *items;
    size_t count, capacity;
};

/* Returns false when memory runs out, which a push that follows a pop never does. */
bool heap_push(struct heap *heap, double key, int32_t id);

/* The heap must not be empty. */
struct keyed heap_pop(struct heap *heap);

/* Sorts into the order in which a heap would give the items. */
void keyed_sort(struct keyed *items, size_t count);

#endif
