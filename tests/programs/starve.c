/* Preloaded into mapctl-mpi, this makes one allocation fail: the STARVE_AT-th of those that come
 * from a file whose name holds STARVE_IN. MPI's own are spared. The file `starved` is made to say
 * so. With STARVE_FILES, files end at so many bytes from when a temporary one is made, as on a full
 * disk. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* glibc's allocator under its second names, since dlsym() itself allocates. */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size);

static bool fails(const void *caller) {
    static _Atomic long count;
    const char *at = getenv("STARVE_AT"), *in = getenv("STARVE_IN");
    Dl_info info;
    if (!at || !in || !dladdr(caller, &info) || !strstr(info.dli_fname, in)) return false;
    if (++count != strtol(at, NULL, 10)) return false;
    close(creat("starved", 0600));
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved */
void *malloc(size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : __libc_calloc(count, size);
}

void *realloc(void *old, size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : __libc_realloc(old, size);
}

void *reallocarray(void *old, size_t count, size_t size) {
    return fails(__builtin_return_address(0)) ? NULL : __libc_realloc(old, count * size);
}

int mkstemp(char *template) {
    const char *size = getenv("STARVE_FILES");
    if (size && strstr(template, ".mapctl-")) {
        const rlim_t bytes = strtoul(size, NULL, 10);
        signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){bytes, bytes});
    }
    return mkostemp(template, 0);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
