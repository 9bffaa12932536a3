/* The labels on a dense matrix's rows and columns, and which vertex each of them is. */
#ifndef MAPCTL_FORMATS_TABLE_AXES_H
#define MAPCTL_FORMATS_TABLE_AXES_H

#include "formats/table/labels.h"

/* Watches whether numbers run 0, 1, 2... or 1, 2, 3... Starts as {0}. */
struct counter {
    int64_t first;
    int32_t matched;
};

static inline void counter_see(struct counter *counter, int32_t index, struct number number) {
    if (index == 0) counter->first = !number.real && number.value.whole == 1;
    counter->matched += !number.real && number.value.whole == counter->first + index;
}

static inline bool counter_counts(struct counter counter, int32_t count) {
    return counter.matched == count;
}

/* Starts as {0}. Release `labels` at the end. */
struct axis {
    int32_t count;
    struct names labels; /* fewer than `count` if some repeat */
    struct counter counter;
};

int axis_add(struct axis *axis, struct span label, struct error *err);

/* Renumbers input->entries, which count rows and columns by position, and sets input->labels.
 * Numbers on both axes are ids, unless both count from 1. The same names on both are matched. Any
 * other labels leave the positions as they are. */
int axes_apply(const struct axis *rows, const struct axis *columns, const char *path,
               const struct graph_request *request, struct graph_input *input, struct error *err);

#endif
