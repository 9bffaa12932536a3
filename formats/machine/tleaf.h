/* Scotch's tree-leaf target architecture, whole (tleaf) or in part (sub). */
#ifndef MAPCTL_FORMATS_MACHINE_TLEAF_H
#define MAPCTL_FORMATS_MACHINE_TLEAF_H

#include "formats/machine/description.h"

/* `hosts` is as for hierarchy_describe(). */
int tleaf_read(struct lines *in, int32_t hosts, struct description *out, struct error *err);

#endif
