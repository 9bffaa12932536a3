#include "formats/recording/json_stream.h"

#include "core/base/limits.h"

enum { FIRST_PEEK = 1 << 12 };

static bool is_separator(char c) {
    return is_blank(c) || c == '\n' || c == ',' || c == ':';
}

static int cut_short(const struct lines *in, struct error *err) {
    return error_at(err, in->path, 0, "was the file still being written? Make it again",
                    "the JSON is cut short");
}

static int peek_token(struct lines *in, char *first, struct error *err) {
    for (;; lines_skip(in, 1)) {
        struct span next;
        if (lines_peek(in, 1, &next, err) < 0) return -1;
        if (span_length(next) == 0) return cut_short(in, err);
        *first = *next.at;
        if (!is_separator(*first)) return 0;
    }
}

int json_stream_bracket(struct lines *in, char bracket, struct error *err) {
    char first;
    if (peek_token(in, &first, err) < 0) return -1;
    if (first == bracket) lines_skip(in, 1);
    return first == bracket;
}

/* Where the value at the start of the text ends; NULL if it goes on. */
static const char *value_end(struct span text) {
    size_t depth = 0;
    bool quoted = false, escaped = false;
    for (const char *at = text.at; at < text.end; at++) {
        const bool closes = *at == '}' || *at == ']';
        if (quoted) {
            quoted = escaped || *at != '"';
            escaped = !escaped && *at == '\\';
            if (!quoted && depth == 0) return at + 1;
        } else if (*at == '"') {
            quoted = true;
        } else if (*at == '{' || *at == '[') {
            depth++;
        } else if (depth == 0 && (closes || is_separator(*at))) {
            return at;
        } else if (closes && --depth == 0) {
            return at + 1;
        }
    }
    return NULL;
}

int json_stream_value(struct lines *in, struct span *text, struct error *err) {
    char first;
    if (peek_token(in, &first, err) < 0) return -1;
    for (size_t size = FIRST_PEEK; size <= MAX_LINE_BYTES; size *= 2) {
        if (lines_peek(in, size, text, err) < 0) return -1;
        const char *end = value_end(*text);
        if (end == text->at)
            return error_at(err, in->path, 0, "make the file again", "the JSON has a stray '%c'",
                            first);
        if (!end && span_length(*text) < size) return cut_short(in, err);
        if (!end) continue;
        text->end = end;
        lines_skip(in, span_length(*text));
        return 0;
    }
    return error_at(err, in->path, 0, "keep only the traces in the folder",
                    "a value in the JSON has more than %d bytes", MAX_LINE_BYTES);
}
