/* A queue of items 0..n-1 by falling key, whose keys may change while they wait. */
#ifndef MAPCTL_CORE_CUT_QUEUE_H
#define MAPCTL_CORE_CUT_QUEUE_H

#include "core/base/memory.h"

struct queue_entry {
    float key;
    int32_t item;
};

/* {0} may be closed. Queues that never hold the same item may share `place`. */
struct queue {
    struct queue_entry *entry; /* from index 1 on */
    int32_t *place;            /* each item's index; 0 when it is not waiting */
    int32_t count;
};

/* Returns false when memory runs out. Close the queue either way. */
static inline bool queue_open(struct queue *queue, size_t items) {
    *queue = (struct queue){array_new(items + 1, sizeof *queue->entry),
                            array_new(items, sizeof *queue->place), 0};
    return queue->entry && queue->place;
}

static inline void queue_close(struct queue *queue) {
    free(queue->entry);
    free(queue->place);
}

static inline void queue_sift(struct queue *queue, int32_t at, struct queue_entry moved) {
    struct queue_entry *entry = queue->entry;
    for (; at > 1 && entry[at / 2].key < moved.key; at /= 2) {
        entry[at] = entry[at / 2];
        queue->place[entry[at].item] = at;
    }
    for (int32_t child; (child = 2 * at) <= queue->count; at = child) {
        child += child < queue->count && entry[child + 1].key > entry[child].key;
        if (entry[child].key <= moved.key) break;
        entry[at] = entry[child];
        queue->place[entry[at].item] = at;
    }
    entry[at] = moved;
    queue->place[moved.item] = at;
}

/* Adds an item, or changes its key. */
static inline void queue_set(struct queue *queue, int32_t item, float key) {
    queue_sift(queue, queue->place[item] ? queue->place[item] : ++queue->count,
               (struct queue_entry){key, item});
}

static inline float queue_key(const struct queue *queue, int32_t item) {
    return queue->entry[queue->place[item]].key;
}

static inline int32_t queue_pop(struct queue *queue) {
    const int32_t item = queue->entry[1].item;
    const struct queue_entry last = queue->entry[queue->count--];
    if (queue->count > 0) queue_sift(queue, 1, last);
    queue->place[item] = 0;
    return item;
}

static inline void queue_clear(struct queue *queue) {
    for (; queue->count > 0; queue->count--) queue->place[queue->entry[queue->count].item] = 0;
}

#endif
