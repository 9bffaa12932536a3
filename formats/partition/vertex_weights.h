/* A file of vertex weights: line i holds those of vertex i. */
#ifndef MAPCTL_FORMATS_PARTITION_VERTEX_WEIGHTS_H
#define MAPCTL_FORMATS_PARTITION_VERTEX_WEIGHTS_H

#include "core/graph/graph.h"
#include "formats/text/lines.h"

/* Replaces the graph's loads. A column with fractions is scaled to whole numbers, and a first one
 * that counts the rows is dropped; `notes` hears of both. */
int vertex_weights_read(struct lines *in, struct graph *graph, const struct notes *notes,
                        struct error *err);

#endif
