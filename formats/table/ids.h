/* Turns the ids or names in a table's cells into vertex numbers. */
#ifndef MAPCTL_FORMATS_TABLE_IDS_H
#define MAPCTL_FORMATS_TABLE_IDS_H

#include "formats/table/labels.h"

/* Release `labels` at the end. The first three flags may be changed before the first id. */
struct ids {
    const struct graph_request *request;
    bool named;         /* every id is a name, also one that looks like a number */
    bool relabel;       /* every id is a label */
    bool may_be_labels; /* numbers that cannot be ranks are taken as with `relabel` */
    struct names labels;
    bool has_names, has_zero;
    long large_line; /* of the first id past the limit */
};

static inline struct ids ids_for(const struct graph_request *request) {
    return (struct ids){request, .relabel = request->relabel, .may_be_labels = !request->ranks};
}

/* The number under which to enter a cell's vertex, until ids_finish(). */
int ids_take(struct ids *ids, const struct lines *in, struct span cell, int32_t *vertex,
             struct error *err);
int ids_take_number(struct ids *ids, const struct lines *in, struct number id, int32_t *vertex,
                    struct error *err);

/* Makes input->entries square and renumbers them if there are labels; else warns of unused ids. */
int ids_finish(struct ids *ids, const char *path, struct graph_input *input, struct error *err);

#endif
