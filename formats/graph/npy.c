#include "formats/graph/npy.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/limits.h"
#include "formats/array/npy.h"
#include "formats/graph/weights.h"
#include "formats/table/columns.h"
#include "formats/table/ids.h"

enum { BLOCK_ITEMS = 1 << 14 };

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int blame_item(const struct npy *array, int64_t row, int64_t column, struct error *err) {
    const size_t used = strlen(err->message);
    if (err->file[0])
        snprintf(err->message + used, sizeof err->message - used,
                 " at [%" PRId64 ", %" PRId64 "] of %" PRId64 " rows, %" PRId64 " columns", row,
                 column, array->shape[0], array->records ? array->field_count : array->shape[1]);
    return -1;
}

static int read_matrix(struct lines *in, const struct npy *array,
                       const struct graph_request *request, struct entries *entries,
                       struct error *err) {
    const int64_t rows = array->shape[0], columns = array->shape[1];
    if (rows > MAX_VERTICES || columns > MAX_VERTICES)
        return lines_error(in, err, PAST_LIMITS_HINT, "the shape is past the limit of %d",
                           MAX_VERTICES);
    if (rows != columns && !request->any_matrix)
        return lines_error(in, err,
                           "if it lists edges with further values, give --columns FROM,TO; only "
                           "partition --method kmeans takes any shape",
                           "the array is neither square nor an edge_index: %" PRId64
                           " rows, %" PRId64 " columns",
                           rows, columns);
    if (request->weight)
        return lines_error(in, err, "leave out --weight", "a matrix has no columns to choose from");
    entries->rows = (int32_t)rows;
    entries->columns = (int32_t)columns;
    struct span bytes;
    for (int64_t index = 0; index < array->count;) {
        if (npy_take(in, array, least(array->count - index, BLOCK_ITEMS), &bytes, err) < 0)
            return -1;
        for (; bytes.at < bytes.end; bytes.at += array->item_bytes, index++) {
            struct number value = npy_number(array->fields, bytes.at);
            if (number_is_zero(value)) continue;
            const int64_t row = array->by_column ? index % rows : index / columns;
            const int64_t column = array->by_column ? index / rows : index % columns;
            if (weight_admit(in, request, &value, err) < 0)
                return blame_item(array, row, column, err);
            if (entries_add(entries, (int32_t)row, (int32_t)column, value.value, value.real, err) <
                0)
                return -1;
        }
    }
    return 0;
}

/* An array as an edge list, whose columns are the records' fields or lie along the short axis. */
struct edge_array {
    const struct npy *array;
    int64_t edges, width;
    bool transposed;  /* as an edge_index of 2 x E is */
    bool interleaved; /* the values of one edge lie together */
    struct columns columns;
    struct ids ids;
};

/* The columns get their roles as a table's do, here from a header and a row that stand in for one.
 */
static int choose_columns(struct edge_array *list, const char *path, struct graph_input *input,
                          struct error *err) {
    char names[NPY_MAX_FIELDS * NPY_NAME_BYTES + 1], zeros[2 * NPY_MAX_FIELDS + 1];
    char *name = names, *zero = zeros;
    for (int i = 0; i < list->width; i++) {
        name += sprintf(name, "%s|", list->array->fields[i].name);
        zero = stpcpy(zero, "0|");
    }
    struct table table = {list->ids.request, '|', .first = {zeros, zero - 1},
                          .width = (size_t)list->width};
    if (list->array->records) table.header = (struct span){names, name - 1};
    if (columns_choose(&table, path, &list->columns, err) < 0) return -1;
    const struct columns *chosen = &list->columns;
    if (chosen->needed > table.width)
        return error_at(err, path, 0, "name the fields source and target",
                        "the fields hold no two ends");
    columns_describe(&table, chosen, input);
    return 0;
}

/* Of the edge-th among the `count` edges at `items`. */
static struct number value_at(const struct edge_array *list, const char *items, int64_t count,
                              int64_t edge, size_t column) {
    const struct npy *array = list->array;
    if (array->records) return npy_number(&array->fields[column], items + edge * array->item_bytes);
    const size_t index = list->interleaved ? edge * list->width + column : column * count + edge;
    return npy_number(array->fields, items + index * array->item_bytes);
}

static int blame_edge(const struct edge_array *list, int64_t edge, size_t column,
                      struct error *err) {
    return list->transposed ? blame_item(list->array, (int64_t)column, edge, err)
                            : blame_item(list->array, edge, (int64_t)column, err);
}

static int read_block(struct lines *in, struct edge_array *list, int64_t first, int64_t count,
                      struct entries *entries, struct error *err) {
    const size_t ends[] = {list->columns.from, list->columns.to}, weights = list->columns.weight;
    const int64_t items = list->array->records ? count : count * list->width;
    struct span bytes;
    if (npy_take(in, list->array, items, &bytes, err) < 0) return -1;
    for (int64_t edge = 0; edge < count; edge++) {
        int32_t end[2];
        for (int i = 0; i < 2; i++) {
            const struct number id = value_at(list, bytes.at, count, edge, ends[i]);
            if (ids_take_number(&list->ids, in, id, &end[i], err) < 0)
                return blame_edge(list, first + edge, ends[i], err);
        }
        struct number weight = {{.whole = 1}, false};
        if (weights != NO_COLUMN) weight = value_at(list, bytes.at, count, edge, weights);
        if (weight_admit(in, list->ids.request, &weight, err) < 0)
            return blame_edge(list, first + edge, weights, err);
        if (entries_add(entries, end[0], end[1], weight.value, weight.real, err) < 0) return -1;
    }
    return 0;
}

static int read_edges(struct lines *in, const struct npy *array,
                      const struct graph_request *request, struct graph_input *input,
                      struct error *err) {
    const int64_t rows = array->shape[0],
                  columns = array->records ? array->field_count : array->shape[1];
    const bool transposed = !array->records && (rows == 2 || (rows > 2 && rows < columns));
    struct edge_array list = {array,
                              .edges = transposed ? columns : rows,
                              .width = transposed ? rows : columns,
                              .transposed = transposed,
                              .interleaved = array->records || transposed == array->by_column,
                              .ids = ids_for(request)};
    list.ids.may_be_labels = false;
    if (list.edges > 2 * (int64_t)MAX_EDGES)
        return lines_error(in, err, PAST_LIMITS_HINT, "%" PRId64 " edges are past the limit of %d",
                           list.edges, 2 * MAX_EDGES);
    if (list.width < 2 || list.width > NPY_MAX_FIELDS)
        return lines_error(in, err, "save an edge_index of 2 x E or E x 2",
                           "a list of edges cannot have %" PRId64 " columns", list.width);
    int rc = choose_columns(&list, in->path, input, err);
    const int64_t step = list.interleaved ? BLOCK_ITEMS : list.edges;
    for (int64_t first = 0; first < list.edges && rc == 0; first += step)
        rc = read_block(in, &list, first, least(step, list.edges - first), &input->entries, err);
    if (rc == 0) rc = ids_finish(&list.ids, in->path, input, err);
    if (rc == 0 && !input->details[0])
        input_describe(input, "array: an edge_index of %" PRId64 " edges", list.edges);
    names_free(&list.ids.labels);
    return rc;
}

static bool lists_edges(const struct npy *array, const struct graph_request *request,
                        const char *path) {
    const int64_t rows = array->shape[0], columns = array->shape[1];
    const bool integers = strchr("iu", array->fields[0].kind);
    if (array->records || request->columns) return true;
    if (rows != 2 && columns != 2) return false;
    /* For k-means, rows of two numbers may be points in a plane. */
    if (rows != columns && (!request->any_matrix || (integers && rows == 2))) return true;
    if (integers)
        note(request->notes,
             "%s: read as a matrix of %" PRId64 " rows and 2 columns; for an "
             "edge_index, give --columns 1,2",
             path, rows);
    return false;
}

static int npy_read(struct lines *in, const struct graph_request *request,
                    struct graph_input *input, struct error *err) {
    struct npy array;
    if (npy_open(in, &array, err) < 0 || npy_expect_numbers(in, &array, err) < 0) return -1;
    if (array.axes != (array.records ? 1 : 2))
        return lines_error(
            in, err,
            "save a square matrix or an edge_index; an array of parts goes to 'eval --parts'",
            "the array is not two-dimensional, and so no graph");
    const int rc = lists_edges(&array, request, in->path)
                       ? read_edges(in, &array, request, input, err)
                       : read_matrix(in, &array, request, &input->entries, err);
    return rc < 0 ? -1 : npy_end(in, err);
}

const struct graph_format npy_format = {.name = "npy",
                                        .suffix = ".npy",
                                        .signature = NPY_SIGNATURE,
                                        .has_columns = true,
                                        .read = npy_read};
