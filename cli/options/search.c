#include "cli/options/search.h"

#include <sched.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

enum { DEFAULT_THREAD_LIMIT = 16, QUIET_TENTHS = 10 };

static const struct {
    const char *name;
    enum effort effort;
} efforts[] = {{"default", EFFORT_DEFAULT}, {"fast", EFFORT_FAST}, {"strong", EFFORT_STRONG}};

static const char *effort_name(size_t index) {
    return index < COUNT_OF(efforts) ? efforts[index].name : NULL;
}

const struct option search_options[] = {
    {"effort", OPTION_CHOICE, .help = "how long to search", .choices = effort_name},
    {"seed", OPTION_INTEGER, "N", "start of the random choices (default 0)", .max = 0x1p63},
    {"threads", OPTION_INTEGER, "N", "default: the usable CPUs, at most 16", .min = 1,
     .max = MAX_THREADS},
    {"time-limit", OPTION_REAL, "SECONDS", "stop searching then, with the best so far", .min = 1e-3,
     .max = 1e7},
    {0},
};

int call_threads(const struct call *call) {
    cpu_set_t allowed;
    /* The call fails only on hosts with more CPUs than a cpu_set_t holds. */
    int cpus = DEFAULT_THREAD_LIMIT;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < cpus)
        cpus = CPU_COUNT(&allowed);
    return (int)call_integer(call, "threads", cpus);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool expired(void *context) {
    const struct watch *watch = context;
    return now() - watch->start >= watch->limit;
}

static void show_progress(void *context, const char *phase, double done) {
    struct watch *watch = context;
    const long tenth = (long)(10 * (now() - watch->start));
    if (tenth < QUIET_TENTHS || atomic_exchange(&watch->shown, tenth) == tenth) return;
    fprintf(stderr, "\r%s: %.0f%%, %ld s\033[K", phase, 100 * done, tenth / 10);
    fflush(stderr);
}

struct search search_begin(const struct call *call, struct watch *watch) {
    *watch = (struct watch){.start = now(), .limit = call_real(call, "time-limit", 0)};
    const bool watched = isatty(STDERR_FILENO) && !call_has(call, "quiet");
    return (struct search){.effort = efforts[call_choice(call, "effort")].effort,
                           .seed = (uint64_t)call_integer(call, "seed", 0),
                           .threads = call_threads(call),
                           .expired = watch->limit > 0 ? expired : NULL,
                           .progress = watched ? show_progress : NULL,
                           .context = watch};
}

void search_end(struct watch *watch) {
    if (watch->shown) fputs("\r\033[K", stderr);
}
