/* Which columns of an edge list hold the two ends and the weight. */
#ifndef MAPCTL_FORMATS_TABLE_COLUMNS_H
#define MAPCTL_FORMATS_TABLE_COLUMNS_H

#include "formats/table/table.h"

#define NO_COLUMN SIZE_MAX

struct columns {
    size_t from, to, weight; /* without a weight, every edge weighs 1 */
    size_t needed, allowed;  /* cells in a row */
};

/* Whether a row, which may be absent, holds names such as "source" and "target". */
bool columns_name_ends(const struct table *table, struct span row);

/* The header, or a comment in its place, if its names stand above their columns; else absent. */
struct span columns_names(const struct table *table);

/* By the names in the header, else by position. `weight` is a name, a number from 1, "none" or
 * NULL. */
int columns_choose(const struct table *table, const char *path, const char *weight,
                   struct columns *columns, struct error *err);

#endif
