/* What the preloaded library writes: a folder with a file for each host, in which each rank has a
 * report. */
#ifndef MAPCTL_FORMATS_RECORDING_REPORTS_H
#define MAPCTL_FORMATS_RECORDING_REPORTS_H

#include "formats/graph/formats.h"

extern const struct graph_format reports_format;

#endif
