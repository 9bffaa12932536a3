/* Turns the ids or names in a table's cells into vertex numbers. */
#ifndef MAPCTL_FORMATS_TABLE_IDS_H
#define MAPCTL_FORMATS_TABLE_IDS_H

#include "formats/table/labels.h"

/* Starts as {.request = ...}. Release `labels` at the end. */
struct ids {
    const struct graph_request *request;
    struct names labels;
    bool numbers, names; /* which kinds came */
};

/* The number under which to enter a cell's vertex, until ids_finish(). */
int ids_take(struct ids *ids, const struct lines *in, struct span cell, int32_t *vertex,
             struct error *err);

/* Makes input->entries square and renumbers them if there are labels; else warns of unused ids. */
int ids_finish(const struct ids *ids, const char *path, struct graph_input *input,
               struct error *err);

#endif
