/* Needs as users write them: "0-15,32:cores=4,memory=8G". */
#ifndef MAPCTL_FORMATS_LAUNCHER_NEED_TEXT_H
#define MAPCTL_FORMATS_LAUNCHER_NEED_TEXT_H

#include <stdio.h>

#include "core/place/needs.h"
#include "formats/text/text.h"

/* Adds to `needs`. An error names no file. */
int needs_parse(struct span text, struct needs *needs, struct error *err);

/* Lines that needs_parse() reads back, each after `prefix`. */
void needs_write(FILE *out, const char *prefix, const struct needs *needs);

#endif
