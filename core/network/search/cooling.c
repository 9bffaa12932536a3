#include "core/network/search/cooling.h"

#include <math.h>

/* In this last share of the work the temperature falls straight to 0. */
static const double QUENCH = 0.1;

/* A batch changes the temperature by at most such a share. Where there are few batches, each may
 * change it more, so that it can still fall by a factor of about e^REACH. */
static const double LEAST_STEP = 0.04, MOST_STEP = 0.3, REACH = 16;

/* Where swaps are dear, batches end early, so that there are at least so many. */
enum { LEAST_BATCHES = 64 };

static void begin_batch(struct cooling *cooling, double share) {
    cooling->batch = (int32_t)fmin(CLIMBS_IN_BATCH / share, INT32_MAX);
    cooling->next_look = cooling->work + (int64_t)(cooling->schedule.work / LEAST_BATCHES);
    cooling->tried = cooling->climbed = 0;
}

void cooling_start(struct cooling *cooling, struct schedule schedule, const struct search *search) {
    *cooling = (struct cooling){schedule, search, .last_left = 1, .probing = true};
    begin_batch(cooling, schedule.hot);
    for (int i = 0; i < TOLERANCES; i++)
        cooling->tolerance[i] = (float)-log((i + 0.5) / TOLERANCES);
}

void cooling_probe(struct cooling *cooling, double rise) {
    double *smallest = cooling->smallest;
    int at = cooling->rises;
    if (at == CLIMBS_IN_BATCH && rise >= smallest[--at]) return;
    cooling->rises = at + 1;
    for (; at > 0 && smallest[at - 1] > rise; at--) smallest[at] = smallest[at - 1];
    smallest[at] = rise;
}

/* About as many tries climb as have a rise below the temperature. It starts lower, as stirring
 * makes more rises small. */
static void end_probing(struct cooling *cooling) {
    if (cooling->rises == 0) return;
    const int expected = (int)fmin(cooling->schedule.hot * cooling->tried, cooling->rises - 1);
    cooling->probing = false;
    cooling->temperature = cooling->smallest[expected] / 4;
}

void cooling_steer(struct cooling *cooling) {
    const struct schedule *schedule = &cooling->schedule;
    const double left = 1 - (double)cooling->work / schedule->work;
    const double warmth = fmax(0, left - QUENCH) / (1 - QUENCH);
    const double share = schedule->frozen * pow(schedule->hot / schedule->frozen, warmth);
    if (cooling->probing) end_probing(cooling);
    if (left > QUENCH) {
        const double expected = share * cooling->tried;
        const double excess = (cooling->climbed - expected) / fmax(1, expected);
        const double step = fmin(MOST_STEP, LEAST_STEP + REACH * (cooling->last_left - left));
        cooling->temperature *= 1 - step * fmin(1, excess);
        cooling->last_steered = cooling->temperature;
    } else {
        cooling->temperature = cooling->last_steered * fmax(0, left / QUENCH - QUENCH);
    }
    cooling->last_left = left;
    begin_batch(cooling, share);
    if (left <= 0 || search_expired(cooling->search)) cooling->batch = 0;
}
