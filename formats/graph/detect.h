/* Finds out which format an input has. */
#ifndef MAPCTL_FORMATS_GRAPH_DETECT_H
#define MAPCTL_FORMATS_GRAPH_DETECT_H

#include "formats/graph/formats.h"

enum { OPENING_BYTES = 1 << 15 }; /* that hold a signature, also below comments */

/* Goes by a signature, else the suffix, else the content, and consumes nothing. Sets *guessed if
 * the content decided. Returns NULL, with *err filled, if that is valid in two formats. */
const struct graph_format *graph_detect(struct lines *in, const struct graph_request *request,
                                        bool *guessed, struct error *err);

/* After a format that was asked for, or that a suffix told, has failed with *err: if the input's
 * opening is plainly in another format, says so there. */
void graph_name_other_format(struct span opening, const char *path,
                             const struct graph_format *tried, const struct graph_request *request,
                             struct error *err);

#endif
