#include "formats/table/cells.h"

#include <math.h>
#include <string.h>

static bool is_one_of(char c, const char *bytes) {
    return c && strchr(bytes, c);
}

static bool has_only(struct span text, const char *bytes) {
    while (text.at < text.end && is_one_of(*text.at, bytes)) text.at++;
    return text.at == text.end;
}

bool starts_with_sheet_error(struct span text) {
    struct span errors = span_of("#N/A #REF! #DIV/0! #VALUE! #NAME? #NUM! #NULL!"), error;
    while (span_word(&errors, &error))
        if (span_length(text) >= span_length(error) &&
            memcmp(text.at, error.at, span_length(error)) == 0)
            return true;
    return false;
}

bool row_is_empty(struct span line) {
    return has_only(line, " \t\r,;|\"");
}

struct cells cells_of(char separator, struct span row) {
    /* Whoever types numbers mixes tabs and spaces. */
    const bool typed = separator == '\t' && memchr(row.at, ' ', span_length(row)) &&
                       has_only(row, "0123456789 \t\r.,+-eE");
    return (struct cells){row, (char)(typed ? ' ' : separator), false};
}

/* A doubled quote closes nothing. */
static const char *closing_quote(const char *at, const char *end) {
    for (at++; at < end; at++)
        if (*at == '"' && (at + 1 == end || *++at != '"')) return at - (*at != '"');
    return NULL;
}

bool cell_is_dictionary(struct span cell) {
    return span_length(cell) > 1 && *cell.at == '{' && (cell.at[1] == '\'' || cell.at[1] == '}');
}

const char *group_end(const char *at, const char *end) {
    enum { LONGEST_TUPLE = 200 };
    const size_t left = (size_t)(end - at);
    if (*at == '"') return closing_quote(at, end);
    if (*at == '(') return memchr(at, ')', left < LONGEST_TUPLE ? left : LONGEST_TUPLE);
    if (!cell_is_dictionary((struct span){at, end})) return NULL;
    const char *brace = memrchr(at, '}', left);
    return brace ? brace : end - 1;
}

bool row_is_open(struct span row) {
    for (const char *at = row.at; (at = memchr(at, '"', (size_t)(row.end - at))); at++) {
        if (at > row.at && !is_one_of(at[-1], " \t,;|")) continue;
        at = closing_quote(at, row.end);
        if (!at) return true;
    }
    return false;
}

bool cells_next_any(struct cells *cells, struct span *cell) {
    const char separator = cells->separator, *at = cells->rest.at, *end = cells->rest.end;
    const bool blanks = separator == ' ';
    while (at < end && is_blank(*at) && (blanks || *at != separator)) at++;
    if (blanks && (at == end || *at == '#')) return false;
    const char *closing = at < end && may_open_group(*at) ? group_end(at, end) : NULL;
    const char *stop = closing ? closing : at;
    while (stop < end && (blanks ? !is_blank(*stop) : *stop != separator)) stop++;
    cells->ended = stop == end;
    cells->rest.at = stop + !cells->ended;
    while (stop > at && is_blank(stop[-1])) stop--;
    const bool quoted = closing && *at == '"' && closing + 1 == stop;
    *cell = quoted ? span_trim((struct span){at + 1, closing}) : (struct span){at, stop};
    return true;
}

bool cell_number(struct span cell, struct number *number) {
    if (span_number(cell, number)) return true;
    char text[64];
    const size_t length = span_length(cell);
    const char *comma = memchr(cell.at, ',', length);
    if (!comma || length > sizeof text) return false;
    memcpy(text, cell.at, length);
    text[comma - cell.at] = '.';
    return span_number((struct span){text, text + length}, number);
}

enum cell_kind cell_kind(struct span cell) {
    struct number number;
    if (cell.at == cell.end) return NEITHER;
    if (span_integer(cell, &number.value.whole)) return NUMBER;
    if (!cell_number(cell, &number)) return WORD;
    return isfinite(weight_value(number.value, number.real)) ? NUMBER : NEITHER;
}

/* NumPy's numbers are written as np.float64(0.5). */
static struct span value_at(const char *at, const char *end) {
    struct span value = {at, at};
    for (; value.end < end && !is_one_of(*value.end, ",)}"); value.end++)
        if (*value.end == '(' && value.end > at) value.at = value.end + 1;
    return span_trim(value);
}

/* From the quote that opens a string of Python's to the one that closes it, or to the end. */
static const char *string_end(const char *at, const char *end) {
    const char quote = *at++;
    while (at < end && *at != quote) at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at;
}

bool cell_lookup(struct span dictionary, const char *key, struct span *value) {
    int depth = 0;
    for (const char *at = dictionary.at, *end = dictionary.end; at < end; at++) {
        depth += (*at == '{') - (*at == '}');
        if (*at != '\'' && *at != '"') continue;
        const struct span name = {at + 1, string_end(at, end)};
        if (end - name.end < 2) break;
        at = name.end;
        if (depth != 1 || at[1] != ':' || !span_is(name, key)) continue;
        *value = value_at(at + 2, end);
        return true;
    }
    return false;
}
