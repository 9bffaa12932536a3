/* The ids and names by which an input calls its vertices. */
#ifndef MAPCTL_FORMATS_TABLE_LABELS_H
#define MAPCTL_FORMATS_TABLE_LABELS_H

#include "core/machine/names.h"
#include "formats/graph/formats.h"

/* Like names_add(), for a cell: the quotes that CSV doubles become single. */
int32_t labels_add(struct names *labels, struct span label, struct error *err);

/* `wanted` labels in one allocation, as in struct graph_input: the `count` given, then empty ones.
 * NULL when memory runs out. */
char **labels_pack(char *const *labels, int32_t count, int32_t wanted);

/* Gives input->entries, which count in `labels`' numbers, their ranks in sorted order: by value if
 * `numeric`, else by bytes. Sets input->labels. */
int labels_sort_into(const struct names *labels, bool numeric, struct graph_input *input,
                     struct error *err);

#endif
