#include "core/base/memory.h"

#include <string.h>

bool array_reserve(void *array, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) return true;
    const size_t count = needed > 2 * *capacity + 8 ? needed : 2 * *capacity + 8;
    void *items;
    memcpy(&items, array, sizeof items);
    items = reallocarray(items, count, size);
    if (!items) return false;
    memcpy(array, &items, sizeof items);
    *capacity = count;
    return true;
}
