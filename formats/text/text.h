/* Pieces of text that need not end in NUL, and the words and numbers in them. */
#ifndef MAPCTL_FORMATS_TEXT_TEXT_H
#define MAPCTL_FORMATS_TEXT_TEXT_H

#include <stddef.h>

#include "core/base/amount.h"

/* The bytes [at, end). Borrows them. */
struct span {
    const char *at, *end;
};

/* The arguments for "%.*s" in a message, which shows at most 60 bytes. */
#define SHOWN(span) (int)(span_length(span) < 60 ? span_length(span) : 60), (span).at

static inline size_t span_length(struct span span) {
    return (size_t)(span.end - span.at);
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline struct span span_trim(struct span span) {
    while (span.at < span.end && is_blank(*span.at)) span.at++;
    while (span.at < span.end && is_blank(span.end[-1])) span.end--;
    return span;
}

struct span span_of(const char *text);

bool span_equal(struct span a, struct span b);

/* These ignore letter case. A list has blanks between its words. */
bool span_is(struct span span, const char *word);
bool span_starts(struct span span, const char *prefix);
bool span_is_listed(struct span span, const char *list);

/* Each takes a piece off the front of *rest, and returns false when none is left. A line loses its
 * line feed. Words lie between blanks. */
bool span_line(struct span *rest, struct span *line);
bool span_word(struct span *rest, struct span *word);

/* Decimal digits with an optional sign, and nothing else. */
bool span_integer(struct span span, int64_t *value);

/* A whole value that fits 64 bits is never `real`, however it was spelled. */
struct number {
    union weight value;
    bool real;
};

struct number number_of(double value);

/* A decimal number with an optional fraction and exponent. NaN and infinity parse too: callers
 * check with isfinite(). */
bool span_number(struct span span, struct number *number);

#endif
