#include "cli/files/output.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/memory.h"

enum { TEMPORARY_BYTES = PATH_MAX + 16 };

const struct option output_options[] = {
    {"output", OPTION_FILE, "FILE", "write to FILE instead of stdout", .letter = 'o',
     .use = WRITES_FILE},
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

int output_descriptor(const char *path) {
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

bool output_target(const char *path, char target[PATH_MAX]) {
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int hops = 0; hops < 40 && length < PATH_MAX; hops++) {
        char link[PATH_MAX] = "", folder[PATH_MAX];
        if (output_descriptor(target) >= 0 || readlink(target, link, sizeof link - 1) < 0)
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

static int make_temporary(const char *target, char temporary[TEMPORARY_BYTES]) {
    char folder[PATH_MAX];
    memcpy(folder, target, strlen(target) + 1);
    snprintf(temporary, TEMPORARY_BYTES, "%s/.mapctl-XXXXXX", dirname(folder));
    return mkstemp(temporary);
}

/* NumPy would choke on text under one of its names, long after the run that wrote it. */
static int check_content(const char *path, int descriptor, struct error *err) {
    static const struct {
        const char *suffix, *start;
    } arrays[] = {{".npy", "\x93NUMPY"}, {".npz", "PK"}};
    const char *suffix = strrchr(path, '.');
    for (size_t i = 0; suffix && i < COUNT_OF(arrays); i++) {
        char start[8] = "";
        if (strcasecmp(suffix, arrays[i].suffix) != 0) continue;
        if (pread(descriptor, start, strlen(arrays[i].start), 0) < 0)
            return cannot_write(path, err);
        if (strcmp(start, arrays[i].start) != 0)
            return error_usage(err, "choose another name; 'partition --out-dir' exports arrays",
                               "'%s' would hold text, not a NumPy array", path);
    }
    return 0;
}

static int replace_file(const char *path, const char *target, mode_t mode, output_writer *writer,
                        const void *context, struct error *err) {
    char temporary[TEMPORARY_BYTES];
    sigset_t before;
    signals_hold(&before);
    int descriptor = make_temporary(target, temporary);
    int rc = descriptor < 0 ? cannot_write(path, err) : 0;
    if (rc == 0) {
        fchmod(descriptor, mode);
        const cookie_io_functions_t functions = {.write = write_unless_signalled};
        rc = write_stream(fopencookie(&descriptor, "w", functions), path, writer, context, err);
        if (rc == 0) rc = check_content(path, descriptor, err);
        if (close(descriptor) != 0 && rc == 0) rc = cannot_write(path, err);
        if (rc == 0 && rename(temporary, target) != 0) rc = cannot_write(path, err);
        if (rc < 0) unlink(temporary);
    }
    signals_release(&before);
    return rc;
}

/* Only a trial tells: permissions say nothing of quotas, or of what a file server lets root do. */
static bool can_create_beside(const char *target) {
    char temporary[TEMPORARY_BYTES];
    sigset_t before;
    signals_hold(&before);
    const int descriptor = make_temporary(target, temporary);
    if (descriptor >= 0) {
        close(descriptor);
        unlink(temporary);
    }
    signals_release(&before);
    return descriptor >= 0;
}

static bool can_write(const char *path) {
    char target[PATH_MAX];
    if (!output_target(path, target)) return false;
    if (output_descriptor(target) >= 0) return true;
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (!exists && errno != ENOENT) return false;
    if (exists ? S_ISDIR(old.st_mode) : strchr(target, '\0')[-1] == '/') {
        errno = EISDIR;
        return false;
    }
    if (exists && access(path, W_OK) != 0) return false;
    return (exists && !S_ISREG(old.st_mode)) || can_create_beside(target);
}

int output_check(const char *path, struct error *err) {
    return can_write(path) ? 0 : cannot_write(path, err);
}

int output_write(const char *path, output_writer *writer, const void *context, struct error *err) {
    if (!path || strcmp(path, "-") == 0)
        return write_stream(stdout, "stdout", writer, context, err);
    char target[PATH_MAX];
    if (!output_target(path, target)) return cannot_write(path, err);
    /* Opening the name anew would lose the place that others who write there have reached. */
    const int descriptor = output_descriptor(target);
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
