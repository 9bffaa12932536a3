/* A monotonic clock that is cheap to read around every MPI call.
 *
 * clock_gettime() waits for the processor's pending work, such as the stores of the send before it,
 * and would be most of the recorder's cost. The time-stamp counter of x86 does not. It is used
 * where the kernel trusts it too, at the rate that it showed during MPI_Init. */
#ifndef MAPCTL_MPI_PRELOAD_CLOCK_H
#define MAPCTL_MPI_PRELOAD_CLOCK_H

#include <stdint.h>

/* {0} reads the system's clock. */
struct clock {
    int64_t first_ticks, first_nanoseconds;
    int64_t rate; /* nanoseconds a tick, in fixed point */
};

/* Some milliseconds must lie between these two, or the counter stays unused. */
void clock_begin_calibration(struct clock *clock);
void clock_end_calibration(struct clock *clock);

/* In nanoseconds. */
int64_t clock_read(const struct clock *clock);

#endif
