/* Edge lists: a row for each entry, FROM TO and perhaps a weight. */
#include <string.h>

#include "formats/graph/weights.h"
#include "formats/table/columns.h"
#include "formats/table/ids.h"
#include "formats/table/konect.h"

struct reader {
    struct table table;
    struct columns columns;
    struct ids ids;
    bool met_attribute;
};

static int read_weight(struct reader *reader, const struct lines *in, struct span cell,
                       struct number *weight, struct error *err) {
    const char *attribute = reader->columns.attribute;
    if (attribute && !(cell_is_dictionary(cell) && cell.end[-1] == '}'))
        return lines_error(in, err, "is the file truncated? Write {} for no attributes",
                           "'%.*s' is no dictionary", SHOWN(cell));
    if (attribute && !cell_lookup(cell, attribute, &cell)) return 0;
    reader->met_attribute = true;
    if (table_number(in, &reader->table, cell, weight, err) == 0)
        return weight_admit(in, reader->table.request, weight, err);
    const size_t used = strlen(err->hint);
    snprintf(err->hint + used, sizeof err->hint - used, "; --weight names another column, or none");
    return -1;
}

static int read_edge(struct reader *reader, const struct lines *in, struct entries *entries,
                     struct error *err) {
    const struct columns *columns = &reader->columns;
    struct cells cells = table_cells(&reader->table, in->rest);
    struct span cell, from = {0}, to = {0}, value = {0};
    size_t count = 0, filled = 0;
    for (; cells_next(&cells, &cell); count++) {
        if (cell.at < cell.end) filled = count + 1;
        if (count == columns->from) from = cell;
        if (count == columns->to) to = cell;
        if (count == columns->weight) value = cell;
    }
    if (filled == 0) return 0;
    if (count < columns->needed || filled > columns->allowed)
        return lines_error(
            in, err, "give every row one edge and the same columns, and a header a name for each",
            "the line has %zu fields where %zu are expected", filled,
            count < columns->needed ? columns->needed : columns->allowed);
    int32_t u, v;
    if (ids_take(&reader->ids, in, from, &u, err) < 0 ||
        ids_take(&reader->ids, in, to, &v, err) < 0)
        return -1;
    struct number weight = {{.whole = 1}, false};
    if (value.at && read_weight(reader, in, value, &weight, err) < 0) return -1;
    return entries_add(entries, u, v, weight.value, weight.real, err);
}

/* A first edge with a mistyped id must not pass for a header. */
static int check_header(const struct table *table, const char *path, struct error *err) {
    if (!table->header.at || table_filled(table, table->header) != table->width) return 0;
    if (table_has_index(table) || cell_kind(table_cell(table, table->header, 1)) != NUMBER)
        return 0;
    return error_at(err, path, table->lines_above, "correct the line, or start it with #",
                    "the line is neither an edge nor a header");
}

/* Nor can a header of unknown names be told from an edge between names, except that these two never
 * come again. They are the first two labels. */
static void warn_of_header(const struct reader *reader, const char *path,
                           const struct entries *entries) {
    const struct names *labels = &reader->ids.labels;
    if (!reader->ids.named || reader->table.header.at || reader->columns.weight != NO_COLUMN ||
        (size_t)labels->count >= 2 * entries->count || entries->items[0].to != 1)
        return;
    for (size_t i = 1; i < entries->count; i++)
        if (entries->items[i].from < 2 || entries->items[i].to < 2) return;
    note(reader->table.request->notes,
         "%s: the first row is an edge on its own; if it is a header, give --columns '%s,%s'", path,
         labels->text[0], labels->text[1]);
}

/* Hashtags in the second column show that rows with one in the first were lost. */
static void warn_of_comments(const struct reader *reader, const char *path) {
    const struct names *labels = &reader->ids.labels;
    for (int32_t i = 0; i < labels->count && reader->columns.from == 0; i++) {
        if (labels->text[i][0] != '#') continue;
        note(reader->table.request->notes,
             "%s: '%.40s' is a name, but rows that start with # are comments unless in quotes",
             path, labels->text[i]);
        return;
    }
}

/* Whether the first cells of the entries' rows count up from 0 or 1, as an index column does. */
static bool rows_count_up(const struct entries *entries) {
    for (size_t i = 0; i < entries->count; i++)
        if ((size_t)(entries->items[i].from - entries->items[0].from) != i) return false;
    return entries->items[0].from <= 1;
}

/* Numbers that pandas and spreadsheets write as labels are valid edges too. */
static void warn_of_labels(const struct reader *reader, const char *path,
                           const struct entries *entries) {
    const struct table *table = &reader->table;
    if (table->header.at || table->request->columns || entries->count < 2) return;
    const struct entry *first = entries->items;
    if (table->separator == ',' && first->from == 0 && first->to == 1 &&
        weight_value(first->value, entries->real) == 2)
        note(table->request->notes,
             "%s: the first row is an edge from 0 to 1 of weight 2; if it is pandas' header, "
             "remove it",
             path);
    else if (!table->request->format && table->width == 4 && !table_holds_text(table, 3) &&
             entries->count == 3 && rows_count_up(entries))
        note(table->request->notes,
             "%s: read as edges; if it is a matrix with an index column, give it a header row",
             path);
}

/* SNAP's temporal graphs have a third column of Unix times, and no header to say so. */
static void warn_of_times(const struct reader *reader, const char *path,
                          const struct entries *entries) {
    const int64_t earliest = 600000000, latest = 2100000000; /* 1989 and 2036 */
    if (reader->table.header.at || reader->table.request->weight || entries->real) return;
    bool differ = false;
    for (size_t i = 0; i < entries->count; i++) {
        const int64_t weight = entries->items[i].value.whole;
        if (weight < earliest || weight > latest) return;
        differ |= weight != entries->items[0].value.whole;
    }
    if (differ)
        note(reader->table.request->notes,
             "%s: column %zu is the weight, but looks like dates; if "
             "it holds those, give --weight none",
             path, reader->columns.weight + 1);
}

static int read_edges(struct reader *reader, struct lines *in, struct entries *entries,
                      struct error *err) {
    const char *attribute = reader->columns.attribute;
    int rc;
    while ((rc = table_next(in, &reader->table, err)) > 0)
        if (read_edge(reader, in, entries, err) < 0) return -1;
    if (rc < 0 || table_close(in, &reader->table, err) < 0) return -1;
    if (attribute && attribute == reader->table.request->weight && !reader->met_attribute)
        return error_at(err, in->path, 0, "give --weight the name of an attribute, or none",
                        "no edge has the attribute '%s'", attribute);
    if (columns_confirm(&reader->table, &reader->columns, entries, reader->ids.labels.count,
                        in->path, err) < 0)
        return -1;
    warn_of_header(reader, in->path, entries);
    warn_of_comments(reader, in->path);
    warn_of_labels(reader, in->path, entries);
    warn_of_times(reader, in->path, entries);
    return 0;
}

static int edgelist_read(struct lines *in, const struct graph_request *request,
                         struct graph_input *input, struct error *err) {
    struct reader reader = {.ids = ids_for(request)};
    const struct table *table = &reader.table;
    struct columns *columns = &reader.columns;
    struct konect konect;
    if (konect_open(in, &konect, err) < 0 || table_open(in, request, &reader.table, err) < 0)
        return -1;
    if (!table->first.at) return table_expect_no_rows(in, table, err);
    if (check_header(table, in->path, err) < 0 || columns_choose(table, in->path, columns, err) < 0)
        return -1;
    if (columns->to < SAMPLED_COLUMNS && columns->from < SAMPLED_COLUMNS)
        reader.ids.named = table->words[columns->from] + table->words[columns->to] > 0;
    konect_apply(&konect, request, columns, &reader.ids);
    columns_describe(table, columns, input);
    int rc = read_edges(&reader, in, &input->entries, err);
    if (rc == 0 && konect_counts_from_1(&konect, &reader.ids))
        rc = konect_finish(&konect, request, in->path, input, err);
    else if (rc == 0)
        rc = ids_finish(&reader.ids, in->path, input, err);
    names_free(&reader.ids.labels);
    return rc;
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
                                             .resembles = table_resembles_edges,
                                             .read = edgelist_read,
                                             .has_comments = true,
                                             .write = edgelist_write};
