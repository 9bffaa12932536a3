#include "formats/graph/detect.h"

#include <string.h>

#include "core/base/limits.h"
#include "formats/graph/foreign.h"

enum { HEAD_BYTES = 1 << 18, MAX_CANDIDATES = 8, FEWEST_TELLING_LINES = 4 };

static const struct graph_format *by_signature(struct span head) {
    const struct graph_format *format;
    while (head.at < head.end && (is_blank(*head.at) || *head.at == '\n')) head.at++;
    for (size_t i = 0; (format = graph_reader_at(i)); i++)
        if (format->signature ? span_starts(head, format->signature)
                              : format->has_signature && format->has_signature(head))
            break;
    return format;
}

/* Lists the formats that the head resembles most, and returns how many they are. */
static size_t list_candidates(struct span head, const struct graph_request *request,
                              const struct graph_format *candidates[MAX_CANDIDATES]) {
    const struct graph_format *format;
    enum likeness best = FAINT;
    size_t count = 0;
    for (size_t i = 0; (format = graph_reader_at(i)); i++) {
        const enum likeness likeness =
            format->resembles ? format->resembles(head, request) : UNLIKE;
        if (likeness > best) {
            best = likeness;
            count = 0;
        }
        if (likeness == best) candidates[count++] = format;
    }
    return count;
}

/* 1 if the text is valid in the format, 0 if not, -1 if memory ran out before that was known. */
static int try_format(const struct graph_format *format, struct span text,
                      const struct graph_request *request, struct error *err) {
    struct graph_request trial = *request;
    trial.notes = NULL;
    trial.entries = false;
    struct graph_input input = {0};
    struct lines copy;
    if (lines_from_memory(&copy, "trial", text.at, span_length(text), err) < 0) return -1;
    const int rc = format->read(&copy, &trial, &input, err);
    lines_close(&copy);
    graph_input_free(&input);
    return rc == 0 ? 1 : err->file[0] ? 0 : -1;
}

/* If the input is valid in none, the last is taken, whose reader will say what is wrong. */
static const struct graph_format *by_trial(struct lines *in, const struct graph_request *request,
                                           const struct graph_format *const *candidates,
                                           size_t count, struct error *err) {
    struct span text;
    if (lines_peek(in, MAX_UNDECIDED_BYTES, &text, err) < 0) return NULL;
    const bool whole = span_length(text) < MAX_UNDECIDED_BYTES;
    const struct graph_format *found = NULL;
    for (size_t i = 0; i < count; i++) {
        const int valid = whole ? try_format(candidates[i], text, request, err) : 1;
        if (valid < 0) return NULL;
        if (valid && found) {
            error_fill(err, false, in->path, 0, NULL, "the content could be %s or %s", found->name,
                       candidates[i]->name);
            error_hint(err, "say which: --input-format %s or --input-format %s", found->name,
                       candidates[i]->name);
            return NULL;
        }
        if (valid) found = candidates[i];
    }
    return found ? found : candidates[count - 1];
}

const struct graph_format *graph_detect(struct lines *in, const struct graph_request *request,
                                        bool *guessed, struct error *err) {
    struct span head;
    if (lines_peek(in, OPENING_BYTES, &head, err) < 0) return NULL;
    const struct graph_format *format = by_signature(head);
    if (!format && foreign_refuse(head, in->path, err) < 0) return NULL;
    if (!format) format = graph_format_of_path(in->path);
    if (format && (format->read || format->read_path)) return format;

    if (lines_peek_whole(in, HEAD_BYTES, &head, err) < 0) return NULL;
    const struct graph_format *candidates[MAX_CANDIDATES];
    const size_t count = list_candidates(head, request, candidates);
    *guessed = count > 0;
    if (count == 1) return candidates[0];
    if (count > 1) return by_trial(in, request, candidates, count, err);
    if (lines_need(in, "%#", "any data", err) == 0)
        (void)lines_error(in, err, "name the format with --input-format; see 'man mapctl-graph'",
                          "not a graph or matrix in a known format");
    return NULL;
}

/* The one other format that the opening is valid in, unless it resembles the tried one too. */
static const struct graph_format *by_opening(struct span opening, const struct graph_format *tried,
                                             const struct graph_request *request) {
    const struct graph_format *candidates[MAX_CANDIDATES];
    const char *last_feed = memrchr(opening.at, '\n', span_length(opening));
    if (!last_feed || memchr(opening.at, '\0', span_length(opening))) return NULL;
    opening.end = last_feed + 1;
    struct span rest = opening, line;
    for (int i = 0; i < FEWEST_TELLING_LINES; i++)
        if (!span_line(&rest, &line)) return NULL;
    if (tried->resembles && tried->resembles(opening, request) > FAINT) return NULL;
    if (list_candidates(opening, request, candidates) != 1 || candidates[0] == tried) return NULL;
    const enum likeness likeness = candidates[0]->resembles(opening, request);
    struct error unused;
    const bool fits =
        likeness == CERTAIN ||
        (likeness == POSSIBLE && try_format(candidates[0], opening, request, &unused) > 0);
    return fits ? candidates[0] : NULL;
}

void graph_name_other_format(struct span opening, const char *path,
                             const struct graph_format *tried, const struct graph_request *request,
                             struct error *err) {
    const struct graph_format *other = by_signature(opening);
    if (other && other != tried)
        error_hint(err, "it was read as %s, but is %s: give --input-format %s", tried->name,
                   other->name, other->name);
    if (other || foreign_refuse(opening, path, err) < 0) return;
    other = by_opening(opening, tried, request);
    const size_t used = strlen(err->hint);
    if (other)
        snprintf(err->hint + used, sizeof err->hint - used,
                 " (read as %s; if it is the %s that it looks like, give --input-format %s)",
                 tried->name, other->name, other->name);
}
