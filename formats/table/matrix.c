/* Dense matrices as text, with or without labels on their rows and columns. */
#include "core/base/limits.h"
#include "core/base/memory.h"
#include "formats/graph/weights.h"
#include "formats/table/axes.h"
#include "formats/table/table.h"

/* A smaller table with a spare row or column is likelier an edge list than a numbered matrix. */
enum { MIN_NUMBERED = 4 };

struct reader {
    const struct graph_request *request;
    struct table table;
    struct entries *entries;
    bool indexed; /* the first column is known to hold labels */
    struct axis rows, columns;
    struct counter top, left; /* the first row and column of numbers, which may be labels too */
    /* Rows of empty cells are either zeros or padding: only the shape tells. */
    int32_t empty_rows;
    int32_t *position; /* of each other row among all */
    size_t position_room;
    bool has_empty_cells, uses_last_column;
};

static int read_header(struct reader *reader, struct error *err) {
    const struct table *table = &reader->table;
    reader->indexed = table_holds_text(table, 0) && table->width > 1;
    if (!table->header.at) return 0;
    const size_t names = table_filled(table, table->header);
    const bool numbered = cell_kind(table_cell(table, table->header, names - 1)) == NUMBER &&
                          cell_kind(table_cell(table, table->header, 1)) != WORD;
    reader->indexed |= table_has_index(table) || numbered;
    struct cells cells = table_cells(table, table->header);
    struct span cell;
    const bool corner = reader->indexed && names >= table_filled(table, table->first);
    for (size_t i = 0; i < names && cells_next(&cells, &cell); i++)
        if ((i || !corner) && axis_add(&reader->columns, cell, err) < 0) return -1;
    return 0;
}

/* Most cells of a large matrix are a bare 0. Passes over at most `most` of them. */
static int32_t skip_zeros(struct cells *cells, int64_t most) {
    const char *at = cells->rest.at;
    int32_t count = 0;
    for (; count < most && cells->rest.end - at > 2 && at[0] == '0' && at[1] == cells->separator;
         count++)
        at += 2;
    cells->rest.at = at;
    return count;
}

/* Returns how many cells there are, or -1. */
static int64_t read_cells(struct reader *reader, const struct lines *in, struct cells cells,
                          struct error *err) {
    const int32_t row = reader->entries->rows;
    const int64_t last = (int64_t)reader->table.width - reader->indexed - 1;
    struct span cell;
    int32_t column = 0;
    for (; cells_next(&cells, &cell); column += 1 + skip_zeros(&cells, last - column - 1)) {
        struct number value = {0};
        if (cell.at == cell.end)
            reader->has_empty_cells |= column < last;
        else if (column > last)
            return lines_error(in, err, "give every row the same number of cells",
                               "the row has more than the first row's %zu cells",
                               reader->table.width);
        else if (table_number(in, &reader->table, cell, &value, err) < 0)
            return -1;
        reader->uses_last_column |= column == last && cell.at < cell.end;
        if (row == 0 && cell.at < cell.end) counter_see(&reader->top, column, value);
        if (column == 0) counter_see(&reader->left, row, value);
        if (number_is_zero(value)) continue;
        if (weight_admit(in, reader->request, &value, err) < 0 ||
            entries_add(reader->entries, row, column, value.value, value.real, err) < 0)
            return -1;
    }
    return column;
}

static int read_row(struct reader *reader, const struct lines *in, struct error *err) {
    const struct table *table = &reader->table;
    const int32_t row = reader->entries->rows;
    if (row + reader->empty_rows >= MAX_VERTICES)
        return lines_error(in, err, "is it the right file?", "more than %d rows", MAX_VERTICES);
    if (row_is_empty(in->rest)) {
        reader->empty_rows++;
        return 0;
    }
    if (!reader->request->any_matrix && !(reader->indexed && table->header.at) &&
        (size_t)row > table->width)
        return lines_error(
            in, err,
            "for an edge list, add a header that names the ends, or give --columns FROM,TO",
            "the table has more rows than its %zu columns, and none of those is known to be an end "
            "of an edge",
            table->width - reader->indexed);
    if (!array_reserve(&reader->position, &reader->position_room, (size_t)row + 1, sizeof row))
        return error_memory(err);
    reader->position[row] = row + reader->empty_rows;
    struct cells cells = table_cells(table, in->rest);
    struct span label;
    if (reader->indexed && cells_next(&cells, &label) && axis_add(&reader->rows, label, err) < 0)
        return -1;
    const int64_t count = read_cells(reader, in, cells, err);
    if (count < 0) return -1;
    if ((size_t)count + reader->indexed < table->width)
        return lines_error(in, err, "is the file truncated? Every row needs all its cells",
                           "the row has %zu cells, but the first has %zu",
                           (size_t)count + reader->indexed, table->width);
    reader->entries->rows = row + 1;
    return 0;
}

static void drop_numbering(struct entries *entries, bool top, bool left) {
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        const struct entry entry = entries->items[i];
        if (entry.from >= top && entry.to >= left)
            entries->items[kept++] = (struct entry){entry.from - top, entry.to - left, entry.value};
    }
    entries->count = kept;
    entries->rows -= top;
    entries->columns -= left;
}

static void restore_empty_rows(const struct reader *reader, struct entries *entries) {
    for (size_t i = 0; i < entries->count; i++)
        entries->items[i].from = reader->position[entries->items[i].from];
    entries->rows += reader->empty_rows;
}

/* Decides by the shape what the cells alone leave open. */
static void settle_shape(const struct reader *reader, const char *path, struct entries *entries) {
    const bool header = reader->columns.count > 0, any = reader->request->any_matrix;
    entries->columns = (int32_t)reader->table.width - reader->indexed;
    const bool all_rows_fit = entries->rows + reader->empty_rows == entries->columns;
    if (!reader->indexed && reader->has_empty_cells && (any || all_rows_fit))
        restore_empty_rows(reader, entries);
    const int32_t meant = header ? reader->columns.count : entries->rows;
    if (!reader->uses_last_column && entries->columns == meant + 1) entries->columns--;
    const int32_t spare_rows = entries->rows - entries->columns;
    const bool top = !header && !reader->indexed && counter_counts(reader->top, entries->columns);
    const bool left = !reader->indexed && counter_counts(reader->left, entries->rows);
    if (spare_rows == 1 && top && entries->columns >= MIN_NUMBERED)
        drop_numbering(entries, true, false);
    else if (spare_rows == -1 && left && entries->rows >= (header ? 2 : MIN_NUMBERED))
        drop_numbering(entries, false, true);
    else if ((top && entries->columns >= MIN_NUMBERED) || (left && entries->rows >= MIN_NUMBERED))
        note(reader->request->notes,
             "%s: the first %s counts up like labels but was read as data; "
             "a header with an empty first cell marks labels",
             path, top ? "row" : "column");
}

static int matrix_read(struct lines *in, const struct graph_request *request,
                       struct graph_input *input, struct error *err) {
    struct entries *entries = &input->entries;
    struct reader reader = {.request = request, .entries = entries};
    if (table_open(in, request, &reader.table, err) < 0) return -1;
    if (!reader.table.first.at) return table_expect_no_rows(in, &reader.table, err);
    int rc = read_header(&reader, err);
    while (rc == 0 && (rc = table_next(in, &reader.table, err)) > 0)
        rc = read_row(&reader, in, err);
    if (rc == 0) rc = table_close(in, &reader.table, err);
    if (rc == 0) {
        settle_shape(&reader, in->path, entries);
        rc = axes_apply(&reader.rows, &reader.columns, in->path, request, input, err);
    }
    if (rc == 0 && entries->rows != entries->columns && !request->any_matrix)
        rc = lines_error(
            in, err, "is it a truncated matrix? If it lists edges, give --columns FROM,TO",
            "the table has %d rows, %d columns, and no header that names an edge's ends",
            entries->rows, entries->columns);
    names_free(&reader.rows.labels);
    names_free(&reader.columns.labels);
    free(reader.position);
    return rc;
}

static void matrix_write(FILE *out, const struct graph_rows *rows) {
    recorded_write(out, '#', rows->recorded, rows->context);
    for (int32_t v = 0; v < rows->n && !ferror(out); v++) {
        const struct graph_row row = rows->row(rows->context, v);
        size_t i = 0;
        while (i < row.count && row.to[i] < v) i++;
        for (int32_t u = 0; u < rows->n; u++) {
            if (i < row.count && row.to[i] == u)
                put_weight(out, ' ', row.weight[i++], rows->real);
            else
                put_integer(out, u ? ' ' : 0, 0);
        }
        fputc('\n', out);
    }
}

const struct graph_format matrix_format = {.name = "matrix",
                                           .suffix = ".mat",
                                           .resembles = table_resembles_matrix,
                                           .read = matrix_read,
                                           .has_comments = true,
                                           .write = matrix_write};
