/* Sides of grids and arities of trees are both taken apart one prime at a time. */
#ifndef MAPCTL_CORE_MAP_FACTOR_H
#define MAPCTL_CORE_MAP_FACTOR_H

#include <stdint.h>

static inline int32_t smallest_factor(int32_t number) {
    for (int32_t p = 2; p * p <= number; p++)
        if (number % p == 0) return p;
    return number;
}

#endif
