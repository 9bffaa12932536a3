/* Seeded random numbers (SplitMix64). Every parallel task derives a stream of its own from its
 * index, so that no result depends on the order in which threads run. */
#ifndef MAPCTL_CORE_BASE_RNG_H
#define MAPCTL_CORE_BASE_RNG_H

#include <stdint.h>

struct rng {
    uint64_t state;
};

static inline uint64_t rng_next(struct rng *rng) {
    uint64_t z = rng->state += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

/* The `index`-th stream of a seed. */
static inline struct rng rng_stream(uint64_t seed, uint64_t index) {
    struct rng mixer = {seed};
    mixer.state = rng_next(&mixer) ^ index;
    return (struct rng){rng_next(&mixer)};
}

/* In [0, bound), for bound > 0. */
static inline int32_t rng_below(struct rng *rng, int32_t bound) {
    return (int32_t)(((rng_next(rng) >> 32) * (uint64_t)bound) >> 32);
}

/* In [0, 1). */
static inline double rng_unit(struct rng *rng) {
    return (double)(rng_next(rng) >> 11) * 0x1p-53;
}

static inline void rng_shuffle(struct rng *rng, int32_t *items, int32_t count) {
    for (int32_t i = count - 1; i > 0; i--) {
        const int32_t j = rng_below(rng, i + 1), item = items[i];
        items[i] = items[j];
        items[j] = item;
    }
}

#endif
