/* The ids and names by which an input calls its vertices. */
#ifndef MAPCTL_FORMATS_GRAPH_LABELS_H
#define MAPCTL_FORMATS_GRAPH_LABELS_H

#include "formats/graph/formats.h"

/* A set of labels, numbered in the order in which they came. {0} is empty. */
struct labels {
    int32_t count;
    char *text; /* all of them, each ended by NUL */
    size_t *start;
    int32_t *slot; /* a hash table of numbers + 1 */
    size_t text_used, text_room, start_room, slots;
};

static inline const char *label_at(const struct labels *labels, int32_t number) {
    return labels->text + labels->start[number];
}

/* A label's number, or -1. */
int32_t labels_find(const struct labels *labels, struct span label);

/* Adds the label unless it is there. Returns its number, or -1 with *err filled. */
int32_t labels_add(struct labels *labels, struct span label, struct error *err);

/* The labels in one allocation, as in struct graph_input, with the quotes that CSV doubles made
 * single. NULL when memory runs out. */
char **labels_pack(const struct labels *labels);

/* Gives input->entries, which count in `labels`' numbers, their ranks in sorted order: by value if
 * `numeric`, else by bytes. Sets input->labels. */
int labels_sort_into(const struct labels *labels, bool numeric, struct graph_input *input,
                     struct error *err);

/* Appends empty labels to `count` packed ones. Returns false when memory runs out. */
bool labels_extend(char ***packed, int32_t count, int32_t wanted);

void labels_free(struct labels *labels);

#endif
