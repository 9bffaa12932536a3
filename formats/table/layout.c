/* Whether a table is an edge list or a matrix. Its header decides if it can, and else its shape. */
#include "formats/table/konect.h"

/* From, to, weight and time are a convention. Only a header gives further columns a meaning. */
enum { MAX_BARE_COLUMNS = 4, MAX_UNKNOWN_COLUMNS = 32 };

enum layout { UNKNOWN, NAMED_EDGES, EDGES, MATRIX, EITHER };

/* Whether the cells from `column` on count up from `from`. */
static bool counts_up(const struct table *table, struct span row, size_t column, int64_t from) {
    struct number number;
    for (; column < table->width; column++, from++)
        if (!cell_number(table_cell(table, row, column), &number) || number.value.whole != from)
            return false;
    return true;
}

static bool has_text_after_labels(const struct table *table) {
    for (size_t column = 1; column < SAMPLED_COLUMNS; column++)
        if (table_holds_text(table, column)) return true;
    return false;
}

/* What pandas writes above the columns of an edge list, if they have no names. */
static bool has_pandas_numbers(const struct table *table) {
    return table->width <= 1 + MAX_BARE_COLUMNS && counts_up(table, table->header, 1, 0);
}

/* By the names that the rows have, or by ids, as the header of a pivot table does. */
static bool lists_vertices(const struct table *table, const struct heading *heading) {
    if (!table->header.at || table_holds_text(table, 1)) return false;
    if (cell_kind(heading_name(heading, 1)) == NUMBER)
        return table_has_index(table) ? !has_pandas_numbers(table) : table->width > 3;
    for (size_t column = 0; column < heading->count && table_holds_text(table, 0); column++)
        if (span_equal(heading->name[column], table_cell(table, table->first, 0))) return true;
    return false;
}

/* Such as "weight" or "time". The first name may be a matrix's corner. */
static bool names_a_role(const struct table *table, const struct heading *heading) {
    for (size_t column = table->rows < table->width; column < heading->count; column++)
        if (heading->role[column] != NO_ROLE) return true;
    return false;
}

/* Apart from its labels, and the rows that a pivot table leaves out. Or nearly so, with the
 * diagonal of 0 that traffic has: that is a matrix which lost rows or columns, and its reader will
 * say so. */
static bool is_square(const struct table *table) {
    const size_t rows = table->rows, width = table->width;
    const bool numbered =
        counts_up(table, table->first, 0, 0) || counts_up(table, table->first, 0, 1);
    if (table_has_index(table) ? rows < width : rows == width || (numbered && rows == width + 1))
        return true;
    return !table->has_diagonal && rows > 1 && rows <= 2 * width;
}

static enum layout layout_by_shape(const struct table *table) {
    const size_t rows = table->rows, width = table->width;
    const bool any_shape = table->request->any_matrix;
    const size_t filled = rows > width ? table_filled(table, table->first) : width;
    /* Up to three columns are so usual for edges that both readers get their say. */
    if (filled <= 3 && !table_has_index(table))
        return !table->ragged && (rows <= width + 1 || any_shape) ? EITHER : EDGES;
    const bool too_wide = filled > (table->header.at ? MAX_UNKNOWN_COLUMNS : MAX_BARE_COLUMNS);
    const bool lacks_ends = table->ragged || table->has_gaps || table_holds_text(table, 0);
    if (any_shape || too_wide || lacks_ends || is_square(table)) return MATRIX;
    return table->header.at && rows + 1 == width ? EITHER : EDGES;
}

static enum layout layout_of(const struct table *table) {
    const struct graph_request *request = table->request;
    const struct heading heading = table_heading(table);
    const bool has_ends = heading_has_ends(&heading);
    if (!table->first.at) return has_ends ? NAMED_EDGES : UNKNOWN;
    if (table->width == 1)
        return !table_holds_text(table, 0) && (table->rows == 1 || request->any_matrix) ? MATRIX
                                                                                        : UNKNOWN;
    if (request->columns) return NAMED_EDGES;
    if (lists_vertices(table, &heading)) return MATRIX;
    /* A comment above a square table may be a sentence: "from row to column". */
    const bool square = table->width > 3 && table->rows == table->width;
    if (has_ends && (table->header.at || !square)) return NAMED_EDGES;
    if (has_text_after_labels(table)) return EDGES;
    if (table->header.at && table->has_diagonal && !request->any_matrix &&
        names_a_role(table, &heading))
        return EDGES;
    return layout_by_shape(table);
}

static enum likeness likeness_to(enum layout wanted, struct span head,
                                 const struct graph_request *request) {
    const struct table table = table_shape(head, request);
    const enum layout layout = konect_has_banner(head) ? NAMED_EDGES : layout_of(&table);
    if (layout == NAMED_EDGES) return wanted == EDGES ? CERTAIN : UNLIKE;
    if (layout != wanted && layout != EITHER) return UNLIKE;
    return table.ragged ? FAINT : POSSIBLE;
}

enum likeness table_resembles_edges(struct span head, const struct graph_request *request) {
    return likeness_to(EDGES, head, request);
}

enum likeness table_resembles_matrix(struct span head, const struct graph_request *request) {
    return likeness_to(MATRIX, head, request);
}
