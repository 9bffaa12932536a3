/* Which columns of an edge list hold the two ends and the weight. */
#ifndef MAPCTL_FORMATS_TABLE_COLUMNS_H
#define MAPCTL_FORMATS_TABLE_COLUMNS_H

#include "formats/table/roles.h"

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
