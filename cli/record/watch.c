#include "cli/record/watch.h"

#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "cli/console.h"
#include "formats/recording/reports.h"

enum { PATIENCE_SECONDS = 4 }; /* launchers seldom take longer to get a rank to MPI_Init */

bool has_reports(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) return false;
    const struct dirent *file;
    while ((file = readdir(listing)) && !reports_format.owns_file(file->d_name)) continue;
    closedir(listing);
    return file != NULL;
}

static bool job_goes_on(const struct watch *watch) {
    struct pollfd wakeup = {.fd = watch->wakeup[0], .events = POLLIN};
    return poll(&wakeup, 1, PATIENCE_SECONDS * 1000) == 0;
}

static void *keep_watch(void *context) {
    const struct watch *watch = context;
    if (!job_goes_on(watch) || has_reports(watch->folder)) return NULL;
    note(&watch->call->notes,
         "nothing is being recorded after %d s: no rank has called MPI_Init through the preloaded "
         "library. Unless the job is still starting, it is linked statically, loses LD_PRELOAD, or "
         "cannot write to %s",
         PATIENCE_SECONDS, watch->folder);
    while (job_goes_on(watch))
        if (has_reports(watch->folder)) {
            say(watch->call, "the ranks are recording now");
            break;
        }
    return NULL;
}

void watch_start(struct watch *watch, const struct call *call, const char *folder) {
    *watch = (struct watch){.call = call, .folder = folder};
    if (pipe2(watch->wakeup, O_CLOEXEC) < 0) return;
    sigset_t all, before; /* signals are for the thread that passes them on to the job */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    watch->running = pthread_create(&watch->thread, NULL, keep_watch, watch) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (watch->running) return;
    close(watch->wakeup[0]);
    close(watch->wakeup[1]);
}

void watch_stop(struct watch *watch) {
    if (!watch->running) return;
    close(watch->wakeup[1]);
    pthread_join(watch->thread, NULL);
    close(watch->wakeup[0]);
}
