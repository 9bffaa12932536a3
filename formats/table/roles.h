/* What the names in a header say of their columns. mapctl-graph(5) lists the names. */
#ifndef MAPCTL_FORMATS_TABLE_ROLES_H
#define MAPCTL_FORMATS_TABLE_ROLES_H

#include "formats/table/table.h"

#define NO_COLUMN SIZE_MAX

/* Wider tables are matrices, whose labels would only cost time here. */
enum { MAX_NAMED_COLUMNS = 256 };

enum column_role { FROM, TO, WEIGHT, ROW_NUMBER, NO_AMOUNT, NO_ROLE };

/* A row of names. Past `count`, names are empty and have no role. */
struct heading {
    size_t count;
    struct span name[MAX_NAMED_COLUMNS];
    enum column_role role[MAX_NAMED_COLUMNS];
    size_t from, to; /* NO_COLUMN unless the names, or the request's `columns`, tell both */
    bool certain;    /* by words such as "source", which do not name vertices as "u" may */
};

/* Of any row, which may be absent. */
struct heading heading_of(const struct table *table, struct span row);

/* Of the header, or of a comment in its place, if its names stand above their columns. */
struct heading table_heading(const struct table *table);

static inline bool heading_has_ends(const struct heading *heading) {
    return heading->from != NO_COLUMN;
}

static inline struct span heading_name(const struct heading *heading, size_t column) {
    return column < heading->count ? heading->name[column] : span_of("");
}

static inline enum column_role heading_role(const struct heading *heading, size_t column) {
    return column < heading->count ? heading->role[column] : NO_ROLE;
}

/* The first column with the role, or NO_COLUMN. */
size_t heading_find(const struct heading *heading, enum column_role role);

/* The column that the user calls so, by its name or its number from 1; or NO_COLUMN. */
size_t heading_lookup(const struct heading *heading, size_t width, struct span wanted);

/* As "post_id" and "PostID" do, but not "paid". */
bool name_ends_in_id(struct span name);

#endif
