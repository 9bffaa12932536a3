/* Splits a row of a table into cells, and tells what a cell holds. */
#ifndef MAPCTL_FORMATS_TABLE_CELLS_H
#define MAPCTL_FORMATS_TABLE_CELLS_H

#include "formats/text/text.h"

/* The cells of a row that are still to come. */
struct cells {
    struct span rest;
    char separator; /* ' ' stands for any run of blanks */
    bool ended;
};
struct cells cells_of(char separator, struct span row);

bool cells_next_any(struct cells *cells, struct span *cell);

/* Takes a cell, without its quotes and the blanks around it. Most are digits alone. */
static inline bool cells_next(struct cells *cells, struct span *cell) {
    const char *at = cells->rest.at, *end = cells->rest.end, *stop = at;
    while (stop < end && is_digit(*stop)) stop++;
    if (stop == at || (stop < end && *stop != cells->separator))
        return !cells->ended && cells_next_any(cells, cell);
    *cell = (struct span){at, stop};
    cells->ended = stop == end;
    cells->rest.at = stop + !cells->ended;
    return true;
}

/* Quotes keep a cell together, and so do the brackets of Python's tuples and dictionaries. If such
 * a group opens at `at`, returns its last byte; else NULL. */
const char *group_end(const char *at, const char *end);

static inline bool may_open_group(char c) {
    return c == '"' || c == '(' || c == '{';
}

/* Whether the row ends inside a quoted cell, which the next line then continues. */
bool row_is_open(struct span row);

/* Whether a line holds only blanks, separators and quotes. */
bool row_is_empty(struct span line);

/* Such as #N/A, which stands where a value should. */
bool starts_with_sheet_error(struct span text);

/* Of a line without leading blanks. */
static inline bool row_is_comment(struct span line) {
    if (line.at == line.end) return false;
    return *line.at == '%' || (*line.at == '#' && !starts_with_sheet_error(line));
}

/* Like span_number(), but a comma may stand for the point. */
bool cell_number(struct span cell, struct number *number);

/* "Nan" and "Inf" may be names or numbers, so they tell as little as an empty cell. */
enum cell_kind { NUMBER = -1, NEITHER, WORD };
enum cell_kind cell_kind(struct span cell);

bool cell_is_dictionary(struct span cell);

/* Sets *value to that of a dictionary's key, if it has the key. */
bool cell_lookup(struct span dictionary, const char *key, struct span *value);

#endif
