/* What the readers of machines share. Those of short values know no file or line: their callers
 * add these. */
#ifndef MAPCTL_FORMATS_MACHINE_SYNTAX_H
#define MAPCTL_FORMATS_MACHINE_SYNTAX_H

#include <stdio.h>
#include <string.h>

#include "core/base/limits.h"
#include "formats/text/lines.h"

/* Says where a filled error lies, unless it names a file already. Returns -1. */
static inline int blame(struct error *err, const char *file, long line) {
    if (err->file[0]) return -1;
    snprintf(err->file, sizeof err->file, "%s", file);
    err->line = line;
    return -1;
}

/* The rest of the input, with a NUL after it. */
static inline int whole_file(struct lines *in, struct span *text, struct error *err) {
    if (lines_peek(in, MAX_MACHINE_BYTES + 1, text, err) < 0) return -1;
    if (span_length(*text) <= MAX_MACHINE_BYTES) return 0;
    return error_at(err, in->path, 0, "is it the right file? Hosts of a kind share a description",
                    "the file is larger than the limit of %d MiB", MAX_MACHINE_BYTES >> 20);
}

/* Takes `c` off the front, if it is there. */
static inline bool take_char(struct span *rest, char c) {
    const bool there = rest->at < rest->end && *rest->at == c;
    rest->at += there;
    return there;
}

/* Takes the digits at the front; false if there are none, or their value is above `max`. */
static inline bool take_digits(struct span *rest, int64_t max, int64_t *value) {
    const char *start = rest->at;
    while (rest->at < rest->end && is_digit(*rest->at)) rest->at++;
    return span_integer((struct span){start, rest->at}, value) && *value <= max;
}

/* Takes the trimmed text before the next of the `separators`, and that separator; false if the
 * text ended first. */
static inline bool take_until(struct span *rest, const char *separators, struct span *piece) {
    const char *at = rest->at;
    while (at < rest->end && !strchr(separators, *at)) at++;
    *piece = span_trim((struct span){rest->at, at});
    rest->at = at + (at < rest->end);
    return at < rest->end;
}

#endif
