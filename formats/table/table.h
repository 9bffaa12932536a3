/* Text tables as people, spreadsheets and pandas save them: what edge lists and matrices share. */
#ifndef MAPCTL_FORMATS_TABLE_TABLE_H
#define MAPCTL_FORMATS_TABLE_TABLE_H

#include "formats/graph/formats.h"

/* A table's layout, judged by its first lines. Spans last until the first table_next(). */
struct table {
    char separator;      /* ' ' stands for any run of blanks */
    struct span header;  /* the row of column names; `at` is NULL without one */
    struct span comment; /* likewise the last `#` line above the data, without the sign */
    struct span first;   /* likewise the first row of data */
    long lines_above;    /* up to the last title or header */
    long title_line;     /* the first line that is neither comment, header nor data; or 0 */
    long unclear_line;   /* of a header that could be data as well; or 0 */
    size_t width;        /* cells in the first row */
    size_t rows;         /* of data in the lines that were seen */
    bool named_rows;     /* rows of data start with a word */
    bool ragged;         /* the first rows differ in width */
    /* For the point and the comma: the first line with a number that holds it, and whether some
     * number shows that it does not separate thousands. */
    long mark_line[2];
    bool mark_is_decimal[2];
};

/* Of a line without leading blanks. */
static inline bool table_is_comment(struct span line) {
    return line.at < line.end && (*line.at == '#' || *line.at == '%');
}

/* Whether a line holds only blanks, separators and quotes. */
bool table_is_empty(struct span line);

struct table table_shape(struct span head);

/* Surveys the input and consumes nothing. */
int table_open(struct lines *in, struct table *table, struct error *err);

/* Like lines_next(), for the rows of data. Those with empty cells alone are among them. */
int table_next(struct lines *in, const struct table *table, struct error *err);

/* For a table in which the survey found no data: fails unless there is indeed none. */
int table_expect_no_rows(struct lines *in, const struct table *table, struct error *err);

/* After the last row: refuses numbers whose meaning stayed unclear, and warns of a skipped title.
 */
int table_close(const struct lines *in, const struct table *table, const struct notes *notes,
                struct error *err);

/* The cells of a row that are still to come. */
struct cells {
    struct span rest;
    char separator;
    bool ended;
};
struct cells table_cells(const struct table *table, struct span row);

/* Takes a cell, without its quotes and the blanks around it. */
bool cells_next(struct cells *cells, struct span *cell);

/* The cells up to the last that is not empty. */
size_t table_filled(const struct table *table, struct span row);

/* Empty past the row's end. */
struct span table_cell(const struct table *table, struct span row, size_t column);

/* Like span_number(), but a comma may stand for the point. */
bool cell_number(struct span cell, struct number *number);

/* Neither empty nor a number. */
bool cell_is_word(struct span cell);

/* A cell of the current line as a number, which weight_admit() has yet to see. */
int table_number(const struct lines *in, struct table *table, struct span cell,
                 struct number *number, struct error *err);

#endif
