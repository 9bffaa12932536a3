/* Linked into test programs, as MPICH 4 has no setting for it: a rank that waits lets others run.
 */
#define _GNU_SOURCE 1
#include <dlfcn.h>
#include <sched.h>

unsigned ucp_worker_progress(void *worker);

unsigned ucp_worker_progress(void *worker) {
    unsigned (*progress)(void *);
    *(void **)&progress = dlsym(RTLD_NEXT, "ucp_worker_progress");
    const unsigned events = progress(worker);
    if (events == 0) sched_yield();
    return events;
}
