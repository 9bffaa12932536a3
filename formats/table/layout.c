/* Whether a table is an edge list or a matrix. A header that names two ends makes an edge list. Any
 * other table is a matrix if it can be one, and else an edge list. */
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

/* Whether the header names vertices, as the rows do, and not the columns' roles. */
static bool names_vertices(const struct table *table, const struct heading *heading) {
    if (!table_holds_text(table, 0) || table_holds_text(table, 1)) return false;
    for (size_t column = 0; column < heading->count; column++)
        if (span_equal(heading->name[column], table_cell(table, table->first, 0))) return true;
    return false;
}

/* Such as "weight" or "edge_id". A matrix's corner may have such a name too. */
static bool has_roles(const struct table *table, const struct heading *heading) {
    for (size_t column = table->rows < table->width; column < heading->count; column++)
        if (heading->role[column] != NO_ROLE) return true;
    return false;
}

static bool has_text_after_labels(const struct table *table) {
    for (size_t column = 1; column < SAMPLED_COLUMNS; column++)
        if (table_holds_text(table, column)) return true;
    return false;
}

/* Whether it is near enough to a square, with the diagonal of 0 that traffic has, to be a matrix
 * that lost some rows or columns. */
static bool is_cut_matrix(const struct table *table) {
    return !table->has_diagonal && table->rows > 1 && table->rows <= 2 * table->width;
}

/* A pivot table's header holds ids. But pandas also numbers columns that have no names, from 0. */
static enum layout layout_under_numbers(const struct table *table) {
    if (!table_has_index(table)) return table->width <= 3 ? EITHER : MATRIX;
    const size_t columns = table->width - 1;
    const bool unnamed = columns <= MAX_BARE_COLUMNS && counts_up(table, table->header, 1, 0);
    if (!unnamed || table->rows <= columns || is_cut_matrix(table)) return MATRIX;
    return table->request->any_matrix ? MATRIX : EDGES;
}

static enum layout layout_of_wide(const struct table *table) {
    const size_t width = table->width;
    const bool square = table->rows + table_has_index(table) == width;
    if (square || is_cut_matrix(table) || table->ragged || table_holds_text(table, 0))
        return MATRIX;
    if (!table->header.at) {
        if (width > MAX_BARE_COLUMNS || table->has_gaps || table->request->any_matrix)
            return MATRIX;
        const bool labels =
            counts_up(table, table->first, 0, 0) || counts_up(table, table->first, 0, 1);
        return labels && table->rows <= width + 1 ? MATRIX : EDGES;
    }
    const struct span last =
        table_cell(table, table->header, table_filled(table, table->header) - 1);
    if (width > MAX_UNKNOWN_COLUMNS || (table->rows < width && is_digit(last.end[-1])))
        return MATRIX;
    return table->request->any_matrix || table->rows + 1 == width ? EITHER : EDGES;
}

/* For a table of numbers, perhaps with labels, whose header says nothing of edges. */
static enum layout layout_by_shape(const struct table *table) {
    const size_t rows = table->rows, width = table->width;
    if (table_has_index(table) && rows < width) return MATRIX;
    const bool padded = table_filled(table, table->first) <= 3 && rows > width;
    if (width > 3 && !padded) return layout_of_wide(table);
    const bool fits = !table->ragged && (rows <= width + 1 || table->request->any_matrix);
    if (width == 1) return fits && (rows == 1 || table->request->any_matrix) ? MATRIX : UNKNOWN;
    return fits ? EITHER : EDGES;
}

static enum layout layout_of(const struct table *table) {
    const struct graph_request *request = table->request;
    const struct heading heading = table_heading(table);
    const bool square = table->width > 3 && table->rows == table->width;
    if (!table->first.at) return heading_has_ends(&heading) ? NAMED_EDGES : UNKNOWN;
    if (table->width == 1) return table_holds_text(table, 0) ? UNKNOWN : layout_by_shape(table);
    if (request->columns) return NAMED_EDGES;
    if (names_vertices(table, &heading)) return MATRIX;
    if (heading_has_ends(&heading) && (table->header.at || !square)) return NAMED_EDGES;
    if (has_text_after_labels(table)) return EDGES;
    if (table->header.at && cell_kind(table_cell(table, table->header, 1)) == NUMBER)
        return layout_under_numbers(table);
    if (table->header.at && has_roles(table, &heading) && table->has_diagonal &&
        !request->any_matrix)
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
