#include "formats/table/table.h"

#include <string.h>

enum { POINT, COMMA };

static bool has_only(struct span text, const char *bytes) {
    for (; text.at < text.end; text.at++)
        if (!*text.at || !strchr(bytes, *text.at)) return false;
    return true;
}

bool table_is_empty(struct span line) {
    return has_only(line, " \t\r,;|\"");
}

struct cells table_cells(const struct table *table, struct span row) {
    /* Whoever types numbers mixes tabs and spaces. */
    const bool typed = table->separator == '\t' && memchr(row.at, ' ', span_length(row)) &&
                       has_only(row, "0123456789 \t\r.,+-eE");
    return (struct cells){row, (char)(typed ? ' ' : table->separator), false};
}

/* From an opening quote to the closing one; NULL without one. A doubled quote closes nothing. */
static const char *closing_quote(const char *at, const char *end) {
    for (at++; at < end; at++)
        if (*at == '"' && (at + 1 == end || *++at != '"')) return at - (*at != '"');
    return NULL;
}

bool cells_next(struct cells *cells, struct span *cell) {
    const char separator = cells->separator, *at = cells->rest.at, *end = cells->rest.end;
    const bool blanks = separator == ' ';
    while (at < end && is_blank(*at) && (blanks || *at != separator)) at++;
    if (cells->ended || (blanks && (at == end || *at == '#'))) return false;
    const char *quote = at < end && *at == '"' ? closing_quote(at, end) : NULL;
    const char *stop = quote ? quote : at;
    while (stop < end && (blanks ? !is_blank(*stop) : *stop != separator)) stop++;
    cells->ended = stop == end;
    cells->rest.at = stop + !cells->ended;
    while (stop > at && is_blank(stop[-1])) stop--;
    *cell = quote && quote + 1 == stop ? span_trim((struct span){at + 1, quote})
                                       : (struct span){at, stop};
    return true;
}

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

bool cell_number(struct span cell, struct number *number) {
    if (span_number(cell, number)) return true;
    char text[64];
    const size_t length = span_length(cell);
    const char *comma = memchr(cell.at, ',', length);
    if (!comma || length > sizeof text) return false;
    memcpy(text, cell.at, length);
    text[comma - cell.at] = '.';
    return span_number((struct span){text, text + length}, number);
}

bool cell_is_word(struct span cell) {
    struct number unused;
    return cell.at < cell.end && !cell_number(cell, &unused);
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

int table_next(struct lines *in, const struct table *table, struct error *err) {
    int rc;
    while ((rc = lines_next(in, err)) > 0) {
        if (in->line <= table->lines_above) continue;
        const struct span text = span_trim(in->rest);
        if (text.at < text.end ? !table_is_comment(text)
                               : table->separator == '\t' && strchr(in->text, '\t'))
            break;
    }
    return rc;
}

int table_expect_no_rows(struct lines *in, const struct table *table, struct error *err) {
    int rc;
    while ((rc = table_next(in, table, err)) > 0)
        if (!table_is_empty(in->rest))
            return lines_error(in, err, "remove the text above the data, or start it with #",
                               "the data does not start within the first lines");
    return rc;
}

int table_close(const struct lines *in, const struct table *table, const struct notes *notes,
                struct error *err) {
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
    if (table->title_line) note(notes, "%s:%ld: skipped as a title", in->path, table->title_line);
    return 0;
}
