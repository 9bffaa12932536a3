/* What the preloaded library writes: a folder with a file for each host, in which each rank has a
 * report. */
#ifndef MAPCTL_FORMATS_RECORDING_REPORTS_H
#define MAPCTL_FORMATS_RECORDING_REPORTS_H

#include "formats/graph/formats.h"

extern const struct graph_format reports_format;

/* As a format's `read`, for the reports of all ranks in one stream. */
int reports_read(struct lines *in, const struct graph_request *request, struct graph_input *input,
                 struct error *err);

#endif
