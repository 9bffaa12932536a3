/* The temperature of an annealing. It is steered so that the share of tries that climb, which is to
 * say go uphill and are taken, falls steadily. That needs no knowledge of the weights, the network
 * or the objective. */
#ifndef MAPCTL_CORE_NETWORK_SEARCH_COOLING_H
#define MAPCTL_CORE_NETWORK_SEARCH_COOLING_H

#include "core/base/search.h"

struct schedule {
    double work;        /* one unit is about the time that it takes to judge a swap by its hops */
    double hot, frozen; /* the share that climbs at first, and before the final quench */
};

enum { TOLERANCES = 256, CLIMBS_IN_BATCH = 16 };

struct cooling {
    struct schedule schedule;
    const struct search *search;
    int64_t work;           /* the annealer adds what it does */
    int64_t next_look;      /* at this work, a batch ends early */
    int32_t tried, climbed; /* in this batch; the annealer counts the climbs */
    int32_t batch;          /* the tries after which the temperature is set again; 0 at the end */
    double temperature, last_steered, last_left;
    /* The first batch only goes downhill, and notes the smallest rises that it refuses. */
    bool probing;
    int rises;
    double smallest[CLIMBS_IN_BATCH];
    float tolerance[TOLERANCES];
};

void cooling_start(struct cooling *cooling, struct schedule schedule, const struct search *search);
void cooling_steer(struct cooling *cooling);
void cooling_probe(struct cooling *cooling, double rise);

/* The most by which the next swap may raise the objective. It takes the lowest of the random bits.
 */
static inline double cooling_allowance(const struct cooling *cooling, uint64_t bits) {
    return cooling->temperature * cooling->tolerance[bits % TOLERANCES];
}

/* Counts a try. Returns false when the annealing is over. */
static inline bool cooling_goes_on(struct cooling *cooling) {
    cooling->work++;
    if (++cooling->tried >= cooling->batch || cooling->work >= cooling->next_look)
        cooling_steer(cooling);
    return cooling->batch > 0;
}

#endif
