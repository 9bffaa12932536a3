#include "formats/library/deadline.h"

#include <time.h>

double clock_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool expired(void *context) {
    const struct deadline *deadline = context;
    return clock_seconds() >= deadline->at;
}

static void pass_progress(void *context, const char *phase, double done) {
    const struct deadline *deadline = context;
    search_progress(deadline->asked, phase, done);
}

struct search deadline_begin(const mapctl_options *options, struct deadline *deadline) {
    struct search search = options->search;
    if (options->time_limit == 0) return search;
    *deadline = (struct deadline){clock_seconds() + options->time_limit, &options->search};
    search.expired = expired;
    search.progress = search.progress ? pass_progress : NULL;
    search.context = deadline;
    return search;
}
