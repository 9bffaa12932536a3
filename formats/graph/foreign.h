/* Formats that mapctl does not read, but knows well enough to name. */
#ifndef MAPCTL_FORMATS_GRAPH_FOREIGN_H
#define MAPCTL_FORMATS_GRAPH_FOREIGN_H

#include "core/base/error.h"
#include "formats/text/text.h"

/* Fails, with the format's name and a way to convert it, if the input plainly starts as one. */
int foreign_refuse(struct span head, const char *path, struct error *err);

#endif
