/* Text tables as people, spreadsheets and pandas save them: what edge lists and matrices share. */
#ifndef MAPCTL_FORMATS_TABLE_TABLE_H
#define MAPCTL_FORMATS_TABLE_TABLE_H

#include "formats/graph/formats.h"
#include "formats/table/cells.h"

enum { SAMPLED_COLUMNS = 32, MAX_ROW_LINES = 100 };

/* A table's layout, judged by its first lines. Spans last until the first table_next(). */
struct table {
    const struct graph_request *request;
    char separator;
    struct span header;         /* the row of column names; `at` is NULL without one */
    struct span comment;        /* likewise the last `#` line above the data, without the sign */
    struct span first;          /* likewise the first row of data */
    long lines_above;           /* up to the last title or header */
    long title_line;            /* the first line that is neither comment, header nor data; or 0 */
    long unclear_line;          /* of a header that could be data as well; or 0 */
    size_t width;               /* cells in the first row */
    size_t rows;                /* of data in the lines that were seen */
    bool ragged;                /* the first rows differ in width */
    bool has_diagonal;          /* something other than 0 stands on it */
    bool has_gaps;              /* empty cells */
    int words[SAMPLED_COLUMNS]; /* in each column, less its numbers */
    /* For the point and the comma: the first line with a number that holds it, and whether some
     * number shows that it does not separate thousands. */
    long mark_line[2];
    bool mark_is_decimal[2];
};

struct table table_shape(struct span head, const struct graph_request *request);

static inline bool table_holds_text(const struct table *table, size_t column) {
    return column < SAMPLED_COLUMNS && table->words[column] > 0;
}

/* Whether the head is that of an edge list, or of a matrix. */
enum likeness table_resembles_edges(struct span head, const struct graph_request *request);
enum likeness table_resembles_matrix(struct span head, const struct graph_request *request);

/* Finds the layout and consumes nothing. */
int table_open(struct lines *in, const struct graph_request *request, struct table *table,
               struct error *err);

/* Like lines_next(), for the rows of data. Those with empty cells alone are among them. A line
 * break within quotes becomes a blank. */
int table_next(struct lines *in, const struct table *table, struct error *err);

/* For a table in whose first lines no data was found: fails unless there is indeed none. */
int table_expect_no_rows(struct lines *in, const struct table *table, struct error *err);

/* After the last row: refuses numbers whose meaning stayed unclear, and warns of a skipped title.
 */
int table_close(const struct lines *in, const struct table *table, struct error *err);

static inline struct cells table_cells(const struct table *table, struct span row) {
    return cells_of(table->separator, row);
}

/* The cells up to the last that is not empty. */
size_t table_filled(const struct table *table, struct span row);

/* Empty past the row's end. */
struct span table_cell(const struct table *table, struct span row, size_t column);

/* Whether the header leaves the first column without a name, as above pandas' index. */
static inline bool table_has_index(const struct table *table) {
    return table->header.at && !span_length(table_cell(table, table->header, 0));
}

/* A cell of the current line as a number, which weight_admit() has yet to see. */
int table_number(const struct lines *in, struct table *table, struct span cell,
                 struct number *number, struct error *err);

#endif
