#include "core/base/parallel.h"

#include <pthread.h>
#include <sched.h>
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

/* Linux often queues a new thread behind its creator while another CPU is idle, and moves it only
 * milliseconds later. Many loops are over by then, so helpers start on the other CPUs, and are then
 * set free. Returns how many have started. */
static int start_helpers(struct loop *loop, int wanted, pthread_t *helpers) {
    pthread_attr_t elsewhere;
    if (wanted < 1 || pthread_attr_init(&elsewhere) != 0) return 0;
    cpu_set_t all;
    const bool steers = sched_getaffinity(0, sizeof all, &all) == 0 && CPU_COUNT(&all) > 1;
    if (steers) {
        cpu_set_t others = all;
        CPU_CLR(sched_getcpu(), &others);
        pthread_attr_setaffinity_np(&elsewhere, sizeof others, &others);
    }
    int started = 0;
    for (; started < wanted; started++) {
        if (pthread_create(&helpers[started], &elsewhere, work, loop) != 0) break;
        if (steers) pthread_setaffinity_np(helpers[started], sizeof all, &all);
    }
    pthread_attr_destroy(&elsewhere);
    return started;
}

bool parallel_for(int threads, size_t count, parallel_task *task, void *context) {
    struct loop loop = {.task = task, .context = context, .count = count};
    pthread_t helpers[MAX_THREADS];
    if (threads > MAX_THREADS) threads = MAX_THREADS;
    if ((size_t)threads > count) threads = (int)count;
    int started = start_helpers(&loop, threads - 1, helpers);
    work(&loop);
    while (started > 0) pthread_join(helpers[--started], NULL);
    return !loop.failed;
}
