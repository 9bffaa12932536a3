#include "formats/table/columns.h"

#include <ctype.h>
#include <string.h>

static const char *const from_names[] = {"from", "src", "source", "sender", "origin", "row", NULL};
static const char *const to_names[] = {"to",       "dst",  "dest", "destination", "target", "tgt",
                                       "receiver", "recv", "col",  "column",      NULL};
static const char *const weight_names[] = {"bytes", "weight", NULL};

/* "src" matches "Src", "src rank" and "SrcNId", but neither "src_0" nor "src_host". */
static bool matches(struct span cell, const char *name) {
    static const char *const endings[] = {"", "rank", "id", "nid", "node", "nodeid", "sent"};
    if (!span_starts(cell, name)) return false;
    cell.at += strlen(name);
    while (cell.at < cell.end && !isalnum((unsigned char)*cell.at)) cell.at++;
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (span_is(cell, endings[i])) return true;
    return false;
}

static size_t find(const struct table *table, struct span row, const char *const *names) {
    if (!row.at) return NO_COLUMN;
    struct cells cells = table_cells(table, row);
    struct span cell;
    for (size_t column = 0; cells_next(&cells, &cell); column++)
        for (const char *const *name = names; *name; name++)
            if (matches(cell, *name)) return column;
    return NO_COLUMN;
}

bool columns_name_ends(const struct table *table, struct span row) {
    return find(table, row, from_names) != NO_COLUMN && find(table, row, to_names) != NO_COLUMN;
}

struct span columns_names(const struct table *table) {
    const struct span row = table->header.at ? table->header : table->comment;
    const bool separated = table->header.at && table->separator != ' ';
    return row.at && (separated || table_filled(table, row) == table->width) ? row
                                                                             : (struct span){0};
}

static int choose_weight(const struct table *table, const char *path, const char *weight,
                         size_t *column, struct error *err) {
    int64_t number;
    if (span_integer(span_of(weight), &number) && number >= 1 && (size_t)number <= table->width)
        *column = (size_t)number - 1;
    else
        *column = find(table, columns_names(table), (const char *const[]){weight, NULL});
    if (*column != NO_COLUMN || span_is(span_of(weight), "none")) return 0;
    return error_at(err, path, 0, "give --weight a name from the header, a number from 1, or none",
                    "there is no column '%s'", weight);
}

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

int columns_choose(const struct table *table, const char *path, const char *weight,
                   struct columns *columns, struct error *err) {
    const struct span names = columns_names(table);
    const struct span top = table->header.at && names.at ? names : table->first;
    const size_t filled = larger(table_filled(table, top), table_filled(table, table->first));
    size_t from = find(table, names, from_names), to = find(table, names, to_names);
    if (from == NO_COLUMN || to == NO_COLUMN) {
        /* An index column has no name, and a spreadsheet may have empty columns on its left. */
        struct cells cells = table_cells(table, top);
        struct span cell;
        for (from = 0; cells_next(&cells, &cell) && cell.at == cell.end;) from++;
        to = from + 1;
    }
    *columns = (struct columns){from, to, find(table, names, weight_names), larger(from, to) + 1,
                                larger(filled, table->width)};
    /* More fields than names: an index without a name, or a comma in a number. */
    if (table->header.at && (filled > 3 || columns_name_ends(table, table->header)))
        columns->allowed = table_filled(table, table->header);
    if (columns->weight == NO_COLUMN && columns->needed < filled) columns->weight = columns->needed;
    if (weight && choose_weight(table, path, weight, &columns->weight, err) < 0) return -1;
    if (columns->weight == from || columns->weight == to)
        return error_at(err, path, 0, "name another column with --weight; they count from 1",
                        "column %zu holds ids, not weights", columns->weight + 1);
    if (columns->weight != NO_COLUMN)
        columns->needed = larger(columns->needed, columns->weight + 1);
    return 0;
}
