#include "cli/output.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/memory.h"

const struct option output_options[] = {
    {"output", OPTION_FILE, "FILE", "write to FILE instead of stdout", .letter = 'o'},
    {0},
};

static const int ending_signals[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                     SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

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

/* Follows symlinks to the file that they name, which need not exist yet. */
static bool follow_links(const char *path, char target[PATH_MAX]) {
    int length = snprintf(target, PATH_MAX, "%s", path);
    for (int hops = 0; hops < 40 && length < PATH_MAX; hops++) {
        char link[PATH_MAX] = "", folder[PATH_MAX];
        if (readlink(target, link, sizeof link - 1) < 0) return true;
        memcpy(folder, target, (size_t)length + 1);
        length = link[0] == '/' ? snprintf(target, PATH_MAX, "%s", link)
                                : snprintf(target, PATH_MAX, "%s/%s", dirname(folder), link);
    }
    errno = length < PATH_MAX ? ELOOP : ENAMETOOLONG;
    return false;
}

static int replace_file(const char *path, mode_t mode, output_writer *writer, const void *context,
                        struct error *err) {
    char target[PATH_MAX], folder[PATH_MAX], temporary[PATH_MAX + 16];
    if (!follow_links(path, target)) return cannot_write(path, err);
    memcpy(folder, target, strlen(target) + 1);
    snprintf(temporary, sizeof temporary, "%s/.mapctl-XXXXXX", dirname(folder));
    sigset_t before;
    signals_hold(&before);
    const int descriptor = mkstemp(temporary);
    int rc = descriptor < 0 ? cannot_write(path, err) : 0;
    if (rc == 0) {
        fchmod(descriptor, mode);
        rc = write_stream(fdopen(descriptor, "w"), path, writer, context, err);
        if (rc == 0 && signals_waiting()) rc = error_at(err, path, 0, NULL, "interrupted");
        if (rc == 0 && rename(temporary, target) != 0) rc = cannot_write(path, err);
        if (rc < 0) unlink(temporary);
    }
    signals_release(&before);
    return rc;
}

static bool is_descriptor(const char *path) {
    return strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0 ||
           strncmp(path, "/proc/self/fd/", 14) == 0;
}

int output_write(const char *path, output_writer *writer, const void *context, struct error *err) {
    if (!path || strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return write_stream(stdout, "stdout", writer, context, err);
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && (!S_ISREG(old.st_mode) || is_descriptor(path)))
        return write_stream(fopen(path, "a"), path, writer, context, err);
    if (exists && access(path, W_OK) != 0) return cannot_write(path, err);
    const mode_t mask = umask(0);
    umask(mask);
    return replace_file(path, exists ? old.st_mode & 0777 : 0666 & ~mask, writer, context, err);
}
