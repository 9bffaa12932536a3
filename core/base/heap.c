#include "core/base/heap.h"

#include "core/base/memory.h"

static bool before(struct keyed a, struct keyed b) {
    return a.key > b.key || (a.key == b.key && a.id < b.id);
}

bool heap_push(struct heap *heap, double key, int32_t id) {
    if (!array_reserve(&heap->items, &heap->capacity, heap->count + 1, sizeof *heap->items))
        return false;
    const struct keyed item = {key, id};
    size_t at = heap->count++;
    for (; at > 0 && before(item, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
    return true;
}

struct keyed heap_pop(struct heap *heap) {
    const struct keyed top = heap->items[0], last = heap->items[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += child + 1 < heap->count && before(heap->items[child + 1], heap->items[child]);
        if (!before(heap->items[child], last)) break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return top;
}

static int by_key(const void *a, const void *b) {
    const struct keyed x = *(const struct keyed *)a, y = *(const struct keyed *)b;
    return before(y, x) - before(x, y);
}

void keyed_sort(struct keyed *items, size_t count) {
    qsort(items, count, sizeof *items, by_key);
}
