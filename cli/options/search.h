/* The options that steer a search, and its progress line. */
#ifndef MAPCTL_CLI_OPTIONS_SEARCH_H
#define MAPCTL_CLI_OPTIONS_SEARCH_H

#include <stdatomic.h>

#include "cli/options/options.h"
#include "formats/library/handles.h"

extern const struct option search_options[]; /* --effort, --seed, --threads, --time-limit */

#define THREADS_HELP "default: the usable CPUs, at most 16"

/* --threads, or that default. */
int call_threads(const struct call *call);

struct progress {
    double start;      /* seconds */
    atomic_long shown; /* the tenth of a second in which it was last shown */
};

/* The library's options for the call's search. `progress` must outlive that search. */
mapctl_options search_begin(const struct call *call, struct progress *progress);
/* Clears the progress line. */
void search_end(struct progress *progress);

#endif
