/* The clusters stream, from `partition` to `map`: see mapctl-clusters(5). */
#ifndef MAPCTL_FORMATS_GRAPH_CLUSTERS_H
#define MAPCTL_FORMATS_GRAPH_CLUSTERS_H

#include <stdio.h>

#include "core/graph/graph.h"

/* Fails, if at all, before its first byte, and leaves write errors in the stream. */
int clusters_write(FILE *out, const struct graph *graph, const int32_t *part, int32_t parts,
                   bool keep_cut_edges, struct error *err);

#endif
