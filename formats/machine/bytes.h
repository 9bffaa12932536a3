/* Amounts of memory: 200G and 200GiB count in powers of 1024, 200GB in powers of 1000, and a bare
 * number counts bytes. */
#ifndef MAPCTL_FORMATS_MACHINE_BYTES_H
#define MAPCTL_FORMATS_MACHINE_BYTES_H

#include "formats/text/text.h"

/* In any letter case, with a fraction or without; at most an exbibyte. */
bool bytes_parse(struct span text, int64_t *bytes);

#endif
