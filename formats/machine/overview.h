/* A machine at a glance, for people and for scripts. */
#ifndef MAPCTL_FORMATS_MACHINE_OVERVIEW_H
#define MAPCTL_FORMATS_MACHINE_OVERVIEW_H

#include <stdio.h>

#include "core/machine/machine.h"

int overview_write_text(FILE *out, const struct machine *machine, struct error *err);
int overview_write_json(FILE *out, const struct machine *machine, struct error *err);

#endif
