/* The first line of a METIS graph. */
#ifndef MAPCTL_FORMATS_GRAPH_METIS_H
#define MAPCTL_FORMATS_GRAPH_METIS_H

#include "formats/text/lines.h"

struct metis_header {
    int64_t n, edges, load_count;
    bool sizes, weights; /* whether rows start with a size, and neighbours have a weight */
    long line;
};

/* Parses the current line, and refuses more vertices or edges than the caller can hold. */
int metis_parse_header(struct lines *in, int64_t most_vertices, int64_t most_edges,
                       struct metis_header *header, struct error *err);

#endif
