#include "mpi/preload/clock.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { TRIES = 5, LEAST_NANOSECONDS = 2000000 /* which give the rate to four digits */ };

/* Floating point would set flags that are the program's. */
enum { FRACTION_BITS = 32 };
__extension__ typedef __int128 wide;

static int64_t system_time(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static int64_t ticks(void) {
#ifdef __x86_64__
    return (int64_t)__builtin_ia32_rdtsc();
#else
    return 0;
#endif
}

static bool kernel_uses_counter(void) {
    char name[8] = "";
    const int file = open("/sys/devices/system/clocksource/clocksource0/current_clocksource",
                          O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const bool uses = read(file, name, sizeof name - 1) > 0 && strcmp(name, "tsc\n") == 0;
    close(file);
    return uses;
}

/* The process may be interrupted between two readings, so the closest of some tries counts. */
static struct clock read_both(void) {
    struct clock both = {0};
    int64_t least_gap = INT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        const int64_t before = ticks(), nanoseconds = system_time(), gap = ticks() - before;
        if (gap >= least_gap) continue;
        least_gap = gap;
        both = (struct clock){before + gap / 2, nanoseconds, 0};
    }
    return both;
}

void clock_begin_calibration(struct clock *clock) {
    *clock = read_both();
}

void clock_end_calibration(struct clock *clock) {
    const struct clock last = read_both();
    const int64_t passed = last.first_nanoseconds - clock->first_nanoseconds;
    if (passed >= LEAST_NANOSECONDS && last.first_ticks > clock->first_ticks &&
        kernel_uses_counter())
        clock->rate =
            (int64_t)(((wide)passed << FRACTION_BITS) / (last.first_ticks - clock->first_ticks));
}

int64_t clock_read(const struct clock *clock) {
    if (clock->rate == 0) return system_time();
    return (int64_t)((wide)(ticks() - clock->first_ticks) * clock->rate >> FRACTION_BITS);
}
