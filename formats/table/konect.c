#include "formats/table/konect.h"

#include "core/base/limits.h"
#include "formats/graph/weights.h"

enum { BANNER_BYTES = 256 };

/* Takes the next line that is not empty, and returns whether it is a comment. */
static bool take_comment(struct span *head, struct span *comment) {
    while (span_line(head, comment)) {
        *comment = span_trim(*comment);
        if (comment->at < comment->end) return *comment->at++ == '%';
    }
    return false;
}

static struct konect parse_banner(struct span head) {
    struct span line = {0}, kind, weights, word;
    if (!take_comment(&head, &line) || !span_word(&line, &kind) || !span_word(&line, &weights))
        return (struct konect){0};
    struct konect konect = {.bipartite = span_is(kind, "bip")};
    konect.weighted = span_is_listed(
        weights, "positive posweighted weighted multiweighted multiposweighted dynamic");
    konect.found = span_is_listed(kind, "sym asym bip") &&
                   (konect.weighted || span_is_listed(weights, "unweighted signed multisigned"));
    if (!konect.found) return (struct konect){0};
    if (take_comment(&head, &line) && span_word(&line, &word) && span_integer(word, &(int64_t){0}))
        for (int i = 0; i < 2 && span_word(&line, &word); i++) span_integer(word, &konect.sizes[i]);
    return konect;
}

bool konect_has_banner(struct span head) {
    return parse_banner(head).found;
}

int konect_open(struct lines *in, struct konect *konect, struct error *err) {
    struct span head;
    if (lines_peek_whole(in, BANNER_BYTES, &head, err) < 0) return -1;
    *konect = parse_banner(head);
    if (konect->sizes[0] <= MAX_VERTICES && konect->sizes[1] <= MAX_VERTICES) return 0;
    return error_at(err, in->path, 2, PAST_LIMITS_HINT,
                    "the number of vertices is past the limit of %d", MAX_VERTICES);
}

void konect_apply(const struct konect *konect, const struct graph_request *request,
                  struct columns *columns, struct ids *ids) {
    if (!konect->found || request->columns) return;
    if (!request->weight) {
        columns->weight = konect->weighted ? 2 : NO_COLUMN;
        columns->needed = 2; /* a weight of 1 may be left out */
    }
    if (columns->allowed < 4) columns->allowed = 4;
    if (konect->bipartite) ids->relabel = false;
    ids->may_be_labels = false;
}

bool konect_counts_from_1(const struct konect *konect, const struct ids *ids) {
    return konect->found && !ids->labels.count && (konect->bipartite || !ids->has_zero);
}

static int32_t at_least(int32_t count, int64_t stated) {
    return stated > count ? (int32_t)stated : count;
}

int konect_finish(const struct konect *konect, const struct graph_request *request,
                  const char *path, struct graph_input *input, struct error *err) {
    struct entries *entries = &input->entries;
    int32_t left = at_least(entries->rows - 1, konect->sizes[0]);
    const int32_t right = at_least(entries->columns - 1, konect->sizes[1]);
    /* For k-means the two kinds are the rows and the columns of a matrix. */
    const int32_t offset = konect->bipartite && !request->any_matrix ? left : 0;
    if (offset + right > MAX_VERTICES)
        return error_at(err, path, 0, PAST_LIMITS_HINT, "more than %d vertices", MAX_VERTICES);
    for (struct entry *entry = entries->items; entry < entries->items + entries->count; entry++) {
        if (entry->from == 0 || entry->to == 0)
            return error_at(err, path, 0, "correct the ids, or the first line",
                            "an id is 0, but KONECT's count from 1");
        entry->from--;
        entry->to += offset - 1;
    }
    if (offset || !konect->bipartite) left = at_least(left, offset + right);
    entries->rows = left;
    entries->columns = konect->bipartite && !offset ? right : left;
    const char *semicolon = input->details[0] ? "; " : "";
    input_describe(input, "%sKONECT: ids count from 1", semicolon);
    if (offset)
        input_describe(input, ", and the second column's follow the %d of the first", offset);
    return 0;
}
