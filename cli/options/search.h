/* The options that steer a search, with the clock and the progress line behind them. */
#ifndef MAPCTL_CLI_OPTIONS_SEARCH_H
#define MAPCTL_CLI_OPTIONS_SEARCH_H

#include <stdatomic.h>

#include "cli/options/options.h"
#include "core/base/search.h"

extern const struct option search_options[]; /* --effort, --seed, --threads, --time-limit */

/* --threads where the command has it; else the CPUs that this process may use, at most 16. */
int call_threads(const struct call *call);

struct watch {
    double start, limit; /* seconds; a limit of 0 is none */
    atomic_long shown;   /* the tenth of a second in which progress was last shown */
};

/* Starts the clock, so call it once the input is read. `watch` must outlive the search. */
struct search search_begin(const struct call *call, struct watch *watch);
/* Clears the progress line. */
void search_end(struct watch *watch);

#endif
