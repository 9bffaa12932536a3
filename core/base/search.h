/* What every search takes: how hard to look, with which seed, and on how many threads. */
#ifndef MAPCTL_CORE_BASE_SEARCH_H
#define MAPCTL_CORE_BASE_SEARCH_H

#include <stdbool.h>
#include <stdint.h>

enum effort { EFFORT_FAST, EFFORT_DEFAULT, EFFORT_STRONG };

struct search {
    enum effort effort;
    uint64_t seed;
    int threads; /* at least 1; never changes a result */
    /* Either may be NULL; any thread may call them. Core reads no clock: once `expired` says
     * yes, a search finishes as quickly as it can with a valid result. */
    bool (*expired)(void *context);
    void (*progress)(void *context, const char *phase, double done /* 0 to 1 */);
    void *context;
};

static inline bool search_expired(const struct search *search) {
    return search->expired && search->expired(search->context);
}

static inline void search_progress(const struct search *search, const char *phase, double done) {
    if (search->progress) search->progress(search->context, phase, done);
}

#endif
