/* Lists of numbers and ranges, such as "0-3,8": CPUs, cores or ranks. */
#ifndef MAPCTL_FORMATS_RANGES_H
#define MAPCTL_FORMATS_RANGES_H

#include "formats/text.h"

/* Holds both its ends. */
struct interval {
    int64_t low, high;
};

/* Takes "8" or "0-3", and the comma after it, off the front of *rest. 1: an interval within
 * 0..INT32_MAX; 0: only blanks are left; -1: anything else. */
int span_interval(struct span *rest, struct interval *interval);

#endif
