/* How core and formats talk to the user without printing: errors and notes. */
#ifndef MAPCTL_CORE_BASE_ERROR_H
#define MAPCTL_CORE_BASE_ERROR_H

#include <stdbool.h>

#define PRINTF_LIKE(at, first) __attribute__((format(printf, at, first)))

/* Filled once where the fault is found, passed upward unchanged and printed by cli. */
struct error {
    char file[1024]; /* empty when no file is at fault */
    long line;       /* 0 when no line is */
    char message[512];
    char hint[512];
    bool usage; /* the call was wrong, not its input: exit status 2 */
};

/* `file` and `hint` may be NULL. Callers use the macros below, which have the value -1. */
void error_fill(struct error *err, bool usage, const char *file, long line, const char *hint,
                const char *format, ...) PRINTF_LIKE(6, 7);

#define error_at(err, file, line, hint, ...)                                                       \
    (error_fill(err, false, file, line, hint, __VA_ARGS__), -1)
#define error_set(err, hint, ...) error_at(err, NULL, 0, hint, __VA_ARGS__)
#define error_usage(err, hint, ...) (error_fill(err, true, NULL, 0, hint, __VA_ARGS__), -1)
#define OUT_OF_MEMORY "out of memory"
#define error_memory(err) error_set(err, "run with more memory, or on less input", OUT_OF_MEMORY)

/* Makes a filled error the fault of the call, unless memory ran out. */
void error_blame_call(struct error *err);

/* Replaces the hint of a filled error, for hints that hold numbers or names. */
void error_hint(struct error *err, const char *format, ...) PRINTF_LIKE(2, 3);

/* Receives warnings: things that the user should know of a run that goes on. */
struct notes {
    void (*say)(void *context, const char *text);
    void *context;
};

/* `notes` may be NULL. */
void note(const struct notes *notes, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
