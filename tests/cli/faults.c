/* Preloaded into mapctl, this makes the C library fail at a chosen moment. The variables:
 *   FAULT_ALLOCATION=N  the N-th allocation fails, and the file FAULT_MARK is made to say so
 *                       (not counting those of hwloc's loading: it crashes on some)
 *   FAULT_THREADS=N     only N threads start
 *   FAULT_FORK=1        no process starts
 *   FAULT_SIGNAL=N      signal N arrives as soon as a temporary file or folder exists */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <hwloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* glibc's allocator under its second names, since dlsym() itself allocates. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

#define NEXT(function) (__extension__(__typeof__(&(function))) dlsym(RTLD_NEXT, #function))

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : -1;
}

static atomic_bool *is_loading(void) {
    static atomic_bool loading;
    return &loading;
}

static bool allocation_fails(void) {
    static atomic_long count;
    if (*is_loading() || ++count != setting("FAULT_ALLOCATION")) return false;
    const char *mark = getenv("FAULT_MARK");
    if (mark) close(creat(mark, 0600));
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
void *malloc(size_t size) {
    return allocation_fails() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return allocation_fails() ? NULL : __libc_realloc(old, size);
}

int hwloc_topology_init(hwloc_topology_t *topology) {
    *is_loading() = true;
    return NEXT(hwloc_topology_init)(topology);
}

int hwloc_topology_load(hwloc_topology_t topology) {
    const int rc = NEXT(hwloc_topology_load)(topology);
    *is_loading() = false;
    return rc;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
    static atomic_long count;
    const long allowed = setting("FAULT_THREADS");
    if (allowed >= 0 && count++ >= allowed) return EAGAIN;
    return NEXT(pthread_create)(thread, attributes, start, argument);
}

pid_t fork(void) {
    if (setting("FAULT_FORK") < 0) return NEXT(fork)();
    errno = EAGAIN;
    return -1;
}

static void send_signal(void) {
    const long number = setting("FAULT_SIGNAL");
    if (number > 0) kill(getpid(), (int)number);
}

int mkstemp(char *template) {
    const int descriptor = NEXT(mkstemp)(template);
    send_signal();
    return descriptor;
}

char *mkdtemp(char *template) {
    char *folder = NEXT(mkdtemp)(template);
    send_signal();
    return folder;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
