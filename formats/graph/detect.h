/* Finds out which format an input has. */
#ifndef MAPCTL_FORMATS_GRAPH_DETECT_H
#define MAPCTL_FORMATS_GRAPH_DETECT_H

#include "formats/graph/formats.h"

/* Goes by a signature, else the suffix, else the content, and consumes nothing. Sets *guessed if
 * the content decided. Returns NULL, with *err filled, if that is valid in two formats. */
const struct graph_format *graph_detect(struct lines *in, const struct graph_request *request,
                                        bool *guessed, struct error *err);

#endif
