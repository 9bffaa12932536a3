#include "formats/table/table.h"

#include <string.h>

enum { POINT, COMMA };

size_t table_filled(const struct table *table, struct span row) {
    struct cells cells = table_cells(table, row);
    struct span cell;
    size_t filled = 0;
    for (size_t count = 1; cells_next(&cells, &cell); count++)
        if (cell.at < cell.end) filled = count;
    return filled;
}

struct span table_cell(const struct table *table, struct span row, size_t column) {
    struct cells cells = table_cells(table, row);
    struct span cell;
    while (cells_next(&cells, &cell))
        if (column-- == 0) return cell;
    return (struct span){row.end, row.end};
}

static void note_mark(struct table *table, struct span cell, long line) {
    const char *mark = cell.at;
    while (mark < cell.end && *mark != '.' && *mark != ',') mark++;
    if (mark == cell.end) return;
    const int kind = *mark == ',' ? COMMA : POINT;
    if (!table->mark_line[kind]) table->mark_line[kind] = line;
    const bool like_thousands = cell.end - mark == 4 && mark > cell.at && mark - cell.at <= 3 &&
                                *cell.at != '0' && is_digit(mark[2]);
    table->mark_is_decimal[kind] |= !like_thousands;
}

int table_number(const struct lines *in, struct table *table, struct span cell,
                 struct number *number, struct error *err) {
    number->real = false;
    if (span_integer(cell, &number->value.whole)) return 0;
    if (cell.at == cell.end)
        return lines_error(in, err, "write 0 for no traffic", "the weight is empty");
    if (!cell_number(cell, number))
        return lines_error(in, err, "write plain numbers, without units or thousands separators",
                           "'%.*s' is not a number", SHOWN(cell));
    note_mark(table, cell, in->line);
    return 0;
}

static int join_open_row(struct lines *in, struct error *err) {
    const long first = in->line;
    while (row_is_open(in->rest)) {
        const int rc = in->line - first < MAX_ROW_LINES ? lines_join(in, err) : 0;
        if (rc < 0) return -1;
        if (rc == 0)
            return error_at(err, in->path, first, "close it, or remove it",
                            "a quote is not closed within %d lines", MAX_ROW_LINES);
    }
    return 1;
}

int table_next(struct lines *in, const struct table *table, struct error *err) {
    int rc;
    while ((rc = lines_next(in, err)) > 0) {
        if (in->line <= table->lines_above) continue;
        const struct span text = span_trim(in->rest);
        if (text.at < text.end ? !row_is_comment(text)
                               : table->separator == '\t' && strchr(in->text, '\t'))
            return memchr(text.at, '"', span_length(text)) ? join_open_row(in, err) : 1;
    }
    return rc;
}

int table_expect_no_rows(struct lines *in, const struct table *table, struct error *err) {
    int rc;
    while ((rc = table_next(in, table, err)) > 0)
        if (!row_is_empty(in->rest))
            return lines_error(in, err, "remove the text above the data, or start it with #",
                               "the data does not start within the first lines");
    return rc;
}

int table_close(const struct lines *in, const struct table *table, struct error *err) {
    const char *hint = "save the numbers without thousands separators, or with four decimals";
    const int unusual = table->separator == ';' ? POINT : COMMA;
    const long *line = table->mark_line;
    if (table->unclear_line)
        return error_at(err, in->path, table->unclear_line,
                        "write a name in its first cell if it holds labels, else 0",
                        "the row could hold the columns' ids or traffic");
    if (line[POINT] && line[COMMA])
        return error_at(err, in->path, line[COMMA], hint,
                        "a number holds a comma, but one on line %ld holds a point", line[POINT]);
    if (line[unusual] && !table->mark_is_decimal[unusual])
        return error_at(err, in->path, line[unusual], hint,
                        "the %s in a number could mark decimals or thousands",
                        unusual == COMMA ? "comma" : "point");
    if (table->title_line)
        note(table->request->notes, "%s:%ld: skipped as a title", in->path, table->title_line);
    return 0;
}
