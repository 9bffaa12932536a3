/* Matrix Market files, coordinate and array. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/base/limits.h"
#include "formats/graph/weights.h"

enum { BANNER_BYTES = 256 };

enum field { PATTERN, REAL, COMPLEX, UNSTATED };

struct header {
    enum field field;
    bool array, symmetric, skew;
    int64_t rows, columns, count;
};

/* The standard has two % before it, and Network Repository one. */
static bool take_signature(struct span *text) {
    const char *start = text->at;
    while (text->at < text->end && (*text->at == '%' || is_blank(*text->at))) text->at++;
    if (*start != '%' || !span_starts(*text, "MatrixMarket")) return false;
    text->at += strlen("MatrixMarket");
    return true;
}

static bool has_banner(struct span head) {
    while (head.at < head.end && isspace((unsigned char)*head.at)) head.at++;
    return head.at < head.end && take_signature(&head);
}

/* A loose banner may be left over in a file of another format, which lacks a square's sizes. */
static bool has_signature(struct span head) {
    struct span line, word[4];
    if (span_starts(head, "%%MatrixMarket")) return true;
    if (!has_banner(head)) return false;
    do {
        if (!span_line(&head, &line)) return false;
        for (int i = 0; i < 4; i++) span_word(&line, &word[i]);
    } while (!span_length(word[0]) || *word[0].at == '%');
    return span_equal(word[0], word[1]) && span_length(word[2]) && *word[2].at != '0' &&
           !span_length(word[3]);
}

static enum field field_named(struct span word) {
    if (span_is(word, "pattern")) return PATTERN;
    if (span_is(word, "complex")) return COMPLEX;
    return span_is_listed(word, "real double integer unsigned-integer") ? REAL : UNSTATED;
}

/* Some published files lack the banner, and only their name tells the format. */
static int read_banner(struct lines *in, struct header *header, struct error *err) {
    struct span word[4];
    *header = (struct header){.field = UNSTATED};
    if (lines_peek_whole(in, BANNER_BYTES, &word[0], err) < 0) return -1;
    if (!has_banner(word[0])) return 0;
    if (lines_need(in, "", "the banner", err) < 0) return -1;
    in->rest = span_trim(in->rest);
    take_signature(&in->rest);
    for (int i = 0; i < 4; i++) span_word(&in->rest, &word[i]);
    header->array = span_is(word[1], "array");
    header->field = field_named(word[2]);
    header->skew = span_is(word[3], "skew-symmetric");
    header->symmetric = header->skew || span_is_listed(word[3], "symmetric hermitian");
    const bool known[4] = {
        span_is(word[0], "matrix"),
        header->array || span_is(word[1], "coordinate"),
        header->field == PATTERN ? !header->array : header->field != UNSTATED,
        header->symmetric || span_is(word[3], "general"),
    };
    for (int i = 0; i < 4; i++)
        if (!known[i])
            return lines_error(in, err,
                               "start with %%MatrixMarket matrix coordinate|array "
                               "real|integer|complex|pattern general|symmetric",
                               "word %d of the banner cannot be '%.*s'", i + 2, SHOWN(word[i]));
    return 0;
}

static int read_sizes(struct lines *in, bool any_shape, struct header *header, struct error *err) {
    if (lines_need(in, "%", "the sizes", err) < 0 ||
        size_take(in, "the number of rows", 1, MAX_VERTICES, &header->rows, err) < 0 ||
        size_take(in, "the number of columns", 1, MAX_VERTICES, &header->columns, err) < 0)
        return -1;
    if (!header->array && !span_length(span_trim(in->rest)))
        return lines_error(
            in, err,
            "add it above the entries, or read them with --input-format edgelist --relabel",
            "the line ROWS COLUMNS ENTRIES is missing");
    const int64_t n = header->rows;
    if (n != header->columns && (header->symmetric || !any_shape))
        return refuse_shape(in, n, header->columns, err);
    if (header->array)
        header->count =
            header->symmetric ? n * (n + (header->skew ? -1 : 1)) / 2 : n * header->columns;
    else if (size_take(in, "the number of entries", 0, 2 * (int64_t)MAX_EDGES, &header->count,
                       err) < 0)
        return -1;
    return lines_end(in, err);
}

struct place {
    int64_t row, column; /* from 1 */
};

/* Arrays run down each column, from the diagonal on if they are symmetric. */
static int next_place(struct lines *in, const struct header *header, struct place *place,
                      struct error *err) {
    if (!header->array) {
        if (lines_integer(in, "the row", 1, header->rows, &place->row, err) < 0) return -1;
        return lines_integer(in, "the column", 1, header->columns, &place->column, err);
    }
    if (place->column && place->row++ < header->rows) return 0;
    place->column++;
    place->row = header->symmetric ? place->column + header->skew : 1;
    return 0;
}

/* A complex value has no sign and a skew-symmetric pair has both, so their size is their weight. */
static int take_value(struct lines *in, const struct header *header, bool signs,
                      struct number *value, struct error *err) {
    struct number imaginary;
    *value = (struct number){{.whole = 1}, false};
    if (header->field == PATTERN) return 0;
    if (lines_number(in, "a weight", value, err) < 0) return -1;
    if (header->field == REAL && !header->skew) return lines_end(in, err);
    const double real = weight_value(value->value, value->real);
    if (header->field == COMPLEX) {
        if (lines_number(in, "the imaginary part", &imaginary, err) < 0) return -1;
        *value = number_of(hypot(real, weight_value(imaginary.value, imaginary.real)));
    } else if (header->skew && !signs && real < 0) {
        *value = number_of(-real);
    }
    return lines_end(in, err);
}

static int read_entry(struct lines *in, const struct header *header, struct place place,
                      const struct graph_request *request, struct entries *entries,
                      struct error *err) {
    const bool signs = request->any_matrix && !request->unweighted && header->field == REAL;
    struct number value;
    if (take_value(in, header, signs, &value, err) < 0 ||
        weight_admit(in, request, &value, err) < 0)
        return -1;
    if (header->array && number_is_zero(value)) return 0;
    const int32_t u = (int32_t)place.row - 1, v = (int32_t)place.column - 1;
    if (entries_add(entries, u, v, value.value, value.real, err) < 0) return -1;
    if (!header->symmetric || u == v) return 0;
    if (header->skew && signs) value = number_of(-weight_value(value.value, value.real));
    return entries_add(entries, v, u, value.value, value.real, err);
}

/* Published graphs may list their edges either way round. That is harmless unless a pair is on both
 * sides, where it would count twice. */
static int check_sides(const struct lines *in, const struct entries *entries, struct error *err) {
    size_t pairs = 0;
    struct graph graph;
    for (const struct entry *entry = entries->items; entry < entries->items + entries->count;
         entry++)
        pairs += entry->from < entry->to && weight_value(entry->value, entries->real) > 0;
    if (graph_build(entries, &graph, err) < 0) return -1;
    const bool repeats = graph_pairs(&graph) < pairs;
    graph_free(&graph);
    if (!repeats) return 0;
    return lines_error(
        in, err, "keep one triangle, or call the matrix general",
        "a symmetric matrix has entries on both sides of its diagonal, and a pair twice");
}

static int read_entries(struct lines *in, struct header *header,
                        const struct graph_request *request, struct entries *entries,
                        struct error *err) {
    struct place place = {0};
    bool above = false, below = false, unread = false;
    int64_t count = 0;
    int rc;
    for (; (rc = lines_next_data(in, "%", err)) > 0; count++) {
        if (count == header->count)
            return lines_error(in, err, "correct the sizes",
                               "more than the header's %" PRId64 " entries", header->count);
        if (next_place(in, header, &place, err) < 0) return -1;
        if (header->field == UNSTATED)
            header->field = span_length(span_trim(in->rest)) ? REAL : PATTERN;
        if (read_entry(in, header, place, request, entries, err) < 0) return -1;
        unread |= header->field == PATTERN && span_length(span_trim(in->rest));
        above |= place.row < place.column;
        below |= place.row > place.column;
    }
    if (rc < 0) return -1;
    if (count < header->count)
        return lines_error(in, err, "is it truncated?",
                           "the file ends after %" PRId64 " of the header's %" PRId64 " entries",
                           count, header->count);
    if (unread)
        note(request->notes, "%s: the entries' values are ignored, as the matrix is a pattern",
             in->path);
    return header->symmetric && above && below ? check_sides(in, entries, err) : 0;
}

static int mtx_read(struct lines *in, const struct graph_request *request,
                    struct graph_input *input, struct error *err) {
    struct header header;
    if (read_banner(in, &header, err) < 0 || recorded_read(in, &input->recorded, err) < 0 ||
        read_sizes(in, request->any_matrix, &header, err) < 0)
        return -1;
    input->entries = (struct entries){.rows = (int32_t)header.rows,
                                      .columns = (int32_t)header.columns,
                                      .symmetric = header.symmetric};
    if (header.field == UNSTATED)
        input_describe(input, "mtx: without a banner, read as coordinate and general");
    else if (header.field == COMPLEX || (header.skew && !request->any_matrix))
        input_describe(input, "mtx: the weights are the absolute values");
    return read_entries(in, &header, request, &input->entries, err);
}

static void mtx_write(FILE *out, const struct graph_rows *rows) {
    fprintf(out, "%%%%MatrixMarket matrix coordinate %s symmetric\n",
            rows->real ? "real" : "integer");
    recorded_write(out, '%', rows->recorded, rows->context);
    fprintf(out, "%d %d %zu\n", rows->n, rows->n, row_totals(rows).pairs);
    for (int32_t v = 0; v < rows->n && !ferror(out); v++) {
        const struct graph_row row = rows->row(rows->context, v);
        for (size_t i = 0; i < row.count && row.to[i] < v; i++) {
            put_integer(out, 0, v + 1);
            put_integer(out, ' ', row.to[i] + 1);
            put_weight(out, ' ', row.weight[i], rows->real);
            fputc('\n', out);
        }
    }
}

const struct graph_format mtx_format = {.name = "mtx",
                                        .suffix = ".mtx",
                                        .has_signature = has_signature,
                                        .read = mtx_read,
                                        .has_comments = true,
                                        .write = mtx_write};
