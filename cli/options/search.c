#include "cli/options/search.h"

#include <sched.h>
#include <stdio.h>
#include <unistd.h>

#include "core/base/limits.h"
#include "formats/library/deadline.h"

enum { DEFAULT_THREAD_LIMIT = 16, QUIET_TENTHS = 10 };

const struct option search_options[] = {
    {"effort", OPTION_CHOICE, .help = "how long to search", .choices = effort_name},
    {"seed", OPTION_INTEGER, "N", "start of the random choices (default 0)", .max = 0x1p63},
    {"threads", OPTION_INTEGER, "N", THREADS_HELP, .min = 1, .max = MAX_THREADS},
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

static void show_progress(void *context, const char *phase, double done) {
    struct progress *progress = context;
    const long tenth = (long)(10 * (clock_seconds() - progress->start));
    if (tenth < QUIET_TENTHS || atomic_exchange(&progress->shown, tenth) == tenth) return;
    fprintf(stderr, "\r%s: %.0f%%, %ld s\033[K", phase, 100 * done, tenth / 10);
    fflush(stderr);
}

mapctl_options search_begin(const struct call *call, struct progress *progress) {
    *progress = (struct progress){.start = clock_seconds()};
    const bool watched = isatty(STDERR_FILENO) && !call_has(call, "quiet");
    mapctl_options options = options_default();
    options.search = (struct search){.effort = effort_at(call_choice(call, "effort")),
                                     .seed = (uint64_t)call_integer(call, "seed", 0),
                                     .threads = call_threads(call),
                                     .progress = watched ? show_progress : NULL,
                                     .context = progress};
    options.time_limit = call_real(call, "time-limit", 0);
    options.notes = call->notes;
    return options;
}

void search_end(struct progress *progress) {
    if (progress->shown) fputs("\r\033[K", stderr);
}
