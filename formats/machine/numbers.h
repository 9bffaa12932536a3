/* Lists of numbers, as Linux writes CPUs (0-3,8) and Slurm writes counts (2(x3),1). A range may
 * have a step: 0-6:2 is 0,2,4,6. */
#ifndef MAPCTL_FORMATS_MACHINE_NUMBERS_H
#define MAPCTL_FORMATS_MACHINE_NUMBERS_H

#include <stdio.h>

#include "core/base/error.h"
#include "formats/text/text.h"

/* Starts as {0} and may be parsed into again and again; free() the items in the end. */
struct numbers {
    int32_t *items, count;
    size_t capacity;
};

/* Replaces the items with the list's, in its order: from 1 to `max_count` of them, each from 0 to
 * MAX_CORES. An error names no file. */
int numbers_parse(struct span text, int32_t max_count, struct numbers *out, struct error *err);

/* Sorts the items and drops repeats. */
void numbers_sort(struct numbers *numbers);
bool numbers_hold(const struct numbers *sorted, int32_t number);

/* With plain ranges only, as every launcher reads them. */
void numbers_write(FILE *out, const int32_t *items, int32_t count);

/* With steps and repeats too. */
void numbers_write_short(FILE *out, const int32_t *items, int32_t count);

#endif
