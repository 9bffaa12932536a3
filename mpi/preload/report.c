#include "mpi/preload/report.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/memory.h"
#include "mpi/preload/recorder.h"

enum { SHORT_TEXT = PATH_MAX + 256 };

/* One write(), which the host's kernel keeps apart from those of other ranks. A limit on the size
 * of files, or a closed pipe, must not kill the rank: so their signals are blocked and taken. */
static bool write_whole(int file, const char *text, size_t size) {
    sigset_t fatal, before;
    sigemptyset(&fatal);
    sigaddset(&fatal, SIGXFSZ);
    sigaddset(&fatal, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &fatal, &before);
    ssize_t written;
    while ((written = write(file, text, size)) < 0 && errno == EINTR) continue;
    const int cause = written < 0 ? errno : ENOSPC;
    if (cause == EFBIG || cause == EPIPE) sigtimedwait(&fatal, NULL, &(struct timespec){0});
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return written == (ssize_t)size;
}

void report_say(const char *format, ...) {
    char message[SHORT_TEXT], line[SHORT_TEXT + 16];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    write_whole(STDERR_FILENO, line, snprintf(line, sizeof line, "mapctl: %s\n", message));
}

static int open_file(const struct recorder *recorder) {
    return open(recorder->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
}

void report_prepare(struct recorder *recorder, const char *folder) {
    char host[HOST_NAME_MAX + 1] = "host";
    gethostname(host, sizeof host);
    snprintf(recorder->path, sizeof recorder->path, "%s/%s" REPORT_SUFFIX, folder, host);
    const int file = open_file(recorder);
    if (file >= 0) close(file);
}

/* A fault of the folder strikes all ranks alike, so only ranks 0, 1, 2, 4, 8, ... tell of it. */
static void append(const struct preload *state, const char *text, size_t size) {
    const int file = open_file(&state->recorder);
    bool written = file >= 0 && write_whole(file, text, size);
    if (file >= 0 && close(file) < 0) written = false;
    if (!written && (state->rank & (state->rank - 1)) == 0)
        report_say("rank %d cannot write %s: %s", state->rank, state->recorder.path,
                   strerror(errno));
}

#define OPENING REPORT_OPENING " %d %d %d\n"

void report_event(const struct preload *state, const char *event, int code) {
    char text[SHORT_TEXT];
    append(state, text,
           snprintf(text, sizeof text, OPENING "%s %d\nend\n", REPORT_VERSION, state->rank,
                    state->size, event, code));
}

static int by_key(const void *a, const void *b) {
    const uint64_t x = ((const struct cell *)a)->key, y = ((const struct cell *)b)->key;
    return (x > y) - (x < y);
}

static void put_group(FILE *out, const struct group *group) {
    fputs("group", out);
    for (const struct run *run = group->runs; run < group->runs + group->count; run++)
        fprintf(out, " %d %d %d", run->first, run->count, run->stride);
    fputc('\n', out);
}

static bool put_tallies(FILE *out, const struct recorder *recorder) {
    struct cell *cells = array_new(recorder->tallies.count, sizeof *cells);
    if (!cells) return false;
    size_t count = 0;
    for (size_t i = 0; i < recorder->tallies.capacity; i++)
        if (recorder->tallies.cells[i].used) cells[count++] = recorder->tallies.cells[i];
    qsort(cells, count, sizeof *cells, by_key);
    int group = 0;
    for (size_t i = 0; i < count; i++) {
        const struct account account = tally_account(cells[i].key);
        if (account.group != group) put_group(out, &recorder->groups[account.group - 1]);
        group = account.group;
        const char *direction = account.inbound ? "from" : "to";
        fprintf(out, "%s %s %d %" PRId64 " %" PRId64 "\n", group ? "collective" : direction,
                traffic_name(account.traffic), account.rank, cells[i].tally.bytes,
                cells[i].tally.messages);
    }
    free(cells);
    return true;
}

void report_traffic(const struct preload *state) {
    const struct recorder *recorder = &state->recorder;
    char *text = NULL;
    size_t size = 0;
    FILE *out = recorder->out_of_memory ? NULL : open_memstream(&text, &size);
    bool complete = out != NULL;
    if (out) {
        fprintf(out, OPENING, REPORT_VERSION, state->rank, state->size);
        fprintf(out, "nanoseconds %" PRId64 " %" PRId64 "\n", recorder->stopwatch.wall,
                recorder->stopwatch.in_mpi);
        if (recorder->outside) fprintf(out, "outside %" PRId64 "\n", recorder->outside);
        complete = put_tallies(out, recorder);
        fputs("end\n", out);
        if (ferror(out)) complete = false;
        if (fclose(out) != 0 || !text) complete = false;
    }
    if (complete)
        append(state, text, size);
    else
        report_event(state, "failed", ENOMEM);
    free(text);
}
