/* Reads a file, stdin or memory by lines or by bytes. Files and stdin may be gzipped. A byte order
 * mark is dropped, and lines may end in LF, CRLF or CR. */
#ifndef MAPCTL_FORMATS_TEXT_LINES_H
#define MAPCTL_FORMATS_TEXT_LINES_H

#include "core/base/error.h"
#include "formats/text/text.h"

/* Fills `bytes`, unless the source ends first. Returns how many it gave, or -1. */
typedef int64_t byte_source(void *source, const char *name, char *bytes, size_t size,
                            struct error *err);

/* {0} may be closed. Text that it hands out lasts until the next call that reads. */
struct lines {
    const char *path; /* borrowed; "stdin" for stdin */
    long line;        /* the number of the current line, from 1 */
    char *text;       /* the current line without its ending; ends in NUL; may be changed */
    struct span rest; /* what has not been taken of the current line */
    bool unfinished;  /* the input ends in the current line, without a line ending */

    byte_source *pull;
    void *source;
    char *buffer; /* [next, filled) is unread */
    size_t next, filled, capacity;
    bool piped, drained, bare_returns;
};

/* Fills *err with the file and the current line; has the value -1. */
#define lines_error(in, err, hint, ...) error_at(err, (in)->path, (in)->line, hint, __VA_ARGS__)

/* A NULL path, or "-", is stdin. Neither leaves anything to close after a failure. */
int lines_open(struct lines *in, const char *path, struct error *err);
int lines_from_memory(struct lines *in, const char *name, const void *bytes, size_t size,
                      struct error *err);
/* Borrows the source, and takes its bytes as they are. */
struct lines lines_from_source(const char *name, byte_source *pull, void *source);
void lines_close(struct lines *in);

/* Whether opening `path` again gives the same bytes: it is no pipe, and not gzipped. */
bool lines_is_plain_file(const struct lines *in);

/* 1: a line; 0: the end; -1: an error, such as a NUL byte, a line above MAX_LINE_BYTES or a gzip
 * stream that is cut short. */
int lines_next(struct lines *in, struct error *err);

/* Right after lines_next() or itself: adds the next line to the current one, behind a blank. */
int lines_join(struct lines *in, struct error *err);

/* Like lines_next(), but passes over blank lines and those that start with one of the `comments`
 * bytes. */
int lines_next_data(struct lines *in, const char *comments, struct error *err);

/* The same, but the end of the input is an error that names `what` is missing. Returns 0 or -1. */
int lines_need(struct lines *in, const char *comments, const char *what, struct error *err);

/* The next `size` unread bytes, or fewer at the end of the input; a NUL follows the input's last.
 * lines_skip() then consumes some of them. */
int lines_peek(struct lines *in, size_t size, struct span *bytes, struct error *err);
void lines_skip(struct lines *in, size_t size);

/* Copies at most `size` of the unread bytes that are in memory already, and returns how many. */
size_t lines_copy_unread(const struct lines *in, char *copy, size_t size);

/* Like lines_peek(), but goes on to the end of a line. */
int lines_peek_whole(struct lines *in, size_t size, struct span *bytes, struct error *err);

/* These take the next word off `rest`; other words come from span_word(&in->rest, &word). `what`
 * names the word in errors: "the number of ranks". A number is finite and may be negative. */
int lines_integer(struct lines *in, const char *what, int64_t min, int64_t max, int64_t *value,
                  struct error *err);
int lines_number(struct lines *in, const char *what, struct number *number, struct error *err);

/* Fails unless only blanks are left of the line. */
int lines_end(struct lines *in, struct error *err);

#endif
