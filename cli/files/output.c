#include "cli/files/output.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/memory.h"

const struct option output_options[] = {
    {"output", OPTION_FILE, "FILE", "write to FILE instead of stdout", .letter = 'o'},
    {0},
};

static const int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
                                     SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

void signals_hold(sigset_t *before) {
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        sigaction(ending_signals[i], NULL, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&held, ending_signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &held, before);
}

bool signals_waiting(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (sigismember(&pending, ending_signals[i])) return true;
    return false;
}

void signals_release(const sigset_t *before) {
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static int cannot_write(const char *name, struct error *err) {
    return error_at(err, name, 0, "check the folder, its permissions and the free space",
                    "cannot write: %s", strerror(errno));
}

static int write_stream(FILE *out, const char *name, output_writer *writer, const void *context,
                        struct error *err) {
    if (!out) return cannot_write(name, err);
    int rc = writer(out, context, err);
    if (rc == 0 && (fflush(out) != 0 || ferror(out))) rc = cannot_write(name, err);
    if (out != stdout && fclose(out) != 0 && rc == 0) rc = cannot_write(name, err);
    return rc;
}

/* The number in a name such as /dev/fd/3, or -1. /dev/stdout is a link to one. */
static int descriptor_named(const char *path) {
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const size_t length = strlen(folders[i]);
        if (strncmp(path, folders[i], length) != 0) continue;
        char *end;
        const long number = strtol(path + length, &end, 10);
        if (end > path + length && !*end && number <= INT_MAX) return (int)number;
    }
    return -1;
}

/* Follows symlinks to a descriptor, or to the file that they name, which need not exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int hops = 0; hops < 40 && length < PATH_MAX; hops++) {
        char link[PATH_MAX] = "", folder[PATH_MAX];
        if (descriptor_named(target) >= 0 || readlink(target, link, sizeof link - 1) < 0)
            return true;
        memcpy(folder, target, (size_t)length + 1);
        length = link[0] == '/' ? snprintf(target, PATH_MAX, "%s", link)
                                : snprintf(target, PATH_MAX, "%s/%s", dirname(folder), link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

/* A stream's write function that fails once a signal waits, so that a long output stops at once. */
static ssize_t write_unless_signalled(void *descriptor, const char *bytes, size_t size) {
    size_t done = 0;
    while (done < size && !signals_waiting()) {
        const ssize_t written = write(*(int *)descriptor, bytes + done, size - done);
        if (written <= 0) break;
        done += (size_t)written;
    }
    return (ssize_t)done;
}

static int replace_file(const char *path, const char *target, mode_t mode, output_writer *writer,
                        const void *context, struct error *err) {
    char folder[PATH_MAX], temporary[PATH_MAX + 16];
    memcpy(folder, target, strlen(target) + 1);
    snprintf(temporary, sizeof temporary, "%s/.mapctl-XXXXXX", dirname(folder));
    sigset_t before;
    signals_hold(&before);
    int descriptor = mkstemp(temporary);
    int rc = descriptor < 0 ? cannot_write(path, err) : 0;
    if (rc == 0) {
        fchmod(descriptor, mode);
        const cookie_io_functions_t functions = {.write = write_unless_signalled};
        rc = write_stream(fopencookie(&descriptor, "w", functions), path, writer, context, err);
        if (close(descriptor) != 0 && rc == 0) rc = cannot_write(path, err);
        if (rc == 0 && rename(temporary, target) != 0) rc = cannot_write(path, err);
        if (rc < 0) unlink(temporary);
    }
    signals_release(&before);
    return rc;
}

int output_write(const char *path, output_writer *writer, const void *context, struct error *err) {
    if (!path || strcmp(path, "-") == 0)
        return write_stream(stdout, "stdout", writer, context, err);
    char target[PATH_MAX];
    if (!follow_links(path, target)) return cannot_write(path, err);
    /* Opening the name anew would lose the place that others who write there have reached. */
    const int descriptor = descriptor_named(target);
    if (descriptor >= 0)
        return write_stream(fdopen(dup(descriptor), "w"), path, writer, context, err);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_stream(fopen(path, "a"), path, writer, context, err);
    if (exists && access(path, W_OK) != 0) return cannot_write(path, err);
    const mode_t mask = umask(0);
    umask(mask);
    const mode_t mode = exists ? old.st_mode & 0777 : 0666 & ~mask;
    return replace_file(path, target, mode, writer, context, err);
}
