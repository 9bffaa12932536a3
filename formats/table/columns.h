/* Which columns of an edge list hold the two ends and the weight. */
#ifndef MAPCTL_FORMATS_TABLE_COLUMNS_H
#define MAPCTL_FORMATS_TABLE_COLUMNS_H

#include "formats/table/roles.h"

/* For messages. A long list is cut short by "...". */
struct column_list {
    char text[240];
};

struct columns {
    size_t from, to, weight; /* without a weight, every edge weighs 1 */
    const char *attribute;   /* if the weight's column holds dictionaries: the key; else NULL */
    size_t needed, allowed;  /* cells in a row */
    bool ends_must_meet;     /* in some name, as a third column holds names too */
    struct column_list all;
};

/* By the request, else by the names in the header, else by position. Refuses what stays in doubt.
 */
int columns_choose(const struct table *table, const char *path, struct columns *columns,
                   struct error *err);

/* After the last row, while the entries' ends count in `vertices` names: refuses if those do not
 * bear the choice out. */
int columns_confirm(const struct table *table, const struct columns *columns,
                    const struct entries *entries, int32_t vertices, const char *path,
                    struct error *err);

/* Says in input->details which columns are used and which are not. */
void columns_describe(const struct table *table, const struct columns *columns,
                      struct graph_input *input);

#endif
