/* The traffic matrix as a picture, with its rows and columns sorted into blocks. */
#ifndef MAPCTL_FORMATS_REPORT_HEATMAP_H
#define MAPCTL_FORMATS_REPORT_HEATMAP_H

#include <stdio.h>

#include "core/graph/graph.h"

struct heatmap {
    const char *caption;
    const int32_t *vertex; /* all vertices, in the order of the rows; NULL for ascending */
    const int32_t *first;  /* blocks+1 offsets into `vertex`; a block may be empty */
    int32_t blocks;
};

/* What vertices and blocks are called. */
struct heatmap_nouns {
    const char *vertices, *blocks;
    const char *unit; /* of the weights; may be empty */
};

/* Draws two orders of one graph side by side, on one scale. Where blocks are too
 * many to tell apart, a close-up of the second order's first ones follows. */
int heatmaps_write(FILE *out, const struct graph *graph, const struct heatmap maps[2],
                   struct heatmap_nouns nouns, struct error *err);

#endif
