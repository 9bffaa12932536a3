/* Divisors, for the sides of grids and the arities of trees. */
#ifndef MAPCTL_CORE_MAP_FACTOR_H
#define MAPCTL_CORE_MAP_FACTOR_H

#include <stdint.h>

static inline int32_t smallest_factor(int32_t number) {
    for (int32_t p = 2; p * p <= number; p++)
        if (number % p == 0) return p;
    return number;
}

static inline int32_t common_divisor(int32_t a, int32_t b) {
    return b ? common_divisor(b, a % b) : a;
}

#endif
