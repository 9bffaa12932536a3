#include "formats/table/columns.h"

#include <ctype.h>
#include <string.h>

#include "core/base/memory.h"

static size_t larger(size_t a, size_t b) {
    return a > b ? a : b;
}

/* Up to the last with a name or a first value. */
static size_t filled_columns(const struct table *table, const struct heading *heading) {
    const size_t named =
        table->header.at && heading->count ? table_filled(table, table->header) : 0;
    return larger(named, table_filled(table, table->first));
}

static void list_add(struct column_list *list, const struct heading *heading, size_t column) {
    enum { LONGEST_ITEM = 72 };
    const size_t used = strlen(list->text), room = sizeof list->text - used;
    const struct span name = heading_name(heading, column);
    const char *comma = used ? ", " : "";
    if (room < LONGEST_ITEM)
        snprintf(list->text + used, room, "%s", list->text[used - 1] == '.' ? "" : ", ...");
    else if (cell_kind(name) == WORD)
        snprintf(list->text + used, room, "%s%.*s", comma, SHOWN(name));
    else
        snprintf(list->text + used, room, "%scolumn %zu", comma, column + 1);
}

/* All columns but those that are `used`, which may be NULL. */
static struct column_list list_of(const struct table *table, const struct heading *heading,
                                  const struct columns *used) {
    struct column_list list = {""};
    const size_t filled = filled_columns(table, heading);
    for (size_t column = 0; column < filled && column < MAX_NAMED_COLUMNS; column++)
        if (!used || (column != used->from && column != used->to && column != used->weight))
            list_add(&list, heading, column);
    return list;
}

/* Past those that number the rows, and a spreadsheet's empty ones. */
static size_t first_column(const struct table *table, const struct heading *heading) {
    struct cells cells =
        table_cells(table, table->header.at && heading->count ? table->header : table->first);
    const size_t filled = filled_columns(table, heading);
    size_t column = 0;
    for (struct span cell; cells_next(&cells, &cell) && cell.at == cell.end;) column++;
    while (column + 2 < filled && heading_role(heading, column) == ROW_NUMBER) column++;
    return column;
}

/* Whether the third of three columns could be an end as well as the first two. */
static bool third_is_rival(const struct table *table, const struct heading *heading, size_t first) {
    const struct span name = heading_name(heading, first + 2);
    const enum column_role third = heading_role(heading, first + 2);
    for (size_t column = first; column < first + 2; column++)
        if (heading_role(heading, column) >= WEIGHT && heading_role(heading, column) != NO_ROLE)
            return third != WEIGHT;
    if (third != NO_ROLE) return third == FROM || third == TO;
    if (span_is_listed(name, "node3 vertex3 n3")) return true;
    if (name_ends_in_id(heading_name(heading, first)) && name_ends_in_id(name)) return true;
    /* Both ends are numbers, or both are names. */
    return table_holds_text(table, first) != table_holds_text(table, first + 1) &&
           !table->request->relabel;
}

/* As in "Ada likes Max", but also in "Ada Max friends". */
static bool has_three_names(const struct table *table, size_t first) {
    const struct span cell = table_cell(table, table->first, first + 2);
    return table_holds_text(table, first) && table_holds_text(table, first + 2) &&
           !cell_is_dictionary(cell) && !(span_length(cell) && is_digit(*cell.at));
}

/* As under "source,from,to". */
static bool has_spare_end(const struct heading *heading) {
    int balance = 0;
    for (size_t column = 0; column < heading->count; column++)
        balance += (heading->role[column] == FROM) - (heading->role[column] == TO);
    return balance != 0;
}

static const char ends_hint[] =
    "name them with --columns FROM,TO: by the header, or by numbers from 1";

static int refuse_ends(const struct table *table, const struct columns *columns, const char *path,
                       struct error *err) {
    return error_at(err, path, table->lines_above, ends_hint,
                    "it is not clear which two columns are the ends of an edge: %s",
                    columns->all.text);
}

static int choose_ends(const struct table *table, const struct heading *heading, const char *path,
                       struct columns *columns, struct error *err) {
    const char *asked = table->request->columns;
    *columns = (struct columns){heading->from, heading->to, .all = list_of(table, heading, NULL)};
    if (heading_has_ends(heading)) {
        const bool in_doubt = !asked && heading->certain && has_spare_end(heading);
        return in_doubt ? refuse_ends(table, columns, path, err) : 0;
    }
    if (asked)
        return error_at(err, path, 0, ends_hint, "'%s' are not two of the columns: %s", asked,
                        columns->all.text);
    const size_t first = first_column(table, heading);
    columns->from = first;
    columns->to = first + 1;
    if (first + 2 >= filled_columns(table, heading)) return 0;
    columns->ends_must_meet = !table->request->weight && has_three_names(table, first) &&
                              heading_role(heading, first + 2) == NO_ROLE;
    const bool may_be_triples =
        columns->ends_must_meet && heading_find(heading, WEIGHT) == NO_COLUMN;
    const bool in_doubt = may_be_triples || third_is_rival(table, heading, first);
    return in_doubt ? refuse_ends(table, columns, path, err) : 0;
}

int columns_confirm(const struct table *table, const struct columns *columns,
                    const struct entries *entries, int32_t vertices, const char *path,
                    struct error *err) {
    if (!columns->ends_must_meet) return 0;
    bool *sends = array_new(vertices, sizeof *sends), meet = false;
    if (!sends) return error_memory(err);
    for (size_t i = 0; i < entries->count; i++) sends[entries->items[i].from] = true;
    for (size_t i = 0; i < entries->count; i++) meet |= sends[entries->items[i].to];
    free(sends);
    return meet ? 0 : refuse_ends(table, columns, path, err);
}

/* Dates and codes are text. "5 kB" and "$1,200" are weights in a wrong form, which the user must
 * hear of. */
static bool holds_amounts(const struct table *table, size_t column) {
    const struct span cell = table_cell(table, table->first, column);
    if (!table_holds_text(table, column) || cell_is_dictionary(cell)) return true;
    const char *at = cell.at;
    while (at < cell.end && !isalnum((unsigned char)*at) && !strchr("[(<#", *at)) at++;
    if (at == cell.end || !is_digit(*at)) return false;
    while (at < cell.end && !isalpha((unsigned char)*at) && !strchr("-:/", *at)) at++;
    while (at < cell.end && !is_digit(*at)) at++;
    return at == cell.end;
}

/* By its name, else the column after the ends, unless its name or its text rules that out. */
static size_t usual_weight(const struct table *table, const struct heading *heading, size_t next) {
    const size_t named = heading_find(heading, WEIGHT);
    if (named != NO_COLUMN || next >= filled_columns(table, heading)) return named;
    const bool possible =
        heading_role(heading, next) == NO_ROLE && !name_ends_in_id(heading_name(heading, next));
    return possible && holds_amounts(table, next) ? next : NO_COLUMN;
}

static int choose_weight(const struct table *table, const struct heading *heading, const char *path,
                         struct columns *columns, struct error *err) {
    const char *asked = table->request->weight;
    const char *hint = "give --weight a name from the header, a number from 1, or none";
    const size_t usual = usual_weight(table, heading, larger(columns->from, columns->to) + 1);
    columns->weight = asked ? heading_lookup(heading, table->width, span_of(asked)) : usual;
    if (columns->weight == NO_COLUMN && (!asked || span_is(span_of(asked), "none"))) return 0;
    const size_t column = columns->weight == NO_COLUMN ? usual : columns->weight;
    if (column != NO_COLUMN && cell_is_dictionary(table_cell(table, table->first, column))) {
        columns->attribute = columns->weight == NO_COLUMN ? asked : "weight";
        columns->weight = column;
    }
    if (columns->weight == NO_COLUMN)
        return error_at(err, path, 0, hint, "there is no column '%s' among: %s", asked,
                        columns->all.text);
    if (columns->weight != columns->from && columns->weight != columns->to) return 0;
    return error_at(err, path, 0, "--columns FROM,TO names the ends, and --weight the weights",
                    "column %zu holds ids, not weights", columns->weight + 1);
}

int columns_choose(const struct table *table, const char *path, struct columns *columns,
                   struct error *err) {
    const struct heading heading = table_heading(table);
    if (choose_ends(table, &heading, path, columns, err) < 0 ||
        choose_weight(table, &heading, path, columns, err) < 0)
        return -1;
    const size_t filled = filled_columns(table, &heading);
    columns->needed = larger(columns->from, columns->to) + 1;
    if (columns->weight != NO_COLUMN)
        columns->needed = larger(columns->needed, columns->weight + 1);
    /* More fields than names would be an index without a name, or a comma in a number. */
    const bool by_header = table->header.at && (filled > 3 || heading_has_ends(&heading));
    columns->allowed =
        by_header ? table_filled(table, table->header) : larger(filled, table->width);
    return 0;
}

void columns_describe(const struct table *table, const struct columns *columns,
                      struct graph_input *input) {
    const struct heading heading = table_heading(table);
    const struct column_list ignored = list_of(table, &heading, columns);
    if (!heading.count && !ignored.text[0] && !columns->attribute) return;
    struct column_list from = {""}, to = {""}, weight = {""};
    list_add(&from, &heading, columns->from);
    list_add(&to, &heading, columns->to);
    input_describe(input, "columns: ends %s and %s; ", from.text, to.text);
    if (columns->weight != NO_COLUMN) list_add(&weight, &heading, columns->weight);
    if (columns->attribute)
        input_describe(input, "weight '%s' in %s, else 1", columns->attribute, weight.text);
    else
        input_describe(input, "weight %s", weight.text[0] ? weight.text : "1 for each row");
    if (ignored.text[0]) input_describe(input, "; ignored %s", ignored.text);
}
