/* Which columns of an edge list hold the two ends and the weight. */
#ifndef MAPCTL_FORMATS_TABLE_COLUMNS_H
#define MAPCTL_FORMATS_TABLE_COLUMNS_H

#include "formats/table/table.h"

#define NO_COLUMN SIZE_MAX

struct ends {
    size_t from, to;
    bool found;
    bool certain; /* by words such as "source", which are not the names of vertices as "u" may be */
};

/* The ends that a row of names, which may be absent, or the request's `columns` points out. */
struct ends columns_ends(const struct table *table, struct span names);

/* Whether the header has a name such as "weight" or "edge_id", from the column `first` on. */
bool columns_have_roles(const struct table *table, size_t first);

/* The header, or a comment in its place, if its names stand above their columns; else absent. */
struct span columns_names(const struct table *table);

struct columns {
    size_t from, to, weight; /* without a weight, every edge weighs 1 */
    const char *attribute;   /* if the weight's column holds dictionaries: the key; else NULL */
    size_t needed, allowed;  /* cells in a row */
};

/* By the request, else by the names in the header, else by position. Refuses what stays in doubt.
 */
int columns_choose(const struct table *table, const char *path, struct columns *columns,
                   struct error *err);

/* Says in input->details which columns are used and which are not. */
void columns_describe(const struct table *table, const struct columns *columns,
                      struct graph_input *input);

#endif
