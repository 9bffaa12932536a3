#include "formats/text/lines.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/base/limits.h"
#include "core/base/memory.h"

enum { READ_BYTES = 1 << 16, MAX_READ_BYTES = 1 << 22 };

static size_t unread(const struct lines *in) {
    return in->filled - in->next;
}

static int64_t pull_file(void *file, const char *name, char *bytes, size_t size,
                         struct error *err) {
    const size_t got = gzfread(bytes, 1, size, file);
    const int cause = errno;
    int code = Z_OK;
    if (got < size) gzerror(file, &code);
    if (code == Z_OK) return (int64_t)got;
    if (code == Z_MEM_ERROR) return error_memory(err);
    if (code == Z_ERRNO)
        return error_at(err, name, 0, "name a readable file", "cannot read: %s", strerror(cause));
    return error_at(err, name, 0, "copy or compress the file again", "the gzip data is %s",
                    code == Z_BUF_ERROR ? "truncated" : "damaged");
}

static void returns_to_feeds(char *at, const char *end) {
    for (; at < end; at++)
        if (*at == '\r') *at = '\n';
}

/* Reads until `size` bytes are unread or the input ends. */
static int fill(struct lines *in, size_t size, struct error *err) {
    while (unread(in) < size && !in->drained) {
        size_t wanted = size - unread(in);
        if (wanted < READ_BYTES) wanted = READ_BYTES;
        if (wanted > MAX_READ_BYTES) wanted = MAX_READ_BYTES;
        if (in->next) memmove(in->buffer, in->buffer + in->next, unread(in));
        in->filled -= in->next;
        in->next = 0;
        if (!array_reserve(&in->buffer, &in->capacity, in->filled + wanted + 1, 1))
            return error_memory(err);
        char *fresh = in->buffer + in->filled;
        const int64_t got = in->pull(in->source, in->path, fresh, wanted, err);
        in->drained = got < (int64_t)wanted;
        if (got < 0) return -1;
        if (in->bare_returns) returns_to_feeds(fresh, fresh + got);
        in->filled += (size_t)got;
        fresh[got] = '\0';
    }
    return 0;
}

static void inspect_head(struct lines *in) {
    if (strncmp(in->buffer, "\xef\xbb\xbf", 3) == 0) in->next = 3;
    const size_t text = strlen(in->buffer);
    in->bare_returns =
        text > 1 && !memchr(in->buffer, '\n', text) && memchr(in->buffer, '\r', text - 1);
    if (in->bare_returns) returns_to_feeds(in->buffer, in->buffer + in->filled);
}

struct lines lines_from_source(const char *name, byte_source *pull, void *source) {
    return (struct lines){.path = name, .pull = pull, .source = source};
}

int lines_open(struct lines *in, const char *path, struct error *err) {
    const bool piped = !path || strcmp(path, "-") == 0;
    gzFile file = piped ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    *in = lines_from_source(piped ? "stdin" : path, pull_file, file);
    in->piped = piped;
    if (!file)
        return error_at(err, in->path, 0, "check the name and the permissions", "cannot open: %s",
                        strerror(errno));
    if (fill(in, READ_BYTES, err) < 0) {
        lines_close(in);
        return -1;
    }
    inspect_head(in);
    return 0;
}

int lines_from_memory(struct lines *in, const char *name, const void *bytes, size_t size,
                      struct error *err) {
    *in = (struct lines){.path = name, .buffer = malloc(size + 1), .filled = size, .drained = true};
    if (!in->buffer) return error_memory(err);
    if (size) memcpy(in->buffer, bytes, size);
    in->buffer[size] = '\0';
    inspect_head(in);
    return 0;
}

void lines_close(struct lines *in) {
    if (in->pull == pull_file && in->source) gzclose(in->source);
    free(in->buffer);
    *in = (struct lines){.path = in->path};
}

bool lines_is_plain_file(const struct lines *in) {
    struct stat status;
    return in->pull == pull_file && !in->piped && gzdirect(in->source) &&
           stat(in->path, &status) == 0 && S_ISREG(status.st_mode);
}

int lines_peek(struct lines *in, size_t size, struct span *bytes, struct error *err) {
    if (fill(in, size, err) < 0) return -1;
    bytes->at = in->buffer + in->next;
    bytes->end = bytes->at + (size < unread(in) ? size : unread(in));
    return 0;
}

void lines_skip(struct lines *in, size_t size) {
    in->next += size;
}

size_t lines_copy_unread(const struct lines *in, char *copy, size_t size) {
    if (size > unread(in)) size = unread(in);
    if (size) memcpy(copy, in->buffer + in->next, size);
    return size;
}

static int too_long(const struct lines *in, size_t size, struct error *err) {
    struct span before = {in->buffer + in->next, in->buffer + in->next + size + 1}, line;
    long number = in->line;
    while (span_line(&before, &line)) number++;
    return error_at(err, in->path, number, "is it the right file? An edge list has short lines",
                    "the line is longer than the limit of %d MiB", MAX_LINE_BYTES >> 20);
}

static inline int peek_whole(struct lines *in, size_t size, struct span *bytes, struct error *err) {
    for (size_t searched = size;; searched = unread(in)) {
        if (unread(in) <= searched && fill(in, searched + 1, err) < 0) return -1;
        *bytes = (struct span){in->buffer + in->next, in->buffer + in->filled};
        if (unread(in) <= searched) return 0;
        const char *feed = memchr(bytes->at + searched, '\n', unread(in) - searched);
        if (feed) bytes->end = feed + 1;
        if (span_length(*bytes) - size > MAX_LINE_BYTES) return too_long(in, size, err);
        if (feed) return 0;
    }
}

int lines_peek_whole(struct lines *in, size_t size, struct span *bytes, struct error *err) {
    return peek_whole(in, size, bytes, err);
}

/* The first `known` unread bytes belong to the line. */
static inline int take_line(struct lines *in, size_t known, struct error *err) {
    struct span line;
    if (peek_whole(in, known, &line, err) < 0) return -1;
    size_t length = span_length(line);
    if (length == known) return 0;
    in->line++;
    in->text = in->buffer + in->next;
    in->next += length;
    if (memchr(in->text, '\0', length))
        return lines_error(in, err, "save it as UTF-8 text; only gzip is unpacked",
                           "not plain text: binary data or UTF-16");
    in->unfinished = in->text[length - 1] != '\n';
    length -= !in->unfinished;
    while (length && in->text[length - 1] == '\r') length--;
    in->text[length] = '\0';
    in->rest = (struct span){in->text, in->text + length};
    return 1;
}

int lines_next(struct lines *in, struct error *err) {
    return take_line(in, 0, err);
}

int lines_join(struct lines *in, struct error *err) {
    if (in->unfinished) return 0;
    const size_t length = strlen(in->text);
    in->next -= length + 1;
    memmove(in->buffer + in->next, in->text, length);
    in->buffer[in->next + length] = ' ';
    return take_line(in, length + 1, err);
}

int lines_next_data(struct lines *in, const char *comments, struct error *err) {
    int rc;
    while ((rc = lines_next(in, err)) > 0) {
        const struct span text = span_trim(in->rest);
        if (text.at < text.end && (is_digit(*text.at) || !strchr(comments, *text.at))) break;
    }
    return rc;
}

int lines_need(struct lines *in, const char *comments, const char *what, struct error *err) {
    const int rc = lines_next_data(in, comments, err);
    if (rc != 0) return rc < 0 ? -1 : 0;
    const char *hint = "is it truncated? Did the command that wrote it fail?";
    if (in->line == 0) return lines_error(in, err, hint, "the input is empty");
    return lines_error(in, err, hint, "the input ends before %s", what);
}

static int take_word(struct lines *in, const char *what, struct span *word, struct error *err) {
    if (span_word(&in->rest, word)) return 0;
    return lines_error(in, err, "is the file truncated, or in another format?",
                       "the line ends before %s", what);
}

int lines_integer(struct lines *in, const char *what, int64_t min, int64_t max, int64_t *value,
                  struct error *err) {
    struct span word;
    if (take_word(in, what, &word, err) < 0) return -1;
    if (span_integer(word, value) && *value >= min && *value <= max) return 0;
    error_fill(err, false, in->path, in->line, NULL, "%s cannot be '%.*s'", what, SHOWN(word));
    error_hint(err, "the limits are whole numbers from %" PRId64 " to %" PRId64, min, max);
    return -1;
}

int lines_number(struct lines *in, const char *what, struct number *number, struct error *err) {
    struct span word;
    if (take_word(in, what, &word, err) < 0) return -1;
    if (span_number(word, number) && (!number->real || isfinite(number->value.real))) return 0;
    return lines_error(in, err, "write a finite number such as 12, 0.5 or 1e9",
                       "%s cannot be '%.*s'", what, SHOWN(word));
}

int lines_end(struct lines *in, struct error *err) {
    struct span word;
    if (!span_word(&in->rest, &word)) return 0;
    return lines_error(in, err, "remove it, or check the file's format",
                       "unexpected '%.*s' at the end of the line", SHOWN(word));
}
