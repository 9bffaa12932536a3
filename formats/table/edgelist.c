/* Edge lists: a row for each entry, FROM TO and perhaps a weight. */
#include "formats/graph/weights.h"
#include "formats/table/columns.h"
#include "formats/table/ids.h"

enum { MAX_UNNAMED_COLUMNS = 32 };

struct reader {
    struct table table;
    struct columns columns;
    struct ids ids;
};

static int read_edge(struct reader *reader, const struct lines *in, struct entries *entries,
                     struct error *err) {
    const struct columns *columns = &reader->columns;
    struct cells cells = table_cells(&reader->table, in->rest);
    struct span cell, from = {0}, to = {0}, value = {0};
    size_t filled = 0;
    for (size_t i = 0; cells_next(&cells, &cell); i++) {
        if (cell.at < cell.end) filled = i + 1;
        if (i == columns->from) from = cell;
        if (i == columns->to) to = cell;
        if (i == columns->weight) value = cell;
    }
    if (filled == 0) return 0;
    if (filled < columns->needed || filled > columns->allowed)
        return lines_error(in, err, "write FROM TO on every line, or FROM TO WEIGHT on every line",
                           "the line has %zu fields where %zu are expected", filled,
                           filled < columns->needed ? columns->needed : columns->allowed);
    int32_t u, v;
    if (ids_take(&reader->ids, in, from, &u, err) < 0 ||
        ids_take(&reader->ids, in, to, &v, err) < 0)
        return -1;
    struct number weight = {{.whole = 1}, false};
    if (value.at && (table_number(in, &reader->table, value, &weight, err) < 0 ||
                     weight_admit(in, reader->ids.request, &weight, err) < 0))
        return -1;
    return entries_add(entries, u, v, weight.value, weight.real, err);
}

/* A first edge with a mistyped id must not pass for a header. */
static int check_header(const struct table *table, const char *path, struct error *err) {
    if (!table->header.at || table_filled(table, table->header) != table->width) return 0;
    const struct span second = table_cell(table, table->header, 1);
    if (cell_is_word(second) || second.at == second.end) return 0;
    return error_at(err, path, table->lines_above, "correct the line, or start it with #",
                    "the line is neither an edge nor a header");
}

static int edgelist_read(struct lines *in, const struct graph_request *request,
                         struct graph_input *input, struct error *err) {
    struct reader reader = {.ids.request = request};
    const struct table *table = &reader.table;
    if (table_open(in, &reader.table, err) < 0) return -1;
    if (!table->first.at) return table_expect_no_rows(in, table, err);
    if (check_header(table, in->path, err) < 0 ||
        columns_choose(table, in->path, request->weight, &reader.columns, err) < 0)
        return -1;
    int rc;
    while ((rc = table_next(in, table, err)) > 0)
        if ((rc = read_edge(&reader, in, &input->entries, err)) < 0) break;
    if (rc == 0) rc = table_close(in, table, request->notes, err);
    if (rc == 0) rc = ids_finish(&reader.ids, in->path, input, err);
    names_free(&reader.ids.labels);
    return rc;
}

/* A header of unknown names may stand above further columns, unless it looks like a matrix's. */
static bool has_further_columns(const struct table *table) {
    if (!table->header.at || table->width > MAX_UNNAMED_COLUMNS) return false;
    if (table->named_rows != cell_is_word(table_cell(table, table->first, 1))) return false;
    const size_t numbers =
        table->width - cell_is_word(table_cell(table, table->first, table->width - 1));
    const struct span last =
        table_cell(table, table->header, table_filled(table, table->header) - 1);
    return table->rows > numbers || (table->rows < numbers && !is_digit(last.end[-1]));
}

static enum likeness edgelist_resembles(struct span head, const struct graph_request *request) {
    (void)request;
    const struct table table = table_shape(head);
    const bool square = table.width > 3 && table.rows == table.width;
    if (columns_name_ends(&table, table.first.at ? columns_names(&table) : table.header) &&
        (table.header.at || !square))
        return CERTAIN;
    if (!table.first.at) return UNLIKE;
    if (table.header.at && !span_length(table_cell(&table, table.header, 0)) &&
        table.rows < table.width)
        return UNLIKE;
    const size_t filled = table_filled(&table, table.first);
    const bool narrow = table.width <= 3 || (filled <= 3 && table.rows > table.width);
    if (table.width < 2 || !(narrow || has_further_columns(&table))) return UNLIKE;
    return table.ragged ? FAINT : POSSIBLE;
}

static void edgelist_write(FILE *out, const struct graph_rows *rows) {
    recorded_write(out, '#', rows->recorded, rows->context);
    fputs("# from to weight\n", out);
    for (int32_t v = 0; v < rows->n && !ferror(out); v++) {
        const struct graph_row row = rows->row(rows->context, v);
        if (row.count == 0) fprintf(out, "%d %d 0\n", v, v);
        for (size_t i = 0; i < row.count; i++) {
            if (row.to[i] < v) continue;
            put_integer(out, 0, v);
            put_integer(out, ' ', row.to[i]);
            put_weight(out, ' ', row.weight[i], rows->real);
            fputc('\n', out);
        }
    }
}

const struct graph_format edgelist_format = {.name = "edgelist",
                                             .suffix = ".edges",
                                             .has_columns = true,
                                             .resembles = edgelist_resembles,
                                             .read = edgelist_read,
                                             .write = edgelist_write};
