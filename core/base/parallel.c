#include "core/base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

#include "core/base/limits.h"

struct loop {
    parallel_task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_int workers;
    atomic_bool failed;
};

static void *work(void *argument) {
    struct loop *loop = argument;
    const int worker = atomic_fetch_add(&loop->workers, 1);
    for (size_t i; (i = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        if (!loop->task(loop->context, i, worker)) loop->failed = true;
    return NULL;
}

bool parallel_for(int threads, size_t count, parallel_task *task, void *context) {
    struct loop loop = {.task = task, .context = context, .count = count};
    pthread_t others[MAX_THREADS];
    int started = 0;
    while (started + 1 < threads && started + 1 < MAX_THREADS && (size_t)started + 1 < count &&
           pthread_create(&others[started], NULL, work, &loop) == 0)
        started++;
    work(&loop);
    while (started > 0) pthread_join(others[--started], NULL);
    return !loop.failed;
}
