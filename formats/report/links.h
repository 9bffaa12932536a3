/* The page's picture of the loads on the network's links. */
#ifndef MAPCTL_FORMATS_REPORT_LINKS_H
#define MAPCTL_FORMATS_REPORT_LINKS_H

#include <stdio.h>

#include "core/score/comparison.h"

/* Writes nothing if no traffic takes a link. */
int links_write(FILE *out, const struct comparison *comparison, struct error *err);

#endif
