/* Text that is printed into memory. */
#ifndef MAPCTL_CLI_LAUNCH_MEMORY_FILE_H
#define MAPCTL_CLI_LAUNCH_MEMORY_FILE_H

#include <stdio.h>

#include "core/base/error.h"

struct memory_file {
    FILE *out;
    char *text; /* once it is closed; for free(), also after a failure */
    size_t size;
};

/* NULL when memory runs out. Close it either way. */
static inline FILE *memory_file_open(struct memory_file *file) {
    *file = (struct memory_file){0};
    return file->out = open_memstream(&file->text, &file->size);
}

/* Passes on `rc`, the status of the printing, unless that is fine and the text is incomplete. */
static inline int memory_file_close(struct memory_file *file, int rc, struct error *err) {
    const bool failed = !file->out || ferror(file->out);
    /* When its last allocation fails, fclose() succeeds and leaves no text. */
    const bool closed = file->out && fclose(file->out) == 0 && file->text;
    return rc >= 0 && (failed || !closed) ? error_memory(err) : rc;
}

#endif
