/* Arrays whose size arithmetic is checked. All are released with free(). */
#ifndef MAPCTL_CORE_BASE_MEMORY_H
#define MAPCTL_CORE_BASE_MEMORY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

/* Zeroed. NULL means out of memory, also for a count of 0. */
static inline void *array_new(size_t count, size_t size) {
    return calloc(count ? count : 1, size);
}

/* Makes room for `needed` items, doubling as it goes; new items are not zeroed. `array` is the
 * address of the pointer. Returns false, and changes nothing, when memory runs out. */
bool array_reserve(void *array, size_t *capacity, size_t needed, size_t size);

/* For qsort() and bsearch() on int32_t values >= 0, or on structs that begin with one. */
static inline int compare_ids(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

#endif
