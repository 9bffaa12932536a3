/* The lines of a table that tell which devices its GPUs' numbers stand for, one for each host:
 * "# gpus n1 2=0000:81:00.0 3=0000:82:00.0". An identity may be empty. */
#ifndef MAPCTL_FORMATS_LAUNCHER_IDENTITIES_H
#define MAPCTL_FORMATS_LAUNCHER_IDENTITIES_H

#include <stdio.h>

#include "core/machine/machine.h"
#include "formats/text/text.h"

#define IDENTITIES "# gpus "

void identities_write(FILE *out, const struct machine *machine);

/* In such lines without their prefix, looks up gpu->number and fills gpu->id. Returns false if the
 * host has no line, as in a table that was typed, or written by version 0.1.0. */
bool identities_find(struct span lines, const char *host, struct gpu *gpu);

#endif
