/* Tells the user early, while the job runs, if no rank is recording. */
#ifndef MAPCTL_CLI_RECORD_WATCH_H
#define MAPCTL_CLI_RECORD_WATCH_H

#include <pthread.h>

#include "cli/options/options.h"

struct watch {
    const struct call *call;
    const char *folder;
    bool running;
    pthread_t thread;
    int wakeup[2]; /* a pipe, whose closing ends the thread */
};

/* Without the means for a thread, there is just no early warning. */
void watch_start(struct watch *watch, const struct call *call, const char *folder);
void watch_stop(struct watch *watch); /* accepts {0} */

/* Whether the library has arrived in some rank, which then has made its host's file. */
bool has_reports(const char *folder);

#endif
