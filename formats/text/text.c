#include "formats/text/text.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* So many digits fit 63 bits, and so many a double. */
enum { SAFE_DIGITS = 18, EXACT_DIGITS = 15 };

struct span span_of(const char *text) {
    return (struct span){text, text + strlen(text)};
}

bool span_equal(struct span a, struct span b) {
    return span_length(a) == span_length(b) && memcmp(a.at, b.at, span_length(a)) == 0;
}

bool span_is(struct span span, const char *word) {
    return span_length(span) == strlen(word) && span_starts(span, word);
}

bool span_starts(struct span span, const char *prefix) {
    const size_t length = strlen(prefix);
    return span_length(span) >= length && strncasecmp(span.at, prefix, length) == 0;
}

bool span_is_listed(struct span span, const char *list) {
    for (struct span words = span_of(list), word; span_word(&words, &word);)
        if (span_length(word) == span_length(span) &&
            strncasecmp(word.at, span.at, span_length(word)) == 0)
            return true;
    return false;
}

bool span_line(struct span *rest, struct span *line) {
    if (rest->at == rest->end) return false;
    const char *feed = memchr(rest->at, '\n', span_length(*rest));
    *line = (struct span){rest->at, feed ? feed : rest->end};
    rest->at = feed ? feed + 1 : rest->end;
    return true;
}

bool span_word(struct span *rest, struct span *word) {
    const char *at = rest->at;
    while (at < rest->end && is_blank(*at)) at++;
    word->at = at;
    while (at < rest->end && !is_blank(*at)) at++;
    word->end = rest->at = at;
    return word->at < at;
}

bool span_integer(struct span span, int64_t *value) {
    if (span.at == span.end) return false;
    const bool negative = *span.at == '-';
    if ((negative || *span.at == '+') && ++span.at == span.end) return false;
    int64_t sum = 0;
    const char *safe = span_length(span) < SAFE_DIGITS ? span.end : span.at + SAFE_DIGITS;
    for (; span.at < safe && is_digit(*span.at); span.at++) sum = 10 * sum + (*span.at - '0');
    for (; span.at < span.end; span.at++)
        if (!is_digit(*span.at) || __builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, *span.at - '0', &sum))
            return false;
    *value = negative ? -sum : sum;
    return true;
}

struct number number_of(double value) {
    if (fabs(value) < 0x1p63 && value == (double)(int64_t)value)
        return (struct number){{.whole = (int64_t)value}, false};
    return (struct number){{.real = value}, true};
}

/* "12.000" and "0.000e+00" as the integers that they are: exactly, and sooner than by strtod(). */
static struct span without_zero_fraction(struct span span) {
    const char *point = span.at;
    while (point < span.end && *point != '.') point++;
    if (point == span.end) return span;
    struct span rest = {point + 1, span.end};
    while (rest.at < rest.end && *rest.at == '0') rest.at++;
    return rest.at == rest.end || span_is(rest, "e+00") ? (struct span){span.at, point} : span;
}

/* "12.75" is one exact number divided by another, which rounds as the much slower strtod() does. */
static bool short_fraction(struct span span, double *value) {
    if (span_length(span) < 2 || span_length(span) > EXACT_DIGITS + 1) return false;
    double digits = 0, divisor = 0;
    for (; span.at < span.end; span.at++) {
        if (*span.at == '.' && divisor == 0) {
            divisor = 1;
            continue;
        }
        if (!is_digit(*span.at)) return false;
        digits = 10 * digits + (*span.at - '0');
        divisor *= 10;
    }
    if (divisor > 0) *value = digits / divisor;
    return divisor > 0;
}

bool span_number(struct span span, struct number *number) {
    number->real = false;
    if (span_integer(span, &number->value.whole) ||
        span_integer(without_zero_fraction(span), &number->value.whole))
        return true;
    double value = 0;
    if (short_fraction(span, &value)) {
        *number = number_of(value);
        return true;
    }
    char text[400], *end;
    const size_t length = span_length(span);
    if (length == 0 || length >= sizeof text) return false;
    memcpy(text, span.at, length);
    text[length] = '\0';
    /* A program that calls the library may have set a locale with a decimal comma. */
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) return false;
    *number = number_of(strtod_l(text, &end, plain));
    freelocale(plain);
    return end == text + length && !strpbrk(text, "xX");
}
