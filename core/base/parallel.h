/* Loops on POSIX threads. OpenMP is avoided on purpose: job scripts set OMP_PROC_BIND for the
 * application, and the runtime would then narrow mapctl's own CPU set before main() reads it. */
#ifndef MAPCTL_CORE_BASE_PARALLEL_H
#define MAPCTL_CORE_BASE_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* `worker` is below the thread count and never shared by two running tasks: it selects scratch
 * space, and must not affect a result. Returns false to report a failure. */
typedef bool parallel_task(void *context, size_t index, int worker);

/* Runs task(0) ... task(count - 1), started in that order, on at most `threads` threads, the
 * caller's among them. Threads that cannot be started are done without. Returns whether every
 * task succeeded; all run either way. */
bool parallel_for(int threads, size_t count, parallel_task *task, void *context);

#endif
