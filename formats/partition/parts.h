/* The `parts` format: line i holds the cluster of vertex i, as gpmetis writes it. */
#ifndef MAPCTL_FORMATS_PARTITION_PARTS_H
#define MAPCTL_FORMATS_PARTITION_PARTS_H

#include <stdint.h>
#include <stdio.h>

#include "core/base/error.h"

struct lines;

/* Fills part[0..n-1], and sets *parts to one above the highest cluster. Anything but one cluster
 * for each of the n vertices is refused. A .npy array or a clusters stream will do too. */
int parts_read(struct lines *in, int32_t n, int32_t *part, int32_t *parts, struct error *err);

/* The same for a list in which -1 stands for no cluster. */
int fixed_parts_read(struct lines *in, int32_t n, int32_t *part, int32_t *parts, struct error *err);

void parts_write(FILE *out, const int32_t *part, int32_t n);

#endif
