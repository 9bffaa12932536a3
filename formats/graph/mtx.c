/* Matrix Market files, coordinate and array. */
#include <inttypes.h>

#include "core/base/limits.h"
#include "formats/graph/weights.h"

struct header {
    bool array, pattern, symmetric, skew;
    int64_t rows, columns, count;
};

static int read_banner(struct lines *in, struct header *header, struct error *err) {
    if (lines_need(in, "", "the banner", err) < 0) return -1;
    struct span word[5];
    for (int i = 0; i < 5; i++) span_word(&in->rest, &word[i]);
    header->array = span_is(word[2], "array");
    header->pattern = span_is(word[3], "pattern");
    header->skew = span_is(word[4], "skew-symmetric");
    header->symmetric = span_is(word[4], "symmetric") || header->skew;
    const bool known[5] = {
        span_is(word[0], "%%MatrixMarket"),
        span_is(word[1], "matrix"),
        header->array || span_is(word[2], "coordinate"),
        header->pattern ? !header->array
                        : span_is(word[3], "real") || span_is(word[3], "double") ||
                              span_is(word[3], "integer") || span_is(word[3], "unsigned-integer"),
        header->symmetric || span_is(word[4], "general"),
    };
    for (int i = 0; i < 5; i++)
        if (!known[i])
            return lines_error(in, err,
                               "start with %%MatrixMarket matrix coordinate|array "
                               "real|integer|pattern general|symmetric",
                               "word %d of the banner cannot be '%.*s'", i + 1, SHOWN(word[i]));
    return 0;
}

static int read_sizes(struct lines *in, bool any_shape, struct header *header, struct error *err) {
    if (lines_need(in, "%", "the sizes", err) < 0 ||
        lines_integer(in, "the number of rows", 1, MAX_VERTICES, &header->rows, err) < 0 ||
        lines_integer(in, "the number of columns", 1, MAX_VERTICES, &header->columns, err) < 0)
        return -1;
    const int64_t n = header->rows;
    if (n != header->columns && (header->symmetric || !any_shape))
        return refuse_shape(in, n, header->columns, err);
    if (header->array)
        header->count =
            header->symmetric ? n * (n + (header->skew ? -1 : 1)) / 2 : n * header->columns;
    else if (lines_integer(in, "the number of entries", 0, 2 * (int64_t)MAX_EDGES, &header->count,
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

static int read_value(struct lines *in, const struct header *header, struct place place,
                      const struct graph_request *request, struct entries *entries,
                      struct error *err) {
    struct number value = {{.whole = 1}, false};
    if ((!header->pattern && weight_take(in, request, &value, err) < 0) || lines_end(in, err) < 0)
        return -1;
    if (header->array && number_is_zero(value)) return 0;
    const int32_t u = (int32_t)place.row - 1, v = (int32_t)place.column - 1;
    if (entries_add(entries, u, v, value.value, value.real, err) < 0) return -1;
    if (!header->symmetric || u == v) return 0;
    if (header->skew) {
        value = number_of(-weight_value(value.value, value.real));
        if (weight_admit(in, request, &value, err) < 0) return -1;
    }
    return entries_add(entries, v, u, value.value, value.real, err);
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
    struct place place = {0};
    bool above = false, below = false;
    int64_t count = 0;
    int rc;
    for (; (rc = lines_next_data(in, "%", err)) > 0; count++) {
        if (count == header.count)
            return lines_error(in, err, "correct the sizes",
                               "more than the header's %" PRId64 " entries", header.count);
        if (next_place(in, &header, &place, err) < 0 ||
            read_value(in, &header, place, request, &input->entries, err) < 0)
            return -1;
        above |= place.row < place.column;
        below |= place.row > place.column;
        if (header.symmetric && above && below)
            return lines_error(in, err, "keep one triangle, or call the matrix general",
                               "a symmetric matrix has entries on both sides of its diagonal");
    }
    if (rc < 0 || count == header.count) return rc;
    return lines_error(in, err, "is it truncated?",
                       "the file ends after %" PRId64 " of the header's %" PRId64 " entries", count,
                       header.count);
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
                                        .signature = "%%MatrixMarket",
                                        .read = mtx_read,
                                        .write = mtx_write};
