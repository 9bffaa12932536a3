/* Turns the input's weights, of any range, into small whole numbers for the search. */
#ifndef MAPCTL_CORE_CUT_ROUNDING_H
#define MAPCTL_CORE_CUT_ROUNDING_H

#include <string.h>

#include "core/graph/graph.h"

/* The rounded weights of all pairs add up to at most this, and 1 more for each pair. */
enum { WEIGHT_TOTAL = 1 << 29 };

/* The weights from one power of two to the next are an octave: they share a double's exponent. */
enum { OCTAVES = 2048 };

struct rounding {
    int16_t shift[OCTAVES]; /* a weight is multiplied by 2 to this power, and then by `scale` */
    double scale;
};

void rounding_choose(const struct graph *graph, struct rounding *out);

/* All subnormal weights, those below 2e-308, count as about equal. */
static inline int octave_of(double weight) {
    uint64_t bits;
    memcpy(&bits, &weight, sizeof bits);
    return (int)(bits >> 52);
}

/* The weight times 2^shift, which is exact. The result's octave must exist. */
static inline double octave_shifted(double weight, int shift) {
    int64_t bits;
    memcpy(&bits, &weight, sizeof bits);
    bits += shift * ((int64_t)1 << 52);
    memcpy(&weight, &bits, sizeof bits);
    return weight;
}

static inline int32_t rounded(const struct rounding *rounding, double weight) {
    weight = octave_shifted(weight, rounding->shift[octave_of(weight)]) * rounding->scale;
    return weight < 1 ? 1 : (int32_t)weight;
}

#endif
